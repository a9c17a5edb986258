use std::collections::VecDeque;
use std::time::Duration;

use crate::{SampleRate, Sound};

/// The last few seconds from a microphone. Its clock is the count of samples, so a stretch cut
/// from it has exactly the length asked for, however late the timers run.
pub struct Tape {
    rate: SampleRate,
    samples: VecDeque<f32>,
    capacity: usize,
    heard: u64,
}

impl Tape {
    /// It forgets whatever is older than `memory`.
    pub fn new(rate: SampleRate, memory: Duration) -> Self {
        let capacity = rate.samples_in(memory);
        Self { rate, samples: VecDeque::with_capacity(capacity), capacity, heard: 0 }
    }

    /// Records the next samples, which is all that moves the clock.
    pub fn push(&mut self, samples: &[f32]) {
        self.heard += samples.len() as u64;
        self.samples.extend(samples);
        self.samples.drain(..self.samples.len().saturating_sub(self.capacity));
    }

    /// How much has been heard since the tape began.
    pub fn now(&self) -> Duration {
        self.rate.duration_of(self.heard)
    }

    /// What was heard in the `length` before `end`, with silence where the tape does not reach.
    pub fn cut(&self, end: Duration, length: Duration) -> Sound {
        let since_end = self.rate.samples_in(self.now().saturating_sub(end));
        let length = self.rate.samples_in(length);
        let recorded = self.samples.iter().rev().skip(since_end).copied();
        let mut samples: Vec<f32> = recorded.chain(std::iter::repeat(0.0)).take(length).collect();
        samples.reverse();
        Sound { rate: self.rate, samples }
    }
}
