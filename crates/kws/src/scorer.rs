use std::time::Duration;

use sayso_audio::{Resampler, SampleRate};

use crate::model::{Embedding, Outputs, Run};
use crate::{Frame, FrontEnd, Model, ModelError};

/// The model names a word only after it has heard the pause that follows, so a recording is
/// given one.
const TAIL: Duration = Duration::from_millis(440);

/// Turns a stream of samples into a row of scores, one for each class, every [`STEP`](crate::STEP).
pub struct Scorer {
    resampler: Option<Resampler>,
    front_end: FrontEnd,
    run: Run,
    samples: Vec<f32>,
    fresh: Vec<Frame>,
    waiting: Vec<Frame>,
    outputs: Outputs,
}

impl Scorer {
    pub fn new(model: &Model) -> Result<Self, ModelError> {
        Ok(Self {
            resampler: None,
            front_end: FrontEnd::new(),
            run: Run::new(model)?,
            samples: Vec::new(),
            fresh: Vec::new(),
            waiting: Vec::new(),
            outputs: Outputs::default(),
        })
    }

    /// Gives the rows that `samples` complete. The rate may change from one call to the next.
    pub fn push(&mut self, samples: &[f32], rate: SampleRate) -> Result<&[f32], ModelError> {
        if let Some(outdated) = self.resampler.take_if(|resampler| resampler.input_rate() != rate) {
            outdated.finish(&mut self.samples);
        }
        let resampler = self.resampler.get_or_insert_with(|| Resampler::new(rate, SampleRate::SPEECH));
        resampler.push(samples, &mut self.samples);
        self.analyse();
        self.run.advance(&mut self.waiting, &mut self.outputs)?;
        Ok(self.fresh_scores())
    }

    /// Ends the stream, gives its last rows, and is then as new.
    pub fn finish(&mut self) -> Result<&[f32], ModelError> {
        if let Some(resampler) = self.resampler.take() {
            resampler.finish(&mut self.samples);
        }
        self.samples.resize(self.samples.len() + SampleRate::SPEECH.samples_in(TAIL), 0.0);
        self.analyse();
        self.run.finish(&mut self.waiting, &mut self.outputs)?;
        self.front_end.reset();
        self.run.reset();
        Ok(self.fresh_scores())
    }

    /// The frames that the last call made, for drawing a spectrogram.
    pub fn fresh_frames(&self) -> &[Frame] {
        &self.fresh
    }

    pub(crate) fn fresh_scores(&self) -> &[f32] {
        &self.outputs.scores
    }

    pub(crate) fn fresh_embeddings(&self) -> &[Embedding] {
        &self.outputs.embeddings
    }

    pub(crate) fn fresh_levels(&self) -> &[f32] {
        &self.outputs.levels
    }

    fn analyse(&mut self) {
        self.fresh.clear();
        self.outputs.scores.clear();
        self.outputs.embeddings.clear();
        self.outputs.levels.clear();
        self.front_end.push(&self.samples, &mut self.fresh);
        self.samples.clear();
        self.waiting.extend_from_slice(&self.fresh);
    }
}
