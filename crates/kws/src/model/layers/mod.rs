//! The small engine: a graph of Sayso's own shape, run on `sayso-layers`.

mod lookup;
mod patterns;

use sayso_layers::Stream;

use super::run::{Engine, Outputs};
use super::{FRAMES_PER_STEP, ModelError};
use crate::Frame;
pub use patterns::network;

impl Engine for Stream {
    fn frames_per_run(&self) -> usize {
        FRAMES_PER_STEP
    }

    fn run(&mut self, frames: &[Frame], outputs: &mut Outputs) -> Result<(), ModelError> {
        let step = self.step(frames.as_flattened());
        outputs.scores.extend_from_slice(&step.classes);
        outputs.embeddings.extend_from_slice(step.embedding.as_chunks().0);
        outputs.phonemes.extend_from_slice(&step.phonemes);
        Ok(())
    }

    fn reset(&mut self) {
        Stream::reset(self);
    }
}
