//! Names, as their users know them, the formats that Sayso cannot read.

use symphonia::core::codecs::audio::AudioCodecId;
use symphonia::core::codecs::audio::well_known::*;
use symphonia::core::errors::Error as SymphoniaError;

use crate::Error;

/// Where a file has its signature, what that is, and the format's name.
const SIGNATURES: [(usize, &[u8], &str); 21] = [
    (0, b"#!AMR", "AMR"),
    (0, b"#!SILK", "SILK"),
    (1, b"#!SILK", "SILK"),
    (1, b"dss", "DSS"),
    (1, b"ds2", "DSS"),
    (0, b"MS_VOICE", "Sony's MSV and DVF"),
    (0, b"\x30\x26\xb2\x75\x8e\x66\xcf\x11", "WMA"),
    (0, b"\x0b\x77", "AC-3"),
    (0, b"\x7f\xfe\x80\x01", "DTS"),
    (0, b"wvpk", "WavPack"),
    (0, b"MAC \x96", "Monkey's Audio"),
    (0, b"TTA1", "TTA"),
    (0, b".snd\0", "Sun AU"),
    (0, b"riff\x2e\x91", "Wave64"),
    (0, b"NIST_1A", "NIST SPHERE"),
    (0, b"Creative Voice", "VOC"),
    (0, b".RMF", "RealAudio"),
    (8, b"AVI LIST", "AVI"),
    (0, b"FLV\x01", "FLV"),
    (0, b"\0\0\x01\xba", "MPEG program streams"),
    (0, b"nut/multimedia", "NUT"),
];

/// To be asked before any search for MP3 frames, which some of these hold in pieces.
pub fn container(head: &[u8]) -> Option<Error> {
    let has = |at: usize, signature: &[u8]| head.get(at..).is_some_and(|rest| rest.starts_with(signature));
    let has_sync_bytes = |first: usize, apart: usize| (0..5).all(|packet| has(first + packet * apart, b"G"));
    if has_sync_bytes(0, 188) || has_sync_bytes(4, 192) {
        return Some(Error::Unsupported("MPEG transport streams"));
    }
    SIGNATURES.iter().find(|(at, signature, _)| has(*at, signature)).map(|(.., name)| Error::Unsupported(name))
}

pub fn codec(codec: AudioCodecId) -> Error {
    Error::Unsupported(match codec {
        // Extinct, but its sync word is common in files of other kinds.
        CODEC_ID_MP1 => return Error::NotAudio,
        CODEC_ID_AAC => "AAC other than mono or stereo AAC-LC",
        CODEC_ID_AC3 | CODEC_ID_EAC3 => "AC-3",
        CODEC_ID_DCA => "DTS",
        CODEC_ID_SPEEX => "Speex",
        CODEC_ID_TRUEHD => "TrueHD",
        CODEC_ID_TTA => "TTA",
        CODEC_ID_WAVPACK => "WavPack",
        CODEC_ID_WMA => "WMA",
        _ => "the codec of this file's audio",
    })
}

pub fn wav_format(tag: u16) -> Option<Error> {
    Some(Error::Unsupported(match tag {
        0x14 | 0x42 => "G.723 in a WAV file",
        0x20 => "Yamaha ADPCM in a WAV file",
        0x31 => "GSM in a WAV file",
        0x40 | 0x45 | 0x64 => "G.726 in a WAV file",
        0x50 | 0x55 => "MP3 in a WAV file",
        0x65 | 0x28f => "G.722 in a WAV file",
        _ => return None,
    }))
}

impl From<SymphoniaError> for Error {
    fn from(error: SymphoniaError) -> Self {
        match error {
            SymphoniaError::IoError(error) if super::container::is_end(&error) => {
                Self::Damaged("it ends in its header")
            }
            SymphoniaError::IoError(error) => Self::Io(error),
            SymphoniaError::DecodeError(cause) | SymphoniaError::LimitError(cause) => Self::Damaged(cause),
            // Its messages begin with the name of the part that gave up.
            SymphoniaError::Unsupported(what) => match what.split([':', ' ']).next() {
                Some("wav") => Self::Unsupported("this kind of WAV file"),
                Some("aiff" | "aifc") => Self::Unsupported("this kind of AIFF file"),
                Some("caf") => Self::Unsupported("this kind of CAF file"),
                Some("isomp4") => Self::Unsupported("this kind of MP4 file"),
                Some("mkv") => Self::Unsupported("this kind of Matroska file"),
                _ => Self::NotAudio,
            },
            _ => Self::Undecodable,
        }
    }
}
