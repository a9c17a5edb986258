use std::time::Duration;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("not audio in a format that Sayso reads (WAV, FLAC, MP3, M4A, Ogg or WebM)")]
    NotAudio,
    #[error("this kind of audio is not supported: {0}")]
    Unsupported(&'static str),
    #[error("the audio is damaged: {0}")]
    Damaged(&'static str),
    #[error("the audio is damaged, in a way that its decoder does not expect")]
    Undecodable,
    #[error("a sample rate of {0} Hz is outside the supported 4,000 to 384,000 Hz")]
    Rate(u32),
    #[error("the audio is longer than the limit of {} seconds", .0.as_secs_f32())]
    TooLong(Duration),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
