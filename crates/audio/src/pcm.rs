//! Samples as 16-bit numbers.

const FULL_SCALE: f32 = 32_768.0;
/// Far above full scale, yet low enough that no sum of squares overflows.
pub(crate) const LOUDEST: f32 = 16.0;

/// Floats that hold 16-bit numbers as they are.
#[derive(Debug, thiserror::Error)]
#[error("the samples are far outside -1 to 1: if they are on the 16-bit scale, divide them by 32768")]
pub struct WrongScale;

/// Refuses a piece of audio in which more than a stray sample is far past full scale.
///
/// ```
/// use sayso_audio::pcm;
///
/// assert!(pcm::check_scale(&[0.1, -0.9, 1.2]).is_ok());
/// assert!(pcm::check_scale(&[3276.0, -29491.0, 12.0]).is_err());
/// ```
pub fn check_scale(samples: &[f32]) -> Result<(), WrongScale> {
    let outside = samples.iter().filter(|sample| sample.is_finite() && sample.abs() > LOUDEST).count();
    if outside > samples.len() / 20 { Err(WrongScale) } else { Ok(()) }
}

/// The nearest one. What is past full scale is clipped.
#[inline]
pub fn encode(sample: f32) -> i16 {
    (sample * FULL_SCALE + 0.5f32.copysign(sample)) as i16
}

/// The inverse of [`encode`].
#[inline]
pub fn decode(sample: i16) -> f32 {
    f32::from(sample) / FULL_SCALE
}

/// As a 16-bit file would give it back.
#[inline]
pub fn rounded(sample: f32) -> f32 {
    decode(encode(sample))
}
