//! The one reader of audio files. It tells formats by content, and streams in constant memory.

mod decoder;
mod wav;

use std::io::ErrorKind;
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use symphonia::core::errors::Error as SymphoniaError;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::well_known::{
    FORMAT_ID_FLAC, FORMAT_ID_ISOMP4, FORMAT_ID_MKV, FORMAT_ID_MP3, FORMAT_ID_OGG, FORMAT_ID_WAVE,
};
use symphonia::core::formats::{FormatReader, TrackType};
pub use symphonia::core::io::MediaSource as Source;
use symphonia::core::io::MediaSourceStream;

use crate::{Error, Resampler, SampleRate, Sound};
use decoder::Decoder;

/// Gives a file's audio as mono, at the rate that it was opened with.
pub struct Reader {
    container: Box<dyn FormatReader>,
    track: u32,
    decoder: Decoder,
    rate: SampleRate,
    /// Made at the first packet: some containers state a rate that their codec does not keep to.
    resampler: Option<Resampler>,
    ended: bool,
    decoded: Vec<f32>,
    chunk: Vec<f32>,
}

impl Reader {
    /// `source` is a `File` or a `Cursor`.
    pub fn open(source: impl Source + 'static, rate: SampleRate) -> Result<Self, Error> {
        contained(|| Self::probe(source, rate))
    }

    fn probe(source: impl Source + 'static, rate: SampleRate) -> Result<Self, Error> {
        let stream = MediaSourceStream::new(wav::mend_lengths(source)?, Default::default());
        let container = symphonia::default::get_probe()
            .probe(&Hint::new(), stream, Default::default(), Default::default())
            .map_err(|error| match error {
                SymphoniaError::Unsupported(what) if what.contains("probe") => Error::NotAudio,
                error if is_end(&error) => Error::NotAudio,
                error => error.into(),
            })?;
        let track = container.default_track(TrackType::Audio).ok_or(Error::NotAudio)?;
        let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or(Error::NotAudio)?;
        Ok(Self {
            track: track.id,
            decoder: Decoder::new(codec, rate)?,
            container,
            rate,
            resampler: None,
            ended: false,
            decoded: Vec::new(),
            chunk: Vec::new(),
        })
    }

    pub fn is_ogg_opus(&self) -> bool {
        self.container.format_info().format == FORMAT_ID_OGG && matches!(self.decoder, Decoder::Opus { .. })
    }

    /// The one that suits the content, whatever the file is called.
    pub fn extension(&self) -> &'static str {
        match self.container.format_info().format {
            FORMAT_ID_FLAC => "flac",
            FORMAT_ID_ISOMP4 => "m4a",
            FORMAT_ID_MKV => "webm",
            FORMAT_ID_MP3 => "mp3",
            FORMAT_ID_OGG => "ogg",
            FORMAT_ID_WAVE => "wav",
            _ => "aac",
        }
    }

    /// The next few milliseconds, or `None` after the last.
    pub fn next_chunk(&mut self) -> Result<Option<&[f32]>, Error> {
        contained(|| self.fill_chunk())?;
        Ok(Some(self.chunk.as_slice()).filter(|chunk| !chunk.is_empty()))
    }

    fn fill_chunk(&mut self) -> Result<(), Error> {
        self.chunk.clear();
        while self.chunk.is_empty() && !self.ended {
            match self.container.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.track => {
                    let rate = self.decoder.decode(&packet, &mut self.decoded)?;
                    if self.resampler.as_ref().is_some_and(|resampler| resampler.input_rate() != rate) {
                        self.flush();
                    }
                    let resampler = self.resampler.get_or_insert_with(|| Resampler::new(rate, self.rate));
                    resampler.push(&self.decoded, &mut self.chunk);
                }
                Ok(Some(_)) => {}
                // Recorders that cannot seek back leave the length open, so their files just stop.
                Err(error) if !is_end(&error) => return Err(error.into()),
                Ok(None) | Err(_) => {
                    self.ended = true;
                    self.flush();
                }
            }
        }
        Ok(())
    }

    /// All of the audio. Reading stops as soon as it is past `limit`.
    pub fn read_all(mut self, limit: Duration) -> Result<Sound, Error> {
        let mut sound = Sound { rate: self.rate, samples: Vec::new() };
        while let Some(chunk) = self.next_chunk()? {
            sound.samples.extend_from_slice(chunk);
            if sound.duration() > limit {
                return Err(Error::TooLong(limit));
            }
        }
        Ok(sound)
    }

    fn flush(&mut self) {
        if let Some(resampler) = self.resampler.take() {
            resampler.finish(&mut self.chunk);
        }
    }
}

/// Symphonia asserts what some damaged files make false: in Vorbis's codebooks and floors, and when it skips ahead.
fn contained<T>(reading: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    std::panic::catch_unwind(AssertUnwindSafe(reading)).unwrap_or(Err(Error::Undecodable))
}

fn is_end(error: &SymphoniaError) -> bool {
    matches!(error, SymphoniaError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof)
}

impl From<SymphoniaError> for Error {
    fn from(error: SymphoniaError) -> Self {
        match error {
            SymphoniaError::IoError(error) => Self::Io(error),
            SymphoniaError::DecodeError(cause) | SymphoniaError::LimitError(cause) => Self::Damaged(cause),
            SymphoniaError::Unsupported(what) => Self::Unsupported(what),
            _ => Self::Unsupported("several streams joined in one file"),
        }
    }
}
