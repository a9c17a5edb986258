//! For any file that ffmpeg reads, Sayso gives the same samples at the same times, or names the format.

use std::time::Duration;

use sayso_audio::{Error, SampleRate, level};

use crate::{ffmpeg, likeness, position_of, read, read_at};

/// In decibels. A shift of one sample gives under 20.
const SAME: f32 = 60.0;
const SHAPES: [&str; 3] = ["-ac 1 -ar 16000", "-ac 2 -ar 44100", "-ac 1 -ar 48000 -seekable 0"];
const FRAGMENTS: &str = "-f mp4 -movflags empty_moov -frag_duration 200000";
/// Decoders fill AAC's noise bands each with their own random numbers.
const AAC: &str = "-c:a aac -aac_pns 0";

fn each(firsts: &[impl AsRef<str>], seconds: &[&str]) -> Vec<String> {
    firsts.iter().flat_map(|first| seconds.iter().map(move |second| format!("{} {second}", first.as_ref()))).collect()
}

fn codecs(container: &str, codecs: &str) -> Vec<String> {
    each(&[format!("{container} -c:a")], &codecs.split(' ').collect::<Vec<_>>())
}

#[track_caller]
fn assert_as_ffmpeg(options: &[String]) {
    assert_files_as_ffmpeg(options, &ffmpeg::encode_all(0.61, options));
}

#[track_caller]
fn assert_files_as_ffmpeg(names: &[impl AsRef<str>], files: &[Vec<u8>]) {
    let mut faults = Vec::new();
    for ((name, file), expected) in names.iter().map(AsRef::as_ref).zip(files).zip(ffmpeg::decode(files)) {
        match read_at(expected.rate, file) {
            Ok(sound) => {
                let decibels = likeness(&sound.samples, &expected.samples);
                let (length, due) = (sound.samples.len(), expected.samples.len());
                // ffmpeg keeps the padding of a Vorbis stream that has only one page.
                let is_unpadded =
                    name.contains("libvorbis") && length == sound.rate.samples_in(Duration::from_millis(610));
                if decibels.is_nan() || decibels < SAME || (length != due && !is_unpadded) {
                    faults.push(format!("{name}: {decibels:.0} dB, and {length} samples for {due}"));
                }
            }
            Err(error) => faults.push(format!("{name}: {error}")),
        }
    }
    assert!(faults.is_empty(), "{} of {} differ:\n{}", faults.len(), files.len(), faults.join("\n"));
}

#[test]
fn plain_and_lossless_audio_is_read_as_ffmpeg_reads_it() {
    let formats = [
        codecs("-f wav", "pcm_u8 pcm_s16le pcm_s24le pcm_s32le pcm_f32le pcm_f64le pcm_alaw pcm_mulaw"),
        codecs("-f wav", "adpcm_ms adpcm_ima_wav"),
        codecs("-f flac", "flac"),
        codecs("-f ogg", "flac"),
        codecs("-f matroska", "flac alac pcm_s16le pcm_f32le"),
    ];
    let seekable = [
        codecs("-f wav -rf64 always", "pcm_s16le pcm_f32le"),
        codecs("-f aiff", "pcm_s8 pcm_s16be pcm_s16le pcm_s24be pcm_f32be pcm_mulaw"),
        codecs("-f ipod", "alac"),
        codecs("-f caf", "alac pcm_s16be pcm_s24le pcm_f32le"),
        codecs("-f mov", "pcm_s16le pcm_s24be pcm_s24le pcm_s32be pcm_f32be"),
        codecs("-f mp4 -strict -2", "flac"),
    ];
    let others = [
        "-f wav -ar 8000 -write_bext 1 -metadata title=Words",
        "-f wav -ar 192000 -ac 6 -c:a pcm_s24le",
        "-f flac -ar 96000 -ac 6 -sample_fmt s32",
        "-f aiff -write_id3v2 1 -metadata title=Words",
    ];
    let others = others.map(String::from).into();
    assert_as_ffmpeg(&[each(&formats.concat(), &SHAPES), each(&seekable.concat(), &SHAPES[..2]), others].concat());
}

