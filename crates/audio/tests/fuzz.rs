//! Damages real files at random, and reads them. `SAYSO_FUZZ_CASES` and `SAYSO_FUZZ_SEED` make a long run of it.
#![cfg(feature = "read")]

use std::io::Cursor;
use std::process::Command;
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use sayso_audio::{Error, Reader, SampleRate, speech};

const FORMATS: [&str; 12] = [
    "-f ogg -c:a libopus -b:a 64k",
    "-f ogg -c:a libopus -b:a 10k -application voip",
    "-f ogg -c:a libopus -ac 2 -ar 48000 -b:a 24k -application voip -frame_duration 60",
    "-f ogg -c:a libopus -ac 2 -frame_duration 2.5",
    "-f webm -c:a libopus",
    "-f ogg -c:a libvorbis",
    "-f wav",
    "-f wav -ac 3 -c:a pcm_f32le",
    "-f wav -c:a pcm_mulaw",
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

/// So that the damage gets past Ogg's own check, to the headers and the decoder.
fn mend_checksums(file: &mut [u8]) {
    let mut start = 0;
    while file.get(start..).is_some_and(|rest| rest.starts_with(b"OggS") && rest.len() > 27) {
        let table = start + 27..start + 27 + usize::from(file[start + 26]);
        let Some(lengths) = file.get(table.clone()) else { return };
        let end = table.end + lengths.iter().map(|&length| usize::from(length)).sum::<usize>();
        let Some(page) = file.get_mut(start..end) else { return };
        page[22..26].fill(0);
        let shift = |sum: u32, _| sum << 1 ^ if sum >> 31 == 1 { 0x04c1_1db7 } else { 0 };
        let checksum = page.iter().fold(0, |sum, &byte| (0..8).fold(sum ^ u32::from(byte) << 24, shift));
        page[22..26].copy_from_slice(&checksum.to_le_bytes());
        start = end;
    }
}

fn setting(name: &str, default: u32) -> u32 {
    std::env::var(name).map_or(default, |number| number.parse().unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: setting("SAYSO_FUZZ_CASES", 3000),
        rng_seed: RngSeed::Fixed(setting("SAYSO_FUZZ_SEED", 1).into()),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_damaged_file_gives_finite_samples_or_an_error(
        mut file in select(files()),
        damage in prop::collection::vec((any::<Index>(), any::<bool>(), prop_oneof![any::<u8>(), Just(0), Just(255)], 1..5usize), 1..6),
        cut in prop::option::weighted(0.1, any::<Index>()),
    ) {
        for (place, is_in_the_header, byte, run) in damage {
            let start = place.index(if is_in_the_header { file.len().min(200) } else { file.len() });
            file.iter_mut().skip(start).take(run).for_each(|old| *old = byte);
        }
        mend_checksums(&mut file);
        file.truncate(cut.map_or(usize::MAX, |cut| cut.index(file.len())));
        // All that a stranger can send to a server.
        let is_ogg_opus = file.get(28..36) == Some(b"OpusHead");
        let read = Reader::open(Cursor::new(file), SampleRate::SPEECH).and_then(|reader| reader.read_all(Duration::from_secs(20)));
        prop_assert!(!(is_ogg_opus && matches!(read, Err(Error::Undecodable))));
        if let Ok(sound) = read {
            prop_assert!(sound.samples.iter().all(|sample| sample.is_finite()));
            prop_assert!(speech::length(&sound) <= sound.duration() + Duration::from_millis(10));
        }
    }
}
