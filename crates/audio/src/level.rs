//! How loud a stretch of samples is. An empty one is silent.

/// An eighth of the level under which the paper drops a clip. Audio with less is measured exactly as the paper does.
const LEAST_OFFSET: f32 = 0.0005;

/// The constant that a cheap microphone adds to every sample (its DC offset), which is not sound. Zero if negligible.
pub fn offset(samples: &[f32]) -> f32 {
    let sum: f64 = samples.iter().map(|&x| f64::from(x)).sum();
    let offset = (sum / samples.len().max(1) as f64) as f32;
    if offset.abs() >= LEAST_OFFSET { offset } else { 0.0 }
}

/// Mean |x| about the [`offset`], the measure that the paper's quality control uses.
pub fn mean(samples: &[f32]) -> f32 {
    let offset = offset(samples);
    samples.iter().map(|x| (x - offset).abs()).sum::<f32>() / samples.len().max(1) as f32
}

/// The root of the mean square.
pub fn rms(samples: &[f32]) -> f32 {
    (samples.iter().map(|x| x * x).sum::<f32>() / samples.len().max(1) as f32).sqrt()
}

/// The greatest |x|.
pub fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, x| x.abs().max(peak))
}

/// The peaks of at most `bars` equal parts, about the [`offset`], for drawing a waveform.
pub fn outline(samples: &[f32], bars: usize) -> Vec<f32> {
    let offset = offset(samples);
    let peak = |part: &[f32]| part.iter().fold(0.0, |peak, x| (x - offset).abs().max(peak));
    samples.chunks(samples.len().div_ceil(bars).max(1)).map(peak).collect()
}
