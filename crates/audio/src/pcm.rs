//! Samples as 16-bit numbers.

const FULL_SCALE: f32 = 32_768.0;

/// The nearest one. What is past full scale is clipped.
#[inline]
pub fn encode(sample: f32) -> i16 {
    (sample * FULL_SCALE + 0.5f32.copysign(sample)) as i16
}

#[inline]
pub fn decode(sample: i16) -> f32 {
    f32::from(sample) / FULL_SCALE
}

#[inline]
pub fn rounded(sample: f32) -> f32 {
    decode(encode(sample))
}
