//! Takes a file apart into packets, with their times and the places where some are lost.
//!
//! Symphonia's readers of Ogg and Matroska hide holes or stop at them, so those two formats are walked here.

mod matroska;
mod mp4;
mod ogg;
mod plain;
mod wav;

use std::collections::VecDeque;
use std::io::{self, Cursor, ErrorKind, Read};
use std::time::Duration;

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::formats::{self, FormatReader, TrackType};
use symphonia::core::io::{MediaSourceStream, ReadBytes, ReadOnlySource};
use symphonia::core::packet::Packet;
use symphonia::core::units::{TimeBase, Timestamp};

use super::{Source, unsupported};
use crate::Error;

/// Room for the tags that editors put before a WAV file's audio.
const HEAD: u64 = 1 << 16;

type Stream = MediaSourceStream<'static>;
type Events = VecDeque<Event>;

pub enum Event {
    /// Comes first, and again for each further part of a chained file.
    Track(Track),
    Audio(Run),
    Damage,
}

pub struct Track {
    pub codec: AudioCodecParameters,
    /// How much to drop from the start, where that is not the codec's to say.
    pub delay: Option<Duration>,
    /// With that delay. Only where the header can be believed.
    pub length: Option<Duration>,
}

/// Packets that share one stated time.
#[derive(Default)]
pub struct Run {
    pub packets: Vec<Packet>,
    pub time: Option<Time>,
    /// How much to drop from the end.
    pub padding: Duration,
}

#[derive(Clone, Copy)]
pub enum Time {
    Starts(Duration),
    Ends(Duration),
    /// Whatever goes on past this is padding.
    EndsUnpadded(Duration),
}

trait Demuxer: Send + Sync {
    /// Reads on a little, and gives `false` at the end of the file.
    fn read(&mut self, events: &mut Events) -> Result<bool, Error>;
}

pub struct Container {
    pub extension: &'static str,
    demuxer: Box<dyn Demuxer>,
    events: Events,
    has_more: bool,
}

impl Container {
    pub fn open(mut source: Box<dyn Source>) -> Result<(Self, Track), Error> {
        let head = head_after_tags(&mut source)?;
        if let Some(error) = unsupported::container(&head) {
            return Err(error);
        }
        let mut events = Events::new();
        let (extension, demuxer): (_, Box<dyn Demuxer>) = if head.starts_with(b"OggS") {
            ("ogg", Box::new(ogg::Ogg::new(joined(head, source))))
        } else if head.starts_with(matroska::SIGNATURE) {
            ("webm", Box::new(matroska::Matroska::open(head, source, &mut events)?))
        } else {
            let plain = plain::Plain::open(head, source, &mut events)?;
            (plain.extension(), Box::new(plain))
        };
        let mut container = Self { extension, demuxer, events, has_more: true };
        match container.next_event()? {
            Some(Event::Track(track)) => Ok((container, track)),
            _ => Err(Error::Damaged("its header is incomplete")),
        }
    }

    pub fn next_event(&mut self) -> Result<Option<Event>, Error> {
        while self.events.is_empty() && self.has_more {
            self.has_more = self.demuxer.read(&mut self.events)?;
        }
        Ok(self.events.pop_front())
    }
}

/// The first bytes after any ID3 tags, which programs put before files of every format.
fn head_after_tags(source: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::with_capacity(HEAD as usize);
    loop {
        source.by_ref().take(HEAD - head.len() as u64).read_to_end(&mut head)?;
        let Some([b'I', b'D', b'3', 2..=4, _, flags, size @ ..]) = head.first_chunk::<10>() else { return Ok(head) };
        let header_and_footer = if flags & 0x10 == 0 { 10 } else { 20 };
        let length = header_and_footer + size.iter().fold(0, |size, byte| size << 7 | usize::from(byte & 0x7f));
        let rest = length - head.drain(..length.min(head.len())).len();
        io::copy(&mut source.by_ref().take(rest as u64), &mut io::sink())?;
    }
}

/// Symphonia cannot seek in this, so it neither guesses a length nor looks for an index that was cut off.
fn joined(head: Vec<u8>, rest: impl Read + Send + Sync + 'static) -> Stream {
    Stream::new(Box::new(ReadOnlySource::new(Cursor::new(head).chain(rest))), Default::default())
}

fn audio_track(reader: &dyn FormatReader) -> Result<(&formats::Track, AudioCodecParameters), Error> {
    let track = reader.default_track(TrackType::Audio);
    let found = track.and_then(|track| Some((track, track.codec_params.as_ref()?.audio()?.clone())));
    found.ok_or(Error::NotAudio)
}

/// Gives `false` if the file ends first.
fn skip_past(marker: u32, stream: &mut Stream) -> io::Result<bool> {
    let mut last = 0;
    while last != marker {
        let Some(byte) = unless_ended(stream.read_byte())? else { return Ok(false) };
        last = last << 8 | u32::from(byte);
    }
    Ok(true)
}

fn unless_ended<T>(read: io::Result<T>) -> io::Result<Option<T>> {
    match read {
        Err(error) if is_end(&error) => Ok(None),
        read => read.map(Some),
    }
}

pub fn is_end(error: &io::Error) -> bool {
    error.kind() == ErrorKind::UnexpectedEof
}

/// A time before the start counts as the start.
fn time_of(ticks: Timestamp, base: Option<TimeBase>) -> Option<Duration> {
    Some(Duration::from_nanos(base?.calc_time(ticks)?.as_nanos().max(0).try_into().ok()?))
}

fn big_endian(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn position_of(needle: &[u8], bytes: &[u8]) -> Option<usize> {
    bytes.windows(needle.len()).position(|window| window == needle)
}

fn packet(data: impl Into<Box<[u8]>>) -> Packet {
    Packet::new(0, Timestamp::ZERO, Default::default(), data)
}
