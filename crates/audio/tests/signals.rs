//! Resampling, the loudest window and the tape, against plain arithmetic.

use std::f32::consts::TAU;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sayso_audio::{Resampler, SampleRate, Sound, Tape, level, loudest, pcm, speech};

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

#[test]
fn the_16_bit_scale_is_refused_but_not_a_spike_or_what_is_no_number() {
    let mut samples = tone(440.0, 16_000, 128).samples;
    assert!(pcm::check_scale(&samples.iter().map(|x| x * 100.0).collect::<Vec<_>>()).is_err());
    samples[0] = 1e9;
    samples[1..40].fill(f32::NAN);
    samples[40..80].fill(f32::INFINITY);
    assert!(pcm::check_scale(&samples).is_ok());
}

#[test]
fn a_soft_last_word_counts_towards_the_length_of_speech() {
    let word = tone(440.0, 16_000, 4_800).samples;
    let soft = word.iter().map(|x| x / 10.0).collect();
    let samples = [vec![0.0; 4_800], word, vec![0.0; 4_800], soft, vec![0.0; 4_800]].concat();
    assert_eq!(speech::length(&Sound { rate: SampleRate::SPEECH, samples }), Duration::from_millis(900));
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
        let offset = level::offset(&samples);
        let sum = |window: &[f32]| window.iter().map(|x| (x - offset).abs()).sum::<f32>();
        let best = samples.windows(length.min(samples.len())).map(sum).fold(0.0, f32::max);
        prop_assert!(sum(&samples[loudest(&samples, length)]) > best - 0.01);
    }

    #[test]
    fn an_offset_is_not_sound(offset in -0.5f32..0.5, start in 0usize..40_000) {
        let mut samples = vec![offset; 48_000];
        prop_assert!(level::mean(&samples) < 0.001);
        let word = start..start + 8_000;
        let quiet = tone(440.0, 16_000, word.len()).samples;
        samples[word.clone()].iter_mut().zip(quiet).for_each(|(sample, tone)| *sample += tone / 10.0);

        let second = loudest(&samples, 16_000);
        prop_assert!(second.start <= word.start + 1 && word.end <= second.end + 1);
        prop_assert!((level::mean(&samples[second]) - 0.05 / std::f32::consts::PI).abs() < 0.001);
        prop_assert!(level::peak(&level::outline(&samples, 40)) < 0.051);
    }
}
