use crate::network::Scratch;
use crate::{Dense, relu};

/// Looks back in time channel by channel, and then mixes the channels.
pub struct Residual {
    /// For each tap, oldest first, the weight of every channel.
    pub taps: Vec<f32>,
    pub shifts: Vec<f32>,
    pub dilation: usize,
    pub expand: Dense,
    pub project: Dense,
}

impl Residual {
    /// In values: all channels of the steps from the oldest tap to the newest.
    pub(crate) fn history(&self) -> usize {
        (self.taps.len() - self.shifts.len()) * self.dilation + self.shifts.len()
    }

    /// `history` is a ring with a row for each step, and `now` counts the steps so far.
    pub(crate) fn step(&self, x: &mut [f32], history: &mut [f32], now: u64, scratch: &mut Scratch) {
        let (Scratch { narrow, wide, rounded }, channels) = (scratch, x.len());
        let rows = (history.len() / channels) as u64;
        let row = |later: usize| ((now + later as u64) % rows) as usize * channels;
        history[row(0)..][..channels].copy_from_slice(x);

        narrow.clone_from(&self.shifts);
        for (tap, weights) in self.taps.chunks(channels).enumerate() {
            // In a ring, the row after the newest is the oldest.
            let past = &history[row(1 + tap * self.dilation)..];
            narrow.iter_mut().zip(weights.iter().zip(past)).for_each(|(sum, (weight, past))| *sum += weight * past);
        }
        self.expand.apply(narrow, rounded, wide);
        wide.iter_mut().for_each(|hidden| *hidden = relu(*hidden));
        self.project.apply(wide, rounded, narrow);
        x.iter_mut().zip(narrow).for_each(|(x, change)| *x += *change);
    }
}
