//! Ogg (RFC 3533) with Opus, Vorbis or FLAC in it: also chained, and beside video.

use std::collections::HashSet;
use std::io;

use symphonia::core::checksum::Crc32;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_FLAC, CODEC_ID_OPUS, CODEC_ID_SPEEX, CODEC_ID_VORBIS};
use symphonia::core::codecs::audio::{AudioCodecId, AudioCodecParameters};
use symphonia::core::io::{Monitor, ReadBytes, SeekBuffered};

use super::{Demuxer, Event, Events, Run, Stream, Time, Track, big_endian, packet, skip_past, unless_ended};
use crate::read::unsupported;
use crate::{Error, SampleRate};

const MARKER: [u8; 4] = *b"OggS";
const LARGEST_PAGE: usize = 27 + 255 + 255 * 255;

pub struct Ogg {
    stream: Stream,
    /// Of the streams that began together, of which `audio` is one.
    serials: HashSet<u32>,
    are_streams_beginning: bool,
    audio: Option<Audio>,
    /// That of the chain's first part.
    codec: Option<AudioCodecId>,
}

impl Ogg {
    pub fn new(mut stream: Stream) -> Self {
        stream.ensure_seekback_buffer(LARGEST_PAGE);
        Self { stream, serials: HashSet::new(), are_streams_beginning: false, audio: None, codec: None }
    }

    fn take(&mut self, page: &Page, events: &mut Events) -> Result<(), Error> {
        if page.is_first {
            if !self.are_streams_beginning {
                (self.serials, self.audio) = Default::default();
            }
            self.serials.insert(page.serial);
            if self.audio.is_none() {
                self.audio = Audio::begin(page)?;
            }
        }
        self.are_streams_beginning = page.is_first;
        match &mut self.audio {
            None if !page.is_first => return Err(Error::NotAudio),
            Some(audio) if *self.codec.get_or_insert(audio.codec) != audio.codec => {
                return Err(Error::Unsupported("Ogg files of different codecs that were joined"));
            }
            Some(audio) if audio.serial == page.serial && !page.is_first => audio.take(page, events),
            _ if !self.serials.contains(&page.serial) => events.push_back(Event::Damage),
            _ => {}
        }
        Ok(())
    }
}

impl Demuxer for Ogg {
    fn read(&mut self, events: &mut Events) -> Result<bool, Error> {
        let last_end = self.stream.pos();
        if !skip_past(u32::from_be_bytes(MARKER), &mut self.stream)? {
            // Recorders often mark no page as the last, and taggers add bytes after the last.
            if self.stream.pos() > last_end && !self.audio.as_ref().is_some_and(|audio| audio.has_ended) {
                events.push_back(Event::Damage);
            }
            return Ok(false);
        }
        let start = self.stream.pos();
        if let Some(page) = unless_ended(Page::read(&mut self.stream))?.flatten() {
            self.take(&page, events)?;
        } else {
            // Its length cannot be trusted either.
            self.stream.seek_buffered(start);
            events.push_back(Event::Damage);
        }
        Ok(true)
    }
}

struct Page {
    is_continued: bool,
    is_first: bool,
    is_last: bool,
    /// The count of samples up to the end of its last whole packet.
    granule: i64,
    serial: u32,
    number: u32,
    segments: Box<[u8]>,
    body: Box<[u8]>,
}

impl Page {
    /// From after the marker. `None` if the checksum is wrong.
    fn read(stream: &mut Stream) -> io::Result<Option<Self>> {
        let [version, flags] = stream.read_double_bytes()?;
        let (granule, serial, number) = (stream.read_i64()?, stream.read_u32()?, stream.read_u32()?);
        let (checksum, count) = (stream.read_u32()?, stream.read_byte()?);
        let segments = stream.read_boxed_slice_exact(count.into())?;
        let body = stream.read_boxed_slice_exact(segments.iter().map(|&length| usize::from(length)).sum())?;

        let mut sum = Crc32::new(0);
        let header: [&[u8]; _] =
            [&MARKER, &[version, flags], &granule.to_le_bytes(), &serial.to_le_bytes(), &number.to_le_bytes()];
        for bytes in header.into_iter().chain([&[0, 0, 0, 0, count][..], &segments, &body]) {
            sum.process_buf_bytes(bytes);
        }
        let [is_continued, is_first, is_last] = [1, 2, 4].map(|flag| flags & flag != 0);
        let page = Self { is_continued, is_first, is_last, granule, serial, number, segments, body };
        Ok((sum.crc() == checksum).then_some(page))
    }
}

