//! Damages real files at random, and reads them.
#![cfg(feature = "read")]

mod damage;

use std::io::Cursor;
use std::process::Command;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sayso_audio::{Error, Reader, SampleRate, speech};

const FORMATS: [&str; 17] = [
    "-f ogg -c:a libopus -b:a 64k",
    "-f ogg -c:a libopus -b:a 10k -application voip",
    "-f ogg -c:a libopus -ac 2 -ar 48000 -b:a 24k -application voip -frame_duration 60",
    "-f ogg -c:a libopus -ac 2 -frame_duration 5",
    "-f webm -c:a libopus",
    "-f ogg -c:a libvorbis",
    "-f wav",
    "-f wav -ac 3 -c:a pcm_f32le",
    "-f wav -c:a pcm_mulaw",
    "-f wav -c:a adpcm_ms",
    "-f aiff",
    "-f caf",
    "-f matroska -c:a alac",
    "-f ogg -c:a flac",
    "-f flac",
    "-f mp3",
    "-f mp4 -movflags frag_keyframe+empty_moov",
];

fn files() -> Vec<Vec<u8>> {
    let left = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/left.wav");
    let encode = |options: &str| {
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-v", "error", "-i", left, "-ss", "0.2", "-t", "0.25", "-bitexact"]).args(options.split(' '));
        ffmpeg.arg("-").output().expect("the tests need ffmpeg").stdout
    };
    FORMATS.map(encode).into()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), max_shrink_iters: 0, failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_file_gives_finite_samples_or_an_error(file in damage::damaged(files())) {
        // All that a stranger can send to a server.
        let is_ogg_opus = file.get(28..36) == Some(b"OpusHead");
        let reader = Reader::open(Cursor::new(file), SampleRate::SPEECH);
        let read = reader.and_then(|reader| reader.read_past_damage(Duration::from_secs(20)));
        prop_assert!(!(is_ogg_opus && matches!(read, Err(Error::Undecodable))));
        if let Ok((sound, _)) = read {
            prop_assert!(sound.samples.iter().all(|sample| sample.is_finite()));
            prop_assert!(speech::length(&sound) <= sound.duration() + Duration::from_millis(10));
        }
    }
}
