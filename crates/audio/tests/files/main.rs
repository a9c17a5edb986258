//! The reader and the Opus writer, against ffmpeg.
#![cfg(feature = "read")]

mod damaged;
mod ffmpeg;
mod formats;

use std::io::Cursor;
use std::time::Duration;

use sayso_audio::{Damage, Error, Reader, SampleRate, Sound, level, opus};

const LEFT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/left.wav");
const LIMIT: Duration = Duration::from_secs(10);

fn read_at(rate: SampleRate, file: &[u8]) -> Result<Sound, Error> {
    Reader::open(Cursor::new(file.to_vec()), rate)?.read_all(LIMIT)
}

fn read(file: &[u8]) -> Result<Sound, Error> {
    read_at(SampleRate::SPEECH, file)
}

fn read_past_damage(file: &[u8]) -> Result<(Sound, Option<Damage>), Error> {
    Reader::open(Cursor::new(file.to_vec()), SampleRate::SPEECH)?.read_past_damage(LIMIT)
}

fn left() -> Sound {
    read(&std::fs::read(LEFT).unwrap()).unwrap()
}

/// How many decibels the difference lies below the original, for as long as both last.
fn likeness(copy: &[f32], original: &[f32]) -> f32 {
    let difference: Vec<f32> = copy.iter().zip(original).map(|(a, b)| a - b).collect();
    20.0 * (level::rms(original) / level::rms(&difference)).log10()
}

fn position_of(needle: &[u8], file: &[u8]) -> usize {
    file.windows(needle.len()).position(|bytes| bytes == needle).unwrap()
}

#[test]
fn our_opus_keeps_the_length_and_the_waveform() {
    let original = left();
    for length in [1, 319, 320, 321, original.samples.len()] {
        let part = Sound { samples: original.samples[..length].to_vec(), ..original.clone() };
        assert_eq!(read(&opus::encode(&part, opus::CLIP_BITS_PER_SECOND)).unwrap().samples.len(), length);
    }
    let copy = read(&opus::encode(&original, opus::CLIP_BITS_PER_SECOND)).unwrap();
    assert!(likeness(&copy.samples, &original.samples) > 17.0);
}

#[test]
fn silence_with_an_offset_is_still_silent_after_opus() {
    let silence = Sound { rate: SampleRate::OPUS, samples: vec![0.2; 48_000] };
    assert!(level::peak(&read(&opus::encode(&silence, opus::CLIP_BITS_PER_SECOND)).unwrap().samples) < 0.001);
}

#[test]
fn what_is_not_audio_or_is_too_long_is_told_apart() {
    assert!(matches!(read(&[]), Err(Error::NotAudio)));
    assert!(matches!(read(&b"word,time\n".repeat(100)), Err(Error::NotAudio)));
    let [long] = ffmpeg::encode(1.0, ["-f wav -ar 8000 -af apad=whole_dur=11"]);
    assert!(matches!(read(&long), Err(Error::TooLong(_))));
}
