use super::{Embedding, FRAMES_PER_STEP, Model, ModelError};
use crate::{BANDS, Frame};

/// Runs a network over one stream, and keeps its state.
pub trait Engine {
    /// How many frames it takes at a time.
    fn frames_per_run(&self) -> usize;

    /// Appends each step's scores, embedding and phonemes.
    fn run(&mut self, frames: &[Frame], outputs: &mut Outputs) -> Result<(), ModelError>;

    fn reset(&mut self);
}

/// Each has a row for every step.
#[derive(Default)]
pub struct Outputs {
    pub scores: Vec<f32>,
    pub embeddings: Vec<Embedding>,
    pub phonemes: Vec<f32>,
    /// Each step's strongest feature.
    pub levels: Vec<f32>,
}

impl Outputs {
    pub fn truncate(&mut self, steps: usize) {
        let held = self.levels.len().max(1);
        for rows in [&mut self.scores, &mut self.phonemes, &mut self.levels] {
            rows.truncate(rows.len() / held * steps);
        }
        self.embeddings.truncate(steps);
    }
}

/// A model in the middle of one stream.
pub struct Run(Box<dyn Engine>);

impl Run {
    pub fn new(model: &Model) -> Result<Self, ModelError> {
        model.plan.start().map(Self)
    }

    pub fn reset(&mut self) {
        self.0.reset();
    }

    /// Takes from `frames` as many whole runs as there are, and appends what they give.
    pub fn advance(&mut self, frames: &mut Vec<Frame>, outputs: &mut Outputs) -> Result<(), ModelError> {
        let (runs, earlier) = (frames.chunks_exact(self.0.frames_per_run()), outputs.embeddings.len());
        let left_over = runs.remainder().len();
        for run in runs {
            self.0.run(run, outputs)?;
            outputs.levels.extend(run.chunks(FRAMES_PER_STEP).map(level));
        }
        outputs.embeddings[earlier..].iter_mut().for_each(normalise);
        frames.drain(..frames.len() - left_over);
        Ok(())
    }

    /// Scores the whole steps in `frames`, though they do not fill a run. The state is then spent.
    pub fn finish(&mut self, frames: &mut Vec<Frame>, outputs: &mut Outputs) -> Result<(), ModelError> {
        let due = outputs.levels.len() + frames.len() / FRAMES_PER_STEP;
        // The network is causal, so the padding changes no score that is kept.
        frames.resize(frames.len().next_multiple_of(self.0.frames_per_run()), [0.0; BANDS]);
        self.advance(frames, outputs)?;
        outputs.truncate(due);
        Ok(())
    }
}

fn level(step: &[Frame]) -> f32 {
    step.as_flattened().iter().fold(f32::MIN, |most, &band| if band > most { band } else { most })
}

pub fn normalise(embedding: &mut Embedding) {
    let scale = embedding.iter().map(|x| x * x).sum::<f32>().sqrt().max(f32::EPSILON).recip();
    embedding.iter_mut().for_each(|x| *x *= scale);
}