#[test]
fn lossy_audio_is_read_as_ffmpeg_reads_it() {
    let formats = [
        each(&["-f mp3"], &["-b:a 64k", "-q:a 4", "-q:a 4 -write_xing 0", "-write_id3v1 1 -metadata title=Words"]),
        codecs("-f mp2 -b:a 128k", "mp2"),
        codecs("-f ogg -page_duration 100000", "libvorbis"),
        codecs("-f ogg", "libvorbis"),
        codecs("-f webm", "libvorbis"),
        codecs("-f matroska", "libmp3lame"),
        each(&["-f adts", "-f matroska", FRAGMENTS], &[AAC]),
    ];
    let seekable = [
        each(&["-f ipod", "-f mov", "-f 3gp", "-f mp4 -movflags faststart", "-f mp4 -use_editlist 0"], &[AAC]),
        // With video; and as `-ss` with `-c copy` leaves it, with more than the encoder's delay to drop.
        each(&["-f mp4 -c:v mpeg4", "-f matroska -c:v mpeg4", "-f mp4 -output_ts_offset -0.2"], &[AAC]),
        codecs("-f mp4", "libmp3lame"),
        codecs("-f ogg -c:v libtheora", "libvorbis"),
    ];
    assert_as_ffmpeg(&[each(&formats.concat(), &SHAPES), each(&seekable.concat(), &SHAPES[..2])].concat());
}

#[test]
fn opus_is_read_as_libopus_reads_it() {
    let modes = each(&["-f ogg -c:a libopus -application"], &["voip", "audio"]);
    let frames = each(&each(&modes, &["-frame_duration"]), &["5", "10", "20", "60"]);
    let streams = each(&frames, &["-b:a 10k", "-b:a 24k", "-b:a 96k"]);
    let containers = ["-f ogg -page_duration 100000", "-f webm", "-f webm -seekable 0", "-f mp4 -strict -2", FRAGMENTS];
    let contained = each(&containers, &["-strict -2 -c:a libopus"]);
    assert_as_ffmpeg(&each(&[streams, contained].concat(), &["-ac 1", "-ac 2"]));
}

#[test]
fn opus_at_the_rate_of_speech_keeps_its_time_in_every_container() {
    let options = each(&["-f ogg", "-f webm", "-f mp4", FRAGMENTS], &["-strict -2 -c:a libopus -b:a 96k"]);
    for (options, file) in options.iter().zip(ffmpeg::encode_all(0.61, &options)) {
        let resampled = read_at(SampleRate::OPUS, &file).unwrap().resampled(SampleRate::SPEECH);
        assert!(likeness(&read(&file).unwrap().samples, &resampled.samples) > 20.0, "{options}");
    }
}

#[test]
fn other_formats_are_named_with_the_way_out() {
    let cases = [
        ("-f asf -c:a wmav2", "WMA"),
        ("-f asf -c:a libmp3lame", "WMA"),
        ("-f ac3", "AC-3"),
        ("-f matroska -c:a ac3", "AC-3"),
        ("-f mp4 -c:a ac3", "AC-3"),
        ("-f caf -seekable 0", "this kind of CAF"),
        ("-f caf -c:a pcm_alaw", "this kind of CAF"),
        ("-f wv", "WavPack"),
        ("-f tta", "TTA"),
        ("-f au", "Sun AU"),
        ("-f w64", "Wave64"),
        ("-f voc", "VOC"),
        ("-f avi -c:a libmp3lame", "AVI"),
        ("-f flv -c:a aac", "FLV"),
        ("-f nut -c:a libmp3lame", "NUT"),
        ("-f mpegts -c:a aac", "MPEG transport"),
        ("-f mpeg", "MPEG program"),
        ("-f wav -c:a libmp3lame", "MP3 in a WAV"),
        ("-f wav -c:a g726 -ar 8000 -ac 1", "G.726"),
        ("-f wav -c:a g722 -ar 16000 -ac 1", "G.722"),
        ("-f aiff -c:a adpcm_ima_qt", "this kind of AIFF"),
        ("-f ipod -c:a aac -ac 6", "AAC other than"),
        ("-f ogg -c:a libopus -ac 6", "multichannel Opus"),
        ("-f ogg -c:a libopus -mapping_family 255", "multichannel Opus"),
        ("-f ogg -c:a libopus -frame_duration 2.5", "Opus with frames of 2.5 ms"),
    ];
    // Debian's ffmpeg has no encoder for AMR.
    let [mut call] = ffmpeg::encode(0.1, ["-f 3gp -c:a aac"]);
    let codec = position_of(b"mp4a", &call);
    call[codec..codec + 4].copy_from_slice(b"samr");
    let amr = [(call, "AMR"), ([b"#!AMR\n".as_slice(), &[0x3c; 320]].concat(), "AMR")];

    let files = ffmpeg::encode_all(0.3, &cases.map(|(options, _)| options));
    for (file, name) in files.into_iter().zip(cases.map(|(_, name)| name)).chain(amr) {
        let message = read(&file).map(drop).expect_err(name).to_string();
        assert!(
            message.starts_with(&format!("Sayso cannot read {name}")) && message.contains("ffmpeg -i"),
            "{name}: {message}"
        );
    }
}

