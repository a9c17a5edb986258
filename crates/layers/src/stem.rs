use crate::network::Scratch;
use crate::{Dense, FloatDense, relu};

/// Lays the same small filters over every pitch of the newest frames, and mixes what they find into channels.
pub struct Stem {
    /// Added to every feature.
    pub lift: f32,
    pub bands: usize,
    /// The frames and the bands under a filter.
    pub patch: [usize; 2],
    /// The bands from one place of a filter to the next.
    pub stride: usize,
    /// Takes a patch, oldest frame first.
    pub filters: FloatDense,
    /// Takes each filter's places in turn.
    pub mix: Dense,
}

impl Stem {
    /// In values.
    pub(crate) fn history(&self) -> usize {
        self.patch[0] * self.bands
    }

    pub(crate) fn step(&self, features: &[f32], frames: &mut [f32], scratch: &mut Scratch, x: &mut Vec<f32>) {
        let (Scratch { narrow, wide: found, rounded }, [_, width]) = (scratch, self.patch);
        frames.copy_within(features.len().., 0);
        let newest = frames.len() - features.len();
        frames[newest..].iter_mut().zip(features).for_each(|(lifted, feature)| *lifted = feature + self.lift);

        let places = (self.bands - width) / self.stride + 1;
        found.resize(self.filters.width() * places, 0.0);
        for place in 0..places {
            let patch = frames.chunks_exact(self.bands).map(|frame| &frame[place * self.stride..][..width]);
            self.filters.apply(patch, narrow);
            narrow.iter().enumerate().for_each(|(filter, &sum)| found[filter * places + place] = relu(sum));
        }
        self.mix.apply(found, rounded, x);
    }
}
