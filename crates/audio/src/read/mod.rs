//! The one reader of audio files. It tells formats by content, and streams in constant memory.

mod container;
mod decoder;
mod downmix;
mod timeline;
mod unsupported;

use std::panic::AssertUnwindSafe;
use std::time::Duration;

pub use symphonia::core::io::MediaSource as Source;

use crate::{Damage, Error, Resampler, SampleRate, Sound};
use container::{Container, Event, Run};
use decoder::Decoder;
use timeline::Timeline;

static SILENCE: [f32; 4096] = [0.0; _];

/// Gives a file's audio as mono, at the rate that it was opened with.
///
/// ```
/// use std::fs::File;
/// use std::time::Duration;
/// use sayso_audio::{Reader, SampleRate};
///
/// let file = File::open("../../fixtures/left.wav")?;
/// let sound = Reader::open(file, SampleRate::OPUS)?.read_all(Duration::from_secs(10))?;
/// assert_eq!(sound.rate.hz(), 48_000);
/// # Ok::<(), sayso_audio::Error>(())
/// ```
pub struct Reader {
    container: Container,
    decoder: Decoder,
    timeline: Timeline,
    rate: SampleRate,
    /// Replaced when the decoder's rate changes: some containers state a rate that their codec does not keep to.
    resampler: Resampler,
    /// What waits for the resampler: this many samples of silence, and then `decoded`.
    gap: usize,
    decoded: Vec<f32>,
    chunk: Vec<f32>,
    /// How much audio came before what waits.
    elapsed: Duration,
    damage: Option<Damage>,
    stops_at_damage: bool,
    has_ended: bool,
}

impl Reader {
    /// `source` is a `File` or a `Cursor`.
    pub fn open(source: impl Source + 'static, rate: SampleRate) -> Result<Self, Error> {
        contained(|| {
            let (container, track) = Container::open(Box::new(source))?;
            let decoder = Decoder::new(&track.codec, rate)?;
            Ok(Self {
                container,
                timeline: Timeline::new(&track, decoder.delay()),
                decoder,
                rate,
                resampler: Resampler::new(rate, rate),
                gap: 0,
                decoded: Vec::new(),
                chunk: Vec::new(),
                elapsed: Duration::ZERO,
                damage: None,
                stops_at_damage: false,
                has_ended: false,
            })
        })
    }

    /// If so, no other codec will see any of the file.
    pub fn is_ogg_opus(&self) -> bool {
        self.extension() == "ogg" && self.decoder.is_opus()
    }

    /// The one that suits the content, whatever the file is called.
    pub fn extension(&self) -> &'static str {
        self.container.extension
    }

    /// The next stretch, or `None` after the last. Silence stands in for what is lost, so ask for [`Self::damage`] at the end.
    pub fn next_chunk(&mut self) -> Result<Option<&[f32]>, Error> {
        contained(|| self.fill_chunk())?;
        Ok(Some(self.chunk.as_slice()).filter(|chunk| !chunk.is_empty()))
    }

    /// The first that has been met so far.
    pub fn damage(&self) -> Option<Damage> {
        self.damage
    }

    /// All of the audio. Reading stops with an error at any damage, and as soon as it is past `limit`.
    pub fn read_all(mut self, limit: Duration) -> Result<Sound, Error> {
        self.stops_at_damage = true;
        Ok(self.read_past_damage(limit)?.0)
    }

    /// As [`Self::read_all`], but silence stands in for what is lost, so that the rest keeps its time.
    pub fn read_past_damage(mut self, limit: Duration) -> Result<(Sound, Option<Damage>), Error> {
        let mut sound = Sound { rate: self.rate, samples: Vec::new() };
        while let Some(chunk) = self.next_chunk()? {
            sound.samples.extend_from_slice(chunk);
            if sound.duration() > limit {
                return Err(Error::TooLong(limit));
            }
        }
        Ok((sound, self.damage))
    }

    fn fill_chunk(&mut self) -> Result<(), Error> {
        self.chunk.clear();
        while self.chunk.is_empty() && !self.has_ended {
            if self.gap > 0 {
                let silence = &SILENCE[..self.gap.min(SILENCE.len())];
                self.resampler.push(silence, &mut self.chunk);
                self.gap -= silence.len();
            } else if !self.decoded.is_empty() {
                self.resampler.push(&self.decoded, &mut self.chunk);
                self.decoded.clear();
            } else {
                self.take_event()?;
            }
        }
        Ok(())
    }

    fn take_event(&mut self) -> Result<(), Error> {
        match self.container.next_event()? {
            Some(Event::Audio(run)) => self.decode(&run)?,
            Some(Event::Damage) => self.note_damage()?,
            Some(Event::Track(track)) => {
                self.decoder = Decoder::new(&track.codec, self.rate)?;
                self.timeline = Timeline::new(&track, self.decoder.delay());
            }
            None => {
                if self.timeline.is_short() {
                    self.note_damage()?;
                }
                self.resample_from(self.rate);
                self.has_ended = true;
                if let Some(damage) = self.damage.filter(|_| self.elapsed.is_zero()) {
                    return Err(damage.into());
                }
            }
        }
        Ok(())
    }

    fn decode(&mut self, run: &Run) -> Result<(), Error> {
        let mut is_whole = true;
        for packet in &run.packets {
            is_whole &= self.decoder.decode(packet, &mut self.decoded)?;
        }
        let mut length = Duration::ZERO;
        if let Some(rate) = self.decoder.rate() {
            if rate != self.resampler.input_rate() {
                self.resample_from(rate);
            }
            self.gap = self.timeline.place(&mut self.decoded, rate, run, self.decoder.packet_length());
            length = rate.duration_of((self.gap + self.decoded.len()) as u64);
        }
        if self.gap > 0 {
            self.report_damage()?;
        }
        if !is_whole {
            self.note_damage()?;
        }
        self.elapsed += length;
        Ok(())
    }

    fn note_damage(&mut self) -> Result<(), Error> {
        self.timeline.lose_place();
        self.report_damage()
    }

    fn report_damage(&mut self) -> Result<(), Error> {
        let damage = *self.damage.get_or_insert(Damage { at: self.elapsed });
        if self.stops_at_damage { Err(damage.into()) } else { Ok(()) }
    }

    fn resample_from(&mut self, rate: SampleRate) {
        std::mem::replace(&mut self.resampler, Resampler::new(rate, self.rate)).finish(&mut self.chunk);
    }
}

/// Symphonia asserts what some damaged files make false: in Vorbis's codebooks and floors, and when it skips ahead.
fn contained<T>(reading: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    std::panic::catch_unwind(AssertUnwindSafe(reading)).unwrap_or(Err(Error::Undecodable))
}
