use std::ops::Range;

use crate::level;

/// The window of `length` samples with the greatest sum of |x| about their offset; all of them, if there are fewer.
pub fn loudest(samples: &[f32], length: usize) -> Range<usize> {
    furthest_from(level::offset(samples), samples, length)
}

pub(crate) fn furthest_from(rest: f32, samples: &[f32], length: usize) -> Range<usize> {
    let length = length.min(samples.len());
    // Sums are kept relative to the first window's, which is all that a comparison needs.
    let (mut sum, mut best, mut start) = (0.0, 0.0, 0);
    for (index, (leaving, entering)) in samples.iter().zip(&samples[length..]).enumerate() {
        sum += f64::from((entering - rest).abs()) - f64::from((leaving - rest).abs());
        if sum > best {
            (best, start) = (sum, index + 1);
        }
    }
    start..start + length
}
