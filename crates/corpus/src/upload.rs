//! Layers 2 and 3 of the paper's quality control, and the measurements that layers 1 and 4 go by.

use std::io::Cursor;
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use sayso_audio::{Reader, SampleRate, Sound, level, loudest, pcm, speech, wav};
use sayso_campaign::Timings;
use tokio::sync::Semaphore;

use crate::key::Key;
use crate::{Corpus, Error, hash};

/// A page never sends less.
const SHORTEST_TAKE: Duration = Duration::from_millis(200);
/// Opus's highest bit rate is 510 kbit/s, so whatever is over this is not sound.
const MOST_BYTES_A_MILLISECOND: u128 = 64;
const BYTES_FOR_HEADERS: u128 = 8 << 10;
const SECOND: usize = SampleRate::SPEECH.samples_in(Duration::from_secs(1));

/// More decoders than cores would only hold more memory.
static CORES: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(std::thread::available_parallelism().map_or(1, usize::from) + 1));

/// Bytes that are known to decode from start to end.
pub struct Upload {
    pub(crate) bytes: Arc<[u8]>,
    pub(crate) hash: String,
    pub(crate) extension: &'static str,
    pub(crate) duration: Duration,
    pub(crate) speech: Duration,
    /// The mean |x| of the loudest second.
    pub(crate) level: f32,
    /// A hash of that second's samples: the same in any container, and for our own export of it.
    pub(crate) fingerprint: String,
    /// As a dataset holds it: a WAV file of the campaign's clip length.
    pub(crate) cut: Option<Vec<u8>>,
}

impl Upload {
    /// What a volunteer's page sends.
    pub async fn take(bytes: Arc<[u8]>) -> Result<Self, Error> {
        // Strangers' bytes reach no other format's parser.
        if !bytes.starts_with(b"OggS") || bytes.get(28..36) != Some(b"OpusHead") {
            return Err(Error::NotOggOpus);
        }
        on_a_core(move || {
            let reader = open(&bytes)?;
            if !reader.is_ogg_opus() {
                return Err(Error::NotOggOpus);
            }
            let take = Self::measure(reader, bytes, SHORTEST_TAKE..=Timings::LONGEST_TAKE, None)?;
            let largest = BYTES_FOR_HEADERS + MOST_BYTES_A_MILLISECOND * take.duration.as_millis();
            if take.bytes.len() as u128 > largest { Err(Error::Padded(largest)) } else { Ok(take) }
        })
        .await
    }

    /// In any format that Sayso reads. With a clip length, it is also cut to that.
    pub(crate) async fn file(
        bytes: Arc<[u8]>,
        lengths: RangeInclusive<Duration>,
        clip: Option<Duration>,
    ) -> Result<Self, Error> {
        on_a_core(move || Self::measure(open(&bytes)?, bytes, lengths, clip)).await
    }

    pub(crate) fn key(&self, speaker: Option<&str>) -> Key {
        Key { speaker: speaker.map(Into::into), hash: self.hash.clone(), extension: self.extension.into() }
    }

    fn measure(
        reader: Reader,
        bytes: Arc<[u8]>,
        lengths: RangeInclusive<Duration>,
        clip: Option<Duration>,
    ) -> Result<Self, Error> {
        let (shortest, longest) = lengths.into_inner();
        let extension = reader.extension();
        let sound = as_pcm(reader.read_all(longest)?);
        if sound.duration() < shortest {
            return Err(Error::TooShort(shortest.as_secs_f32()));
        }
        let second = &sound.samples[loudest(&sound.samples, SECOND)];
        let unpadded = &second[..second.iter().rposition(|&sample| sample != 0.0).map_or(0, |last| last + 1)];
        Ok(Self {
            hash: hash(&bytes),
            bytes,
            extension,
            duration: sound.duration(),
            speech: speech::length(&sound),
            level: level::mean(second),
            cut: clip.map(|length| cut(&sound.samples, length)),
            fingerprint: hash(unpadded.iter().flat_map(|&x| pcm::encode(x).to_le_bytes()).collect::<Vec<_>>()),
        })
    }
}

impl Corpus {
    /// What reviewers hear and datasets hold. `None` if the clip has just been withdrawn or redone.
    pub(crate) async fn cut(&self, key: &Key, length: Duration) -> Result<Option<Vec<u8>>, Error> {
        if let Some(kept) =
            self.storage.cuts.get(key, wav::encode(&[]).len() + 2 * SampleRate::SPEECH.samples_in(length)).await
        {
            return Ok(Some(kept));
        }
        let Some(upload) = self.audio(key).await? else { return Ok(None) };
        Ok(Some(cut(&samples_of(upload).await?, length)))
    }
}

/// The loudest stretch of exactly that length, as a WAV file.
fn cut(samples: &[f32], length: Duration) -> Vec<u8> {
    let length = SampleRate::SPEECH.samples_in(length);
    let mut clip = samples[loudest(samples, length)].to_vec();
    clip.resize(length, 0.0);
    wav::encode(&clip)
}

/// Of a file that is stored, and so is used even if it has a hole.
pub(crate) async fn samples_of(upload: Vec<u8>) -> Result<Vec<f32>, Error> {
    on_a_core(|| Ok(as_pcm(open(&upload.into())?.read_past_damage(Duration::MAX)?.0).samples)).await
}

fn open(bytes: &Arc<[u8]>) -> Result<Reader, Error> {
    Ok(Reader::open(Cursor::new(bytes.clone()), SampleRate::SPEECH)?)
}

fn as_pcm(mut sound: Sound) -> Sound {
    sound.samples.iter_mut().for_each(|sample| *sample = pcm::rounded(*sample));
    sound
}

async fn on_a_core<T: Send + 'static>(work: impl FnOnce() -> Result<T, Error> + Send + 'static) -> Result<T, Error> {
    let core = CORES.acquire().await;
    let working = tokio::task::spawn_blocking(move || {
        let _core = core;
        work()
    });
    working.await?
}
