//! Matroska and WebM (RFC 9559). Symphonia reads the header, and the clusters are walked here.

use std::io;
use std::time::Duration;

use symphonia::core::formats::FormatReader;
use symphonia::core::io::{BufReader, FiniteStream, ReadBytes, SeekBuffered};
use symphonia::core::units::TimeBase;
use symphonia::default::formats::MkvReader;

use super::{Demuxer, Event, Events, Run, Source, Stream, Time, Track};
use super::{audio_track, big_endian, joined, packet, position_of, skip_past, time_of, unless_ended};
use crate::Error;

pub const SIGNATURE: &[u8] = b"\x1a\x45\xdf\xa3";

const SEGMENT: u32 = 0x1853_8067;
const CLUSTER: u32 = 0x1f43_b675;
const TIMESTAMP: u32 = 0xe7;
const SIMPLE_BLOCK: u32 = 0xa3;
const BLOCK_GROUP: u32 = 0xa0;
const BLOCK: u32 = 0xa1;
const DISCARD_PADDING: u32 = 0x75a2;
/// Void, CRC-32, Position, PrevSize and SilentTracks; then SeekHead, Info, Tracks, Cues, Attachments, Chapters and Tags.
const WITHOUT_AUDIO: [u32; 12] = [
    0xec, 0xbf, 0xa7, 0xab, 0x5854, 0x114d9b74, 0x1549a966, 0x1654ae6b, 0x1c53bb6b, 0x1941a469, 0x1043a770, 0x1254c367,
];
const LONGEST_ID_AND_SIZE: usize = 12;
const LARGEST_BLOCK: u64 = 1 << 24;

pub struct Matroska {
    stream: Stream,
    track: u64,
    tracks: Vec<u64>,
    time_base: Option<TimeBase>,
    /// A recorder that cannot seek back leaves both ends unknown.
    segment_end: Option<u64>,
    cluster_end: Option<u64>,
    cluster_time: i64,
}

impl Matroska {
    pub fn open(head: Vec<u8>, source: Box<dyn Source>, events: &mut Events) -> Result<Self, Error> {
        let segment_end = position_of(&SEGMENT.to_be_bytes(), &head).and_then(|at| {
            let mut rest = BufReader::new(&head[at + 4..]);
            Some(size(&mut rest).ok()?? + at as u64 + 4 + rest.pos())
        });
        let header = Box::new(MkvReader::try_new(joined(head, source), Default::default())?);
        let (track, codec) = audio_track(&*header)?;
        events.push_back(Event::Track(Track { codec, delay: None, length: None }));
        let mut matroska = Self {
            track: track.id.into(),
            tracks: header.tracks().iter().map(|track| track.id.into()).collect(),
            time_base: track.time_base,
            stream: header.into_inner(),
            segment_end,
            cluster_end: None,
            cluster_time: 0,
        };
        // Symphonia has just entered the first cluster, unless that is damaged.
        let entered = matroska.stream.pos();
        matroska.stream.seek_buffered_rev(LONGEST_ID_AND_SIZE);
        if !matroska.find_cluster()? || matroska.stream.pos() > entered {
            events.push_back(Event::Damage);
        }
        Ok(matroska)
    }

    /// Only a cluster can be told from other bytes, and its blocks' times count from its own.
    fn find_cluster(&mut self) -> io::Result<bool> {
        let is_found = skip_past(CLUSTER, &mut self.stream)?;
        if is_found {
            self.stream.seek_buffered_rev(4);
        }
        Ok(is_found)
    }

    /// An element that makes no sense gives the same error as one that is cut off.
    fn read_element(&mut self, events: &mut Events) -> io::Result<()> {
        let cluster_end = self.cluster_end.filter(|&end| self.stream.pos() < end);
        let (id, size) = (id(&mut self.stream)?, size(&mut self.stream)?);
        let end = size.map(|size| self.stream.pos() + size);
        if id == CLUSTER {
            self.cluster_end = end;
            return Ok(());
        }
        let size = size.filter(|_| cluster_end.is_none() || end <= cluster_end).ok_or_else(nonsense)?;
        if WITHOUT_AUDIO.contains(&id) {
            return self.stream.ignore_bytes(size);
        } else if ![TIMESTAMP, SIMPLE_BLOCK, BLOCK_GROUP].contains(&id) || size > LARGEST_BLOCK {
            return Err(nonsense());
        }
        let content = self.stream.read_boxed_slice_exact(size as usize)?;
        match id {
            TIMESTAMP => self.cluster_time = big_endian(&content) as i64,
            SIMPLE_BLOCK => events.extend(self.block(&content)?.map(Event::Audio)),
            _ => events.extend(self.block_group(&content)?.map(Event::Audio)),
        }
        Ok(())
    }

