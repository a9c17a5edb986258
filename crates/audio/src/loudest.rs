use std::ops::Range;

/// The window of `length` samples with the greatest sum of |x|; all of them, if there are fewer.
pub fn loudest(samples: &[f32], length: usize) -> Range<usize> {
    let length = length.min(samples.len());
    // Sums are kept relative to the first window's, which is all that a comparison needs.
    let (mut sum, mut best, mut start) = (0.0, 0.0, 0);
    for (index, (leaving, entering)) in samples.iter().zip(&samples[length..]).enumerate() {
        sum += f64::from(entering.abs()) - f64::from(leaving.abs());
        if sum > best {
            (best, start) = (sum, index + 1);
        }
    }
    start..start + length
}
