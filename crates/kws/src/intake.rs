use std::time::Duration;

use sayso_audio::{Resampler, SampleRate};

/// A word is named only once some audio has followed it, so a recording is given a pause.
const TAIL: Duration = Duration::from_millis(440);

/// Brings a stream to the rate of speech. Its own rate may change from one piece to the next.
#[derive(Default)]
pub struct Intake {
    resampler: Option<Resampler>,
    /// What has come so far, for the owner to take.
    pub samples: Vec<f32>,
}

impl Intake {
    pub fn push(&mut self, samples: &[f32], rate: SampleRate) {
        if let Some(outdated) = self.resampler.take_if(|resampler| resampler.input_rate() != rate) {
            outdated.finish(&mut self.samples);
        }
        let resampler = self.resampler.get_or_insert_with(|| Resampler::new(rate, SampleRate::SPEECH));
        resampler.push(samples, &mut self.samples);
    }

    pub fn finish(&mut self) {
        if let Some(resampler) = self.resampler.take() {
            resampler.finish(&mut self.samples);
        }
        self.samples.resize(self.samples.len() + SampleRate::SPEECH.samples_in(TAIL), 0.0);
    }
}