#[test]
fn chained_ogg_files_follow_each_other() {
    for codec in ["libopus", "libvorbis", "flac"] {
        let parts = ffmpeg::encode_all(0.61, &each(&codecs("-f ogg", codec), &["-ac 1 -ar 16000", "-ac 2 -ar 48000"]));
        let apart: Vec<f32> = parts.iter().flat_map(|part| read(part).unwrap().samples).collect();
        assert!(read(&parts.concat()).unwrap().samples == apart, "{codec}");
    }
    let mixed = ffmpeg::encode(0.1, ["-f ogg -c:a libopus", "-f ogg -c:a libvorbis"]).concat();
    assert!(matches!(read(&mixed), Err(Error::Unsupported(_))));
}

#[test]
fn joined_mp3_files_follow_each_other() {
    let [tagged, bare, other] =
        ffmpeg::encode(0.61, ["-f mp3", "-f mp3 -id3v2_version 0 -write_xing 0", "-f mp3 -ac 1 -ar 16000"]);
    assert_files_as_ffmpeg(&["without headers"], &[bare.repeat(2)]);
    // The padding between the two stays, and is about 50 ms at 48 kHz.
    for second in [&tagged, &other] {
        let (joined, alone) =
            (read(&[tagged.as_slice(), second].concat()).unwrap().samples, read(second).unwrap().samples);
        assert!(
            (9_760..12_000)
                .any(|start| likeness(&joined[start..], &alone) > 30.0 && joined.len() >= start + alone.len())
        );
    }
}

#[test]
fn the_delay_in_apples_tag_is_dropped() {
    let text = " 00000000 00000840 000001C0 0000000000007260";
    let [mut file] =
        ffmpeg::encode(0.61, [&format!("-f ipod -use_editlist 0 {AAC} -metadata title={}", "x".repeat(200))]);
    let boxed =
        |name: &str, content: &[u8]| [&(content.len() as u32 + 8).to_be_bytes(), name.as_bytes(), content].concat();
    let fields = [
        ("mean", "\0\0\0\0com.apple.iTunes"),
        ("name", "\0\0\0\0iTunSMPB"),
        ("data", &format!("\0\0\0\x01\0\0\0\0{text:152}")),
    ];
    let tag = boxed("----", &fields.map(|(name, content)| boxed(name, content.as_bytes())).concat());
    let title = position_of(b"\xa9nam", &file) - 4;
    file[title..title + 224].copy_from_slice(&tag);
    assert_files_as_ffmpeg(&["iTunSMPB"], &[file]);
}

#[test]
fn a_tag_before_any_format_is_passed_over() {
    let tag = [b"ID3\x03\0\0\0\x08\0\0".as_slice(), &[0xff; 1 << 17]].concat();
    for file in ffmpeg::encode(0.2, ["-f mp3", "-f flac", "-f wav", "-f ogg -c:a libopus", "-f adts"]) {
        assert!(read(&[tag.as_slice(), &file].concat()).unwrap() == read(&file).unwrap());
    }
}

#[test]
fn channels_that_are_each_others_inverse_are_heard() {
    for format in ["-f wav", "-f mp3", "-f ogg -c:a libopus", "-f ipod -c:a aac"] {
        let options = each(&[format], &["-af pan=stereo|c0=c0|c1=c0", "-af pan=stereo|c0=c0|c1=-0.9*c0"]);
        let [same, inverse] = ffmpeg::encode(0.61, [&options[0], &options[1]]).map(|file| read(&file).unwrap().samples);
        assert!(likeness(&inverse, &same) > 12.0, "{format}");
    }
}

#[test]
fn floats_on_the_16_bit_scale_are_refused_but_not_those_a_little_too_loud() {
    let [scaled, loud] =
        ffmpeg::encode(0.61, ["-f wav -c:a pcm_f32le -af volume=32768", "-f wav -c:a pcm_f32le -af volume=8"]);
    assert!(read(&scaled).unwrap_err().to_string().contains("16-bit scale"));
    assert!(level::peak(&read(&loud).unwrap().samples) > 1.0);
}
