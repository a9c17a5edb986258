use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Resampler, SampleRate};

/// A whole recording, held in memory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sound {
    /// What turns a count of its samples into a time.
    pub rate: SampleRate,
    /// Mono, where full scale is 1.
    pub samples: Vec<f32>,
}

impl Sound {
    /// With any silence in it; [`speech::length`](crate::speech::length) measures the speech alone.
    pub fn duration(&self) -> Duration {
        self.rate.duration_of(self.samples.len() as u64)
    }

    /// A copy that lasts as long, to the nearest sample, and has no delay.
    pub fn resampled(&self, rate: SampleRate) -> Sound {
        let mut samples = Vec::with_capacity(rate.samples_in(self.duration()));
        let mut resampler = Resampler::new(self.rate, rate);
        resampler.push(&self.samples, &mut samples);
        resampler.finish(&mut samples);
        Sound { rate, samples }
    }
}
