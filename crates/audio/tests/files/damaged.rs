//! Damage is reported, and what follows it keeps its time.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sayso_audio::Error;

use crate::{LEFT, ffmpeg, left, likeness, position_of, read, read_past_damage};

const TIMED: [&str; 8] = [
    "-f ogg -c:a libopus -page_duration 200000",
    "-f ogg -c:a libvorbis -page_duration 200000",
    "-f ogg -c:a flac -page_duration 200000",
    "-f webm -c:a libopus -cluster_time_limit 200",
    "-f webm -c:a libopus -cluster_time_limit 200 -seekable 0",
    "-f webm -c:a libvorbis -cluster_time_limit 200 -live 1",
    "-f matroska -c:a aac -aac_pns 0 -cluster_time_limit 200",
    "-f flac",
];

/// The damage is met in the first half, and the end is as in the whole file, to within Matroska's millisecond.
#[track_caller]
fn assert_recovers(whole: &[u8], damaged: &[u8], case: &str) {
    assert!(matches!(read(damaged), Err(Error::Incomplete(_))), "{case}");
    let (whole, (sound, damage)) = (read(whole).unwrap().samples, read_past_damage(damaged).unwrap());
    let at = damage.unwrap().at;
    assert!(at < Duration::from_millis(1100), "{case}: {at:?}");
    assert!(sound.samples.len().abs_diff(whole.len()) <= 16, "{case}: {} for {}", sound.samples.len(), whole.len());
    let (start, end) = (whole.len() - 4_000, whole.len() - 100);
    let best = (start - 16..=start + 16).map(|shifted| likeness(&sound.samples[shifted..], &whole[start..end]));
    assert!(best.fold(0.0, f32::max) > 15.0, "{case}");
}

#[test]
fn a_hole_is_reported_and_later_audio_keeps_its_time() {
    for (options, whole) in TIMED.iter().zip(ffmpeg::encode(2.0, TIMED)) {
        let hole = whole.len() * 2 / 5..whole.len() / 2;
        let noise = hole.clone().map(|place| (place.wrapping_mul(2_654_435_761) >> 13) as u8).collect();
        for (kind, filling) in [("removed", Vec::new()), ("zeroed", vec![0; hole.len()]), ("overwritten", noise)] {
            let damaged = [&whole[..hole.start], &filling, &whole[hole.end..]].concat();
            assert_recovers(&whole, &damaged, &format!("{options}, {kind}"));
        }
    }
}

#[test]
fn a_missing_page_or_cluster_is_a_hole() {
    let [ogg, webm] = ffmpeg::encode(2.0, ["-f ogg -c:a libopus -page_duration 700000", TIMED[4]]);
    // Ogg's first two pages are headers, and its fifth is the last.
    for (whole, marker, lost) in [(&ogg, b"OggS", 2), (&ogg, b"OggS", 3), (&webm, b"\x1f\x43\xb6\x75", 2)] {
        let starts: Vec<_> = (0..whole.len()).filter(|&start| whole[start..].starts_with(marker)).collect();
        assert_recovers(whole, &[&whole[..starts[lost]], &whole[starts[lost + 1]..]].concat(), &format!("part {lost}"));
    }
}

#[test]
fn a_bad_packet_costs_only_its_own_time() {
    let options = ["-f ipod -c:a aac -aac_pns 0", "-f adts -aac_pns 0"];
    for (options, whole) in options.iter().zip(ffmpeg::encode(2.0, options)) {
        let mut damaged = whole.clone();
        let middle = whole.len() / 3;
        match whole[middle..].windows(4).position(|bytes| bytes == &whole[..4] && whole[0] == 0xff) {
            Some(header) => damaged[middle + header + 7..][..20].fill(0x55),
            None => damaged[middle..][..1000].fill(0x55),
        }
        assert_recovers(&whole, &damaged, options);
    }
}

#[test]
fn one_wrong_time_in_a_webm_file_moves_nothing() {
    let [whole] = ffmpeg::encode(1.0, ["-f webm -c:a libopus"]);
    // The track, and then the time of the block at 401 ms.
    let block = position_of(b"\x81\x01\x91\x80", &whole);
    for high_byte in [0x40, 0x00] {
        let mut damaged = whole.clone();
        damaged[block + 1] = high_byte;
        assert!(read(&damaged).unwrap() == read(&whole).unwrap());
    }
}

#[test]
fn a_file_that_ends_early_gives_what_it_has_and_says_so() {
    let others =
        ["-f wav", "-f aiff", "-f mp3", "-f adts", "-f mp4 -movflags faststart", "-f mp4 -frag_duration 200000"];
    let options = [TIMED.as_slice(), &others].concat();
    for (options, file) in options.iter().zip(ffmpeg::encode_all(2.0, &options)) {
        let (sound, damage) = read_past_damage(&file[..file.len() * 3 / 4]).expect(options);
        assert!((1.0..1.7).contains(&damage.expect(options).at.as_secs_f32()), "{options}: {damage:?}");
        assert!(likeness(&sound.samples[..16_000], &read(&file).unwrap().samples) > 60.0, "{options}");
    }
    let [webm, unfinished] = ffmpeg::encode(1.0, ["-f webm -c:a libopus", "-f ipod"]);
    let (sound, damage) = read_past_damage(&webm[..webm.len() - 5]).unwrap();
    assert!(sound == read(&webm).unwrap() && damage.is_some());
    assert!(read(&unfinished[..unfinished.len() / 2]).unwrap_err().to_string().contains("its index is missing"));
}

#[test]
fn bytes_after_the_end_are_no_damage() {
    let tag = [b"TAG".as_slice(), &[b' '; 125]].concat();
    for file in ffmpeg::encode(0.3, ["-f ogg -c:a libopus", "-f webm -c:a libopus", "-f wav", "-f mp3", "-f ipod"]) {
        assert!(read(&[file.as_slice(), &tag].concat()).unwrap() == read(&file).unwrap());
    }
}

#[test]
fn an_assertion_in_the_vorbis_decoder_becomes_an_error() {
    let [mut file] = ffmpeg::encode(0.3, ["-f webm -c:a libvorbis -ac 1 -ar 16000"]);
    let setup_header = position_of(b"\x05vorbis", &file);
    file[setup_header + 3123] = 0;
    assert!(matches!(read(&file), Err(Error::Undecodable)));
}

#[test]
fn a_wav_whose_lengths_were_never_filled_in_is_read_whole() {
    for length in [0u32, 0x7fff_ffff, u32::MAX] {
        let mut wav = std::fs::read(LEFT).unwrap();
        wav[4..8].fill(0);
        wav[40..44].copy_from_slice(&length.to_le_bytes());
        assert_eq!(read(&wav).unwrap().samples.len(), left().samples.len(), "a stated length of {length}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_wav_header_gives_an_error_or_finite_audio(place in 0usize..44, byte: u8) {
        let mut wav = std::fs::read(LEFT).unwrap();
        wav[place] = byte;
        prop_assert!(read(&wav).map_or(true, |sound| sound.samples.iter().all(|sample| sample.is_finite())));
    }
}
