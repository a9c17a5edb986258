//! Holds decoded audio to the times that its container states.

use std::time::Duration;

use super::container::{Run, Time, Track};
use crate::SampleRate;

/// Browsers stamp packets by a clock, so they stray from the count of samples by less than this at a time.
const JITTER: Duration = Duration::from_millis(40);
/// A stated time that is further ahead than this, or further behind, is itself wrong.
const LONGEST_GAP: Duration = Duration::from_secs(10 * 60);
const LONGEST_OVERLAP: Duration = Duration::from_millis(250);
/// Headers round their lengths, and some count themselves in.
const LENGTH_TO_SPARE: Duration = Duration::from_millis(10);

pub struct Timeline {
    /// What comes before this is the encoder's, and no part of the recording.
    delay: Duration,
    stated_length: Duration,
    position: Duration,
    /// By how many samples the stated times run ahead of `position`.
    drift: Option<i64>,
    /// After damage, the next stated time is taken as exact.
    has_lost_place: bool,
    /// One packet's time may be a flipped bit. It takes two in a row to show a gap.
    suspects_gap: bool,
}

impl Timeline {
    pub fn new(track: &Track, codec_delay: Duration) -> Self {
        Self {
            delay: track.delay.unwrap_or(codec_delay),
            stated_length: track.length.unwrap_or_default(),
            position: Duration::ZERO,
            drift: None,
            has_lost_place: false,
            suspects_gap: false,
        }
    }

    pub fn lose_place(&mut self) {
        self.has_lost_place = true;
    }

    /// Whether less has come than the header promised.
    pub fn is_short(&self) -> bool {
        self.position + LENGTH_TO_SPARE < self.stated_length
    }

    /// Trims a run's `audio` to what belongs to the recording, and gives how many samples are missing before it.
    pub fn place(&mut self, audio: &mut Vec<f32>, rate: SampleRate, run: &Run, packet_length: usize) -> usize {
        let samples = |time| rate.samples_in(time) as i64;
        let (position, length) = (samples(self.position), audio.len() as i64);
        let mut padding = samples(run.padding);
        let shift = match run.time {
            None => 0,
            Some(Time::Starts(start)) => self.shift(samples(start) - position, rate, false),
            Some(Time::Ends(end)) => self.shift(samples(end) - length - position, rate, true),
            Some(Time::EndsUnpadded(end)) => {
                let lateness = samples(end) - length - position;
                let drift = *self.drift.get_or_insert(if self.has_lost_place { 0 } else { lateness.max(0) });
                // The padding hides where such a run starts, but only whole packets are lost.
                let gap = self.shift(lateness, rate, true).max(0) as usize;
                let gap = gap.next_multiple_of(packet_length.max(1)) as i64;
                padding = drift + gap - lateness;
                gap
            }
        };
        let (gap, overlap) = (shift.max(0), (-shift).clamp(0, length));
        let end = (length - padding).clamp(overlap, length);
        let delay = (samples(self.delay) - position).max(0);
        audio.truncate(end as usize);
        audio.drain(..(overlap + (delay - gap).max(0)).min(end) as usize);
        self.position = rate.duration_of((position + gap + end - overlap) as u64);
        (gap - delay).max(0) as usize
    }

    /// How far to move a run whose stated start is `lateness` samples after the end of the last.
    fn shift(&mut self, lateness: i64, rate: SampleRate, is_checksummed: bool) -> i64 {
        let samples = |time| rate.samples_in(time) as i64;
        let has_lost_place = std::mem::take(&mut self.has_lost_place);
        let suspects_gap = std::mem::take(&mut self.suspects_gap);
        let shift = lateness - *self.drift.get_or_insert(if has_lost_place { 0 } else { lateness });
        let is_plausible = (-samples(LONGEST_OVERLAP)..samples(LONGEST_GAP)).contains(&shift);
        if has_lost_place && is_plausible {
            return shift;
        } else if has_lost_place || shift.abs() <= samples(JITTER) {
            self.drift = Some(lateness);
        } else if shift > 0 && is_plausible {
            if is_checksummed || suspects_gap {
                return shift;
            }
            self.suspects_gap = true;
        }
        0
    }
}
