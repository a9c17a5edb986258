use std::io::Cursor;
use std::time::Duration;

use sayso_audio::{Reader, SampleRate};
use sayso_campaign::Timings;

use crate::{Error, hash};

const SHORTEST: Duration = Duration::from_millis(200);

/// Bytes that are known to decode, from start to end, into a clip of a sensible length.
pub struct Upload {
    pub(crate) bytes: Vec<u8>,
    pub(crate) hash: String,
    pub(crate) duration: Duration,
}

impl Upload {
    pub async fn decode(bytes: Vec<u8>) -> Result<Self, Error> {
        let decoding = tokio::task::spawn_blocking(|| Self::decode_here(bytes));
        decoding.await.unwrap_or(Err(sayso_audio::Error::Damaged("it crashed the decoder").into()))
    }

    fn decode_here(bytes: Vec<u8>) -> Result<Self, Error> {
        // Strangers' bytes reach no other format's parser.
        if !bytes.starts_with(b"OggS") {
            return Err(Error::NotOggOpus);
        }
        let reader = Reader::open(Cursor::new(bytes.clone()), SampleRate::SPEECH)?;
        if !reader.is_ogg_opus() {
            return Err(Error::NotOggOpus);
        }
        match reader.read_all(Timings::LONGEST_CLIP)?.duration() {
            duration if duration < SHORTEST => Err(Error::TooShort),
            duration => Ok(Self { hash: hash(&bytes), bytes, duration }),
        }
    }
}