/// Joins one stream's pages into packets.
struct Audio {
    codec: AudioCodecId,
    rate: SampleRate,
    /// What the decoder needs, until that is complete and handed over.
    header: Option<Vec<u8>>,
    serial: u32,
    last_page: u32,
    /// The packet that the next page goes on with. `None` if its start is lost.
    unfinished: Option<Vec<u8>>,
    has_ended: bool,
}

impl Audio {
    /// `None` for a stream that is not audio.
    fn begin(page: &Page) -> Result<Option<Self>, Error> {
        let body = &*page.body;
        let (codec, hz, header) = if body.starts_with(b"OpusHead") {
            (CODEC_ID_OPUS, SampleRate::OPUS.hz(), body)
        } else if let (true, Some(hz)) = (body.starts_with(b"\x01vorbis"), body.get(12..16)) {
            (CODEC_ID_VORBIS, (big_endian(hz) as u32).swap_bytes(), body)
        } else if let (true, Some(info)) = (body.starts_with(b"\x7fFLAC"), body.get(17..51)) {
            (CODEC_ID_FLAC, big_endian(&info[10..13]) as u32 >> 4, info)
        } else if body.starts_with(b"Speex") {
            return Err(unsupported::codec(CODEC_ID_SPEEX));
        } else {
            return Ok(None);
        };
        Ok(Some(Self {
            codec,
            rate: hz.try_into()?,
            header: Some(header.into()),
            serial: page.serial,
            last_page: page.number,
            unfinished: None,
            has_ended: false,
        }))
    }

    fn take(&mut self, page: &Page, events: &mut Events) {
        if page.number != self.last_page.wrapping_add(1) {
            self.unfinished = None;
            events.push_back(Event::Damage);
        }
        (self.last_page, self.has_ended) = (page.number, page.is_last);
        let mut packets = Vec::new();
        for data in self.packets_ending_in(page) {
            if !self.is_header(&data) {
                packets.push(packet(data));
            } else if let Some(track) = self.track_after(&data) {
                events.push_back(Event::Track(track));
            }
        }
        if !packets.is_empty() && self.header.is_none() {
            let end = u64::try_from(page.granule).ok().map(|granule| self.rate.duration_of(granule));
            let time = end.map(if page.is_last { Time::EndsUnpadded } else { Time::Ends });
            events.push_back(Event::Audio(Run { packets, time, ..Run::default() }));
        }
    }

    fn packets_ending_in(&mut self, page: &Page) -> Vec<Vec<u8>> {
        if !page.is_continued {
            self.unfinished = Some(Vec::new());
        }
        let (mut packets, mut body) = (Vec::new(), &*page.body);
        for &length in &page.segments {
            let segment;
            (segment, body) = body.split_at(length.into());
            if let Some(packet) = &mut self.unfinished {
                packet.extend_from_slice(segment);
            }
            if length < u8::MAX {
                packets.extend(self.unfinished.replace(Vec::new()).filter(|packet| !packet.is_empty()));
            }
        }
        packets
    }

    fn is_header(&self, packet: &[u8]) -> bool {
        match self.codec {
            CODEC_ID_OPUS => packet.starts_with(b"OpusTags"),
            CODEC_ID_VORBIS => packet[0] & 1 == 1,
            _ => packet[0] != 0xff,
        }
    }

    /// Each codec has its tags after the first page. Vorbis then has its codebooks too.
    fn track_after(&mut self, packet: &[u8]) -> Option<Track> {
        if self.codec == CODEC_ID_VORBIS {
            self.header.as_mut().filter(|_| packet.starts_with(b"\x05vorbis"))?.extend_from_slice(packet);
        }
        let mut codec = AudioCodecParameters::new();
        codec.for_codec(self.codec).with_extra_data(self.header.take()?.into());
        Some(Track { codec, delay: None, length: None })
    }
}
