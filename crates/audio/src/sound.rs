use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Resampler, SampleRate};

/// A whole recording, held in memory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sound {
    pub rate: SampleRate,
    pub samples: Vec<f32>,
}

impl Sound {
    pub fn duration(&self) -> Duration {
        self.rate.duration_of(self.samples.len() as u64)
    }

    pub fn resampled(&self, rate: SampleRate) -> Sound {
        let mut samples = Vec::with_capacity(rate.samples_in(self.duration()));
        let mut resampler = Resampler::new(self.rate, rate);
        resampler.push(&self.samples, &mut samples);
        resampler.finish(&mut samples);
        Sound { rate, samples }
    }
}
