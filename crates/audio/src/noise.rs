//! The background noise of a dataset, at the rate of speech.

use std::f32::consts::TAU;
use std::time::Duration;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use realfft::RealFftPlanner;
use realfft::num_complex::Complex;

use crate::{SampleRate, level};

/// The paper's generated noise lasts a minute, with an RMS of a third of full scale.
const LENGTH: usize = SampleRate::SPEECH.samples_in(Duration::from_secs(60));
const RMS: f32 = 1.0 / 3.0;

/// The same each time.
pub fn white() -> Vec<f32> {
    generated(|_| 1.0)
}

/// With equal power in every octave, and the same each time.
pub fn pink() -> Vec<f32> {
    generated(|bin| bin.sqrt().recip())
}

fn generated(magnitude: fn(f32) -> f32) -> Vec<f32> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let fft = RealFftPlanner::new().plan_fft_inverse(LENGTH);
    let (mut spectrum, mut samples) = (fft.make_input_vec(), fft.make_output_vec());
    for (bin, value) in spectrum.iter_mut().enumerate().take(LENGTH / 2).skip(1) {
        *value = Complex::from_polar(magnitude(bin as f32), random.random_range(0.0..TAU));
    }
    fft.process(&mut spectrum, &mut samples).expect("the buffers are the transform's own");
    let gain = RMS / level::rms(&samples);
    samples.iter().map(|sample| sample * gain).collect()
}

/// `length` samples from anywhere in `noise`, which has at least that many, at any gain up to `loudest`.
pub fn piece(noise: &[f32], length: usize, loudest: f32, random: &mut impl RngExt) -> Vec<f32> {
    let (start, gain) = (random.random_range(0..=noise.len() - length), random.random_range(0.0..loudest));
    noise[start..start + length].iter().map(|sample| sample * gain).collect()
}
