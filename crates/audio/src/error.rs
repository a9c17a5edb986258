use std::time::Duration;

use crate::pcm::WrongScale;

const CONVERT: &str = "convert it first, as with `ffmpeg -i FILE out.wav`";

/// Why audio cannot be used. Each message can be shown as it is, after the file's name.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Nothing in the file is known to be audio.
    #[error(
        "not audio in a format that Sayso reads (WAV, AIFF, CAF, FLAC, MP3, M4A, Ogg or WebM); if it plays, {CONVERT}"
    )]
    NotAudio,
    /// Audio in the format that is named.
    #[error("Sayso cannot read {0}; {CONVERT}")]
    Unsupported(&'static str),
    /// The headers are broken, so that nothing can be read.
    #[error("the audio is damaged: {0}")]
    Damaged(&'static str),
    /// Some of the audio is lost, and all of it was asked for.
    #[error(transparent)]
    Incomplete(#[from] Damage),
    /// A decoder panicked.
    #[error("the audio is damaged, in a way that its decoder does not expect")]
    Undecodable,
    /// The samples are floats on the 16-bit scale.
    #[error(transparent)]
    Scale(#[from] WrongScale),
    /// A sample rate, in hertz, that no recorder has.
    #[error("a sample rate of {0} Hz is outside the supported 4,000 to 384,000 Hz")]
    Rate(u32),
    /// The audio goes on past this limit.
    #[error("the audio is longer than the limit of {} seconds", .0.as_secs_f32())]
    TooLong(Duration),
    /// The source itself failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// A file has a hole, has a packet that does not decode, or ends early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the audio is damaged at {:.1} s", at.as_secs_f32())]
pub struct Damage {
    /// Where in the audio that first happens.
    pub at: Duration,
}
