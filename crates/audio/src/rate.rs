use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Error;

const NANOS_PER_SECOND: u128 = 1_000_000_000;

/// Samples per second: the only bridge between a count of samples and a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32")]
pub struct SampleRate(u32);

impl SampleRate {
    /// The rate of the paper's dataset, and of the recognizer.
    pub const SPEECH: Self = Self(16_000);
    /// The rate of stored clips, and the one that Opus counts in.
    pub const OPUS: Self = Self(48_000);

    /// It is from 4,000 to 384,000.
    pub const fn hz(self) -> u32 {
        self.0
    }

    /// Rounds to the nearest sample.
    pub const fn samples_in(self, time: Duration) -> usize {
        ((time.as_nanos() * self.0 as u128 + NANOS_PER_SECOND / 2) / NANOS_PER_SECOND) as usize
    }

    /// Rounds down to a nanosecond, so [`Self::samples_in`] gives the count back.
    pub const fn duration_of(self, samples: u64) -> Duration {
        Duration::from_nanos((samples as u128 * NANOS_PER_SECOND / self.0 as u128) as u64)
    }
}

impl TryFrom<u32> for SampleRate {
    type Error = Error;

    fn try_from(hz: u32) -> Result<Self, Error> {
        match hz {
            4_000..=384_000 => Ok(Self(hz)),
            _ => Err(Error::Rate(hz)),
        }
    }
}
