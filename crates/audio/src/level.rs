//! How loud a stretch of samples is. An empty one is silent.

/// Mean |x|, the measure that the paper's quality control uses.
pub fn mean(samples: &[f32]) -> f32 {
    samples.iter().map(|x| x.abs()).sum::<f32>() / samples.len().max(1) as f32
}

pub fn rms(samples: &[f32]) -> f32 {
    (samples.iter().map(|x| x * x).sum::<f32>() / samples.len().max(1) as f32).sqrt()
}

pub fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, x| x.abs().max(peak))
}

/// The peaks of at most `bars` equal parts, for drawing a waveform.
pub fn outline(samples: &[f32], bars: usize) -> Vec<f32> {
    samples.chunks(samples.len().div_ceil(bars).max(1)).map(peak).collect()
}
