//! Resampling, the loudest window and the tape, against plain arithmetic.

use std::f32::consts::TAU;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sayso_audio::{Resampler, SampleRate, Sound, Tape, level, loudest};

fn tone(hertz: f32, rate: u32, samples: usize) -> Sound {
    let samples = (0..samples).map(|n| 0.5 * (TAU * (hertz as f64 * n as f64 / rate as f64).fract() as f32).sin());
    Sound { rate: rate.try_into().unwrap(), samples: samples.collect() }
}

#[test]
fn resampling_keeps_pitch_level_timing_and_length() {
    for rate in [8_000, 11_025, 22_050, 44_100, 48_000, 96_000] {
        let resampled = tone(440.0, rate, rate as usize).resampled(SampleRate::SPEECH).samples;
        let expected = tone(440.0, 16_000, 16_000).samples;
        assert_eq!(resampled.len(), expected.len());
        let error: Vec<f32> = resampled.iter().zip(&expected).map(|(a, b)| a - b).collect();
        // A block of odd length shifts the sound by half a sample.
        let tolerance = if rate % 8_000 == 0 { 0.001 } else { 0.5 * TAU * 440.0 * 0.51 / rate as f32 };
        assert!(level::peak(&error[500..15_500]) < tolerance, "{rate} Hz");
    }
}

#[test]
fn resampling_keeps_the_top_band_and_folds_nothing_into_it() {
    let level_of = |hertz| level::peak(&tone(hertz, 48_000, 48_000).resampled(SampleRate::SPEECH).samples[500..15_500]);
    assert!(level_of(7_200.0) > 0.45);
    assert!(level_of(9_000.0) < 0.001);
}

#[test]
fn a_tape_cuts_by_sample_count_and_pads_what_it_lacks() {
    let mut tape = Tape::new(4_000.try_into().unwrap(), Duration::from_millis(2));
    tape.push(&[1.0, 2.0, 3.0, 4.0, 5.0]);
    tape.push(&[6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0]);
    assert_eq!(tape.now(), Duration::from_millis(3));
    assert_eq!(tape.cut(Duration::from_micros(2500), Duration::from_millis(1)).samples, [7.0, 8.0, 9.0, 10.0]);
    assert_eq!(tape.cut(Duration::from_micros(1500), Duration::from_millis(1)).samples, [0.0, 0.0, 5.0, 6.0]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_samples_in_any_pieces_resample_to_the_same_finite_sound(
        samples in prop::collection::vec(prop::num::f32::ANY, 0..3000),
        rate in prop::sample::select(vec![8_000u32, 16_000, 44_100, 48_000]),
        piece in 1usize..700,
    ) {
        let sound = Sound { rate: rate.try_into().unwrap(), samples };
        let (mut resampler, mut pieces) = (Resampler::new(sound.rate, SampleRate::SPEECH), Vec::new());
        sound.samples.chunks(piece).for_each(|piece| resampler.push(piece, &mut pieces));
        resampler.finish(&mut pieces);
        prop_assert!(pieces.iter().all(|sample| sample.is_finite()));
        prop_assert_eq!(pieces.len(), SampleRate::SPEECH.samples_in(sound.duration()));
        prop_assert_eq!(pieces, sound.resampled(SampleRate::SPEECH).samples);
    }

    #[test]
    fn no_window_is_louder_than_the_loudest(samples in prop::collection::vec(-100i8..100, 1..60), length in 1usize..70) {
        let samples: Vec<f32> = samples.into_iter().map(f32::from).collect();
        let best = samples.windows(length.min(samples.len())).map(level::mean).fold(0.0, f32::max);
        prop_assert_eq!(level::mean(&samples[loudest(&samples, length)]), best);
    }
}
