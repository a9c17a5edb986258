use sayso_audio::SampleRate;

use crate::intake::Intake;
use crate::model::{Embedding, Outputs, Run};
use crate::{Frame, FrontEnd, Model, ModelError};

/// Turns a stream of samples into a row of scores, one for each class, every [`STEP`](crate::STEP).
pub struct Scorer {
    intake: Intake,
    front_end: FrontEnd,
    run: Run,
    fresh: Vec<Frame>,
    waiting: Vec<Frame>,
    outputs: Outputs,
}

impl Scorer {
    /// It shares the model's weights, and holds the state of one stream.
    pub fn new(model: &Model) -> Result<Self, ModelError> {
        Ok(Self {
            intake: Intake::default(),
            front_end: FrontEnd::new(),
            run: Run::new(model)?,
            fresh: Vec::new(),
            waiting: Vec::new(),
            outputs: Outputs::default(),
        })
    }

    /// Gives the rows that `samples` complete. The rate may change from one call to the next.
    pub fn push(&mut self, samples: &[f32], rate: SampleRate) -> Result<&[f32], ModelError> {
        self.intake.push(samples, rate);
        self.analyse();
        self.run.advance(&mut self.waiting, &mut self.outputs)?;
        Ok(self.fresh_scores())
    }

    /// Ends the stream, gives its last rows, and is then as new.
    pub fn finish(&mut self) -> Result<&[f32], ModelError> {
        self.intake.finish();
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

    /// Each phoneme's probability in each step that the last call completed, row after row. Empty for a model without them.
    pub fn fresh_phonemes(&self) -> &[f32] {
        &self.outputs.phonemes
    }

    /// The rows that the last call gave.
    pub fn fresh_scores(&self) -> &[f32] {
        &self.outputs.scores
    }

    pub(crate) fn fresh_embeddings(&self) -> &[Embedding] {
        &self.outputs.embeddings
    }

    /// Each step's embedding, and its phonemes if the model has any.
    pub(crate) fn fresh_sounds(&self) -> impl Iterator<Item = (&Embedding, &[f32])> {
        let Outputs { embeddings, phonemes, .. } = &self.outputs;
        let width = phonemes.len() / embeddings.len().max(1);
        embeddings.iter().enumerate().map(move |(step, embedding)| (embedding, &phonemes[step * width..][..width]))
    }

    pub(crate) fn fresh_levels(&self) -> &[f32] {
        &self.outputs.levels
    }

    fn analyse(&mut self) {
        self.fresh.clear();
        self.outputs.truncate(0);
        self.front_end.push(&self.intake.samples, &mut self.fresh);
        self.intake.samples.clear();
        self.waiting.extend_from_slice(&self.fresh);
    }
}
