//! The formats whose packets Symphonia gives: WAV, AIFF, CAF, FLAC, MP3, raw AAC and MP4.

use std::collections::VecDeque;
use std::time::Duration;

use symphonia::core::codecs::audio::well_known::{CODEC_ID_ALAC, CODEC_ID_PCM_ALAW, CODEC_ID_PCM_MULAW};
use symphonia::core::errors::Error as SymphoniaError;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::well_known::*;
use symphonia::core::formats::{FormatId, FormatReader};
use symphonia::core::packet::Packet;
use symphonia::core::units::{TimeBase, Timestamp};

use super::mp4::Movie;
use super::{
    Demuxer, Event, Events, Run, Source, Stream, Time, Track, audio_track, is_end, joined, position_of, time_of, wav,
};
use crate::Error;

/// In packets. An MP3's padding has at most 4,095 samples.
const LONGEST_PADDING: usize = 9;
/// More errors in a row than this, and the reader is going nowhere.
const MOST_ERRORS: usize = 1000;

pub struct Plain {
    reader: Box<dyn FormatReader>,
    format: FormatId,
    track: u32,
    time_base: Option<TimeBase>,
    /// What starts after this was edited out.
    end: Option<Duration>,
    /// Held back while they may be padding; `None` where packets are lost.
    ahead: VecDeque<Option<Packet>>,
    is_joined: bool,
    next_start: Timestamp,
    errors: usize,
}

impl Plain {
    pub fn open(head: Vec<u8>, mut source: Box<dyn Source>, events: &mut Events) -> Result<Self, Error> {
        let is_mp4 = head.get(4..8) == Some(b"ftyp");
        let (is_caf, mut movie) = (head.starts_with(b"caff"), None);
        let stream = if source.is_seekable() && (is_mp4 || is_aiff_with_late_header(&head) || is_caf) {
            movie = is_mp4.then(|| Movie::read(&mut source)).transpose()?;
            source.rewind()?;
            match movie.as_ref().is_some_and(|movie: &Movie| movie.is_cut_short) {
                true => joined(Vec::new(), source),
                false => Stream::new(source, Default::default()),
            }
        } else if let Some(header) = wav::Header::find(&head) {
            header.mended(head, source)?
        } else {
            joined(head, source)
        };
        let probe = symphonia::default::get_probe();
        let reader = match probe.probe(&Hint::new(), stream, Default::default(), Default::default()) {
            // Above all one that was written to a pipe, and so does not state its length.
            Err(_) if is_caf => return Err(Error::Unsupported("this kind of CAF file")),
            reader => reader?,
        };
        let format = reader.format_info().format;
        let (found, codec) = audio_track(&*reader)?;
        let time_of = |ticks: u64| time_of(i64::try_from(ticks).ok()?.into(), found.time_base);
        let mut track = Track { codec, delay: None, length: found.duration.and_then(|ticks| time_of(ticks.get())) };
        if format == FORMAT_ID_CAF {
            track.delay = found.delay.and_then(|ticks| time_of(ticks.into()));
            match track.codec.codec {
                // ffmpeg counts the last packet as a whole one.
                CODEC_ID_ALAC => track.length = None,
                CODEC_ID_PCM_ALAW | CODEC_ID_PCM_MULAW => return Err(Error::Unsupported("this kind of CAF file")),
                _ => {}
            }
        }
        let end = movie.map(|movie| movie.apply(found, &mut track)).transpose()?.flatten();
        events.push_back(Event::Track(track));
        Ok(Self {
            track: found.id,
            time_base: found.time_base,
            reader,
            format,
            end,
            ahead: VecDeque::new(),
            is_joined: false,
            next_start: Timestamp::ZERO,
            errors: 0,
        })
    }

    pub fn extension(&self) -> &'static str {
        match self.format {
            FORMAT_ID_ADTS => "aac",
            FORMAT_ID_AIFF => "aiff",
            FORMAT_ID_CAF => "caf",
            FORMAT_ID_FLAC => "flac",
            FORMAT_ID_ISOMP4 => "m4a",
            FORMAT_ID_MP2 => "mp2",
            FORMAT_ID_MP3 => "mp3",
            _ => "wav",
        }
    }

    /// Gives `false` at the end of the file.
    fn read_ahead(&mut self) -> Result<bool, Error> {
        match self.reader.next_packet() {
            Ok(Some(packet)) if packet.track_id != self.track => {}
            Ok(Some(packet)) if self.end.is_some() && self.start_of(&packet) >= self.end => return Ok(false),
            Ok(Some(packet)) => {
                // Symphonia drops a FLAC frame with a wrong checksum, and says nothing.
                if self.format == FORMAT_ID_FLAC && packet.pts != self.next_start {
                    self.ahead.push_back(None);
                }
                (self.next_start, self.errors) = (packet.pts.saturating_add(packet.dur), 0);
                self.ahead.push_back(Some(packet));
            }
            Ok(None) => return Ok(false),
            Err(SymphoniaError::IoError(error)) if is_end(&error) => {
                // In the other formats, a file whose length was left open ends this way too.
                if matches!(self.format, FORMAT_ID_ADTS | FORMAT_ID_ISOMP4) {
                    self.ahead.push_back(None);
                }
                return Ok(false);
            }
            Err(SymphoniaError::IoError(error)) => return Err(error.into()),
            Err(_) => {
                self.ahead.push_back(None);
                self.errors += 1;
            }
        }
        Ok(self.errors < MOST_ERRORS)
    }

    /// The other formats only count their packets.
    fn start_of(&self, packet: &Packet) -> Option<Duration> {
        time_of(packet.pts, self.time_base).filter(|_| matches!(self.format, FORMAT_ID_FLAC | FORMAT_ID_ISOMP4))
    }

    fn event(&self, packet: Option<Packet>) -> Event {
        let Some(packet) = packet else { return Event::Damage };
        Event::Audio(Run { time: self.start_of(&packet).map(Time::Starts), packets: vec![packet], ..Run::default() })
    }
}

/// Any other is read from its start alone, so that it may be cut off.
fn is_aiff_with_late_header(head: &[u8]) -> bool {
    head.starts_with(b"FORM") && position_of(b"COMM", &head[..position_of(b"SSND", head).unwrap_or(0)]).is_none()
}

impl Demuxer for Plain {
    fn read(&mut self, events: &mut Events) -> Result<bool, Error> {
        let has_more = self.read_ahead()?;
        // Symphonia marks as padding all that follows an MP3's stated end, also where another file was joined on.
        let is_padding = |packet: &Packet| packet.trim_end.get() > 0;
        self.is_joined |= self.ahead.len() > LONGEST_PADDING;
        if self.is_joined {
            self.ahead.iter_mut().flatten().for_each(|packet| packet.trim_end = Default::default());
        }
        while let Some(packet) = self.ahead.pop_front_if(|packet| !has_more || !packet.as_ref().is_some_and(is_padding))
        {
            events.push_back(self.event(packet));
        }
        Ok(has_more)
    }
}