    fn block_group(&self, content: &[u8]) -> io::Result<Option<Run>> {
        let (mut group, mut run, mut padding) = (BufReader::new(content), None, Duration::ZERO);
        while group.pos() < content.len() as u64 {
            let (id, size) = (id(&mut group)?, size(&mut group)?.ok_or_else(nonsense)?);
            match (id, group.read_buf_bytes_ref(size.min(LARGEST_BLOCK) as usize)?) {
                (BLOCK, block) => run = self.block(block)?,
                (DISCARD_PADDING, nanoseconds @ [..0x80, ..]) => {
                    padding = Duration::from_nanos(big_endian(nanoseconds))
                }
                _ => {}
            }
        }
        Ok(run.map(|run| Run { padding, ..run }))
    }

    /// `None` if it is another track's.
    fn block(&self, content: &[u8]) -> io::Result<Option<Run>> {
        let mut block = BufReader::new(content);
        let (track, _) = variable_integer(&mut block)?;
        if track != self.track {
            return if self.tracks.contains(&track) { Ok(None) } else { Err(nonsense()) };
        }
        let ticks = self.cluster_time.saturating_add(block.read_be_i16()?.into());
        let time = time_of(ticks.into(), self.time_base).map(Time::Starts);
        let packets = frames(&mut block)?.into_iter().filter(|frame| !frame.is_empty()).map(packet).collect();
        Ok(Some(Run { packets, time, ..Run::default() }))
    }
}

impl Demuxer for Matroska {
    fn read(&mut self, events: &mut Events) -> Result<bool, Error> {
        let start = self.stream.pos();
        if unless_ended(self.read_element(events))?.is_some() {
            return Ok(true);
        }
        let has_more = self.find_cluster()?;
        let end = self.segment_end.unwrap_or(self.stream.pos().max(self.cluster_end.unwrap_or(0)));
        if has_more || start < end {
            events.push_back(Event::Damage);
        }
        Ok(has_more)
    }
}

/// What follows a block's time: its flags, and one frame, or several that are laced.
fn frames<'a>(block: &mut BufReader<'a>) -> io::Result<Vec<&'a [u8]>> {
    const XIPH: u8 = 1;
    const FIXED: u8 = 2;
    let lacing = block.read_byte()? >> 1 & 3;
    let all_but_the_last = if lacing == 0 { 0 } else { usize::from(block.read_byte()?) };
    let mut lengths: Vec<usize> = Vec::new();
    while lengths.len() < all_but_the_last {
        lengths.push(match (lacing, lengths.last()) {
            (XIPH, _) => {
                let mut length = 0;
                loop {
                    let part = block.read_byte()?;
                    length += usize::from(part);
                    if part < u8::MAX {
                        break length;
                    }
                }
            }
            (FIXED, _) => block.bytes_available() as usize / (all_but_the_last + 1),
            (_, None) => variable_integer(block)?.0.min(LARGEST_BLOCK) as usize,
            (_, Some(&last)) => {
                let (change, greatest) = variable_integer(block)?;
                (last as u64 + change).wrapping_sub(greatest / 2).min(LARGEST_BLOCK) as usize
            }
        });
    }
    let mut frames =
        lengths.into_iter().map(|length| block.read_buf_bytes_ref(length)).collect::<io::Result<Vec<_>>>()?;
    frames.push(block.read_buf_bytes_available_ref());
    Ok(frames)
}

/// An id is known with the bit that marks its width.
fn id(bytes: &mut impl ReadBytes) -> io::Result<u32> {
    let (value, greatest) = variable_integer(bytes)?;
    (value | (greatest + 1)).try_into().map_err(|_| nonsense())
}

/// `None` if it is left unknown.
fn size(bytes: &mut impl ReadBytes) -> io::Result<Option<u64>> {
    let (value, greatest) = variable_integer(bytes)?;
    Ok(Some(value).filter(|&value| value != greatest))
}

/// Its value, and the greatest one of its width.
fn variable_integer(bytes: &mut impl ReadBytes) -> io::Result<(u64, u64)> {
    let mut buffer = [bytes.read_byte()?; 8];
    let width = buffer[0].leading_zeros() as usize + 1;
    bytes.read_buf_exact(buffer.get_mut(1..width).ok_or_else(nonsense)?)?;
    let greatest = (1 << (7 * width)) - 1;
    Ok((big_endian(&buffer[..width]) & greatest, greatest))
}

fn nonsense() -> io::Error {
    io::ErrorKind::UnexpectedEof.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// mkvmerge laces audio, but ffmpeg cannot.
    #[test]
    fn each_kind_of_lacing_gives_its_frames() {
        let cases: [(&[u8], [usize; 3]); 3] = [
            (&[2, 2, 255, 45, 255, 0], [300, 255, 7]),
            (&[4, 2], [9; 3]),
            (&[6, 2, 0x43, 0x20, 0x5e, 0xd3], [800, 500, 1]),
        ];
        for (header, lengths) in cases {
            let expected: Vec<_> = (0..).zip(lengths).map(|(byte, length)| vec![byte; length]).collect();
            let block = [header, &expected.concat()].concat();
            assert_eq!(frames(&mut BufReader::new(&block)).unwrap(), expected);
        }
    }
}
