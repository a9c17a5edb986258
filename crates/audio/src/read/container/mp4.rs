//! What Symphonia leaves out of an MP4 file's header: which part of the track is the recording.

use std::io::{self, Read, Seek, SeekFrom};
use std::time::Duration;

use symphonia::core::codecs::audio::well_known::*;
use symphonia::core::formats;

use super::{Track, big_endian, position_of, time_of};
use crate::Error;

const LARGEST_MOVIE: u64 = 1 << 26;

pub struct Movie {
    /// The content of the `moov` box.
    index: Vec<u8>,
    pub is_cut_short: bool,
}

impl Movie {
    pub fn read(source: &mut (impl Read + Seek)) -> Result<Self, Error> {
        let end = source.seek(SeekFrom::End(0))?;
        let (mut start, mut index, mut is_cut_short) = (0, None, false);
        while start < end {
            source.seek(SeekFrom::Start(start))?;
            let Some((name, header, length)) = box_header(&read_up_to(source, 16)?) else { break };
            if &name == b"moov" {
                source.seek(SeekFrom::Start(start + header as u64))?;
                index = Some(read_up_to(source, (length - header as u64).min(LARGEST_MOVIE))?);
            }
            start = start.saturating_add(length);
            is_cut_short |= &name == b"mdat" && start > end && length != u64::MAX;
        }
        let index = index.ok_or(Error::Damaged("its index is missing, as when a recording is not finished"))?;
        Self { index, is_cut_short }.unless_amr()
    }

    /// Phones record calls so. Symphonia does not know it for audio.
    fn unless_amr(self) -> Result<Self, Error> {
        if self.codecs().any(|entry| matches!(entry.get(12..16), Some(b"samr" | b"sawb"))) {
            return Err(Error::Unsupported("AMR"));
        }
        Ok(self)
    }

    /// Sets where the recording starts in the track, and gives where it ends.
    pub fn apply(&self, found: &formats::Track, track: &mut Track) -> Result<Option<Duration>, Error> {
        if let Some(header) = track.codec.extra_data.as_deref_mut().filter(|_| track.codec.codec == CODEC_ID_OPUS) {
            // `dOps` has the fields of Ogg's header, but big-endian.
            for field in [10..12, 12..16, 16..18] {
                header.get_mut(field).unwrap_or_default().reverse();
            }
        }
        if self.is_big_endian() {
            track.codec.codec = match track.codec.codec {
                CODEC_ID_PCM_S24LE => CODEC_ID_PCM_S24BE,
                CODEC_ID_PCM_S32LE => CODEC_ID_PCM_S32BE,
                CODEC_ID_PCM_F32LE => CODEC_ID_PCM_F32BE,
                CODEC_ID_PCM_F64LE => CODEC_ID_PCM_F64BE,
                other => other,
            };
        }
        let (start, length) = match self.edits(found.id).unwrap_or_default()[..] {
            [] => (0, Duration::ZERO),
            [edit] => edit,
            _ => return Err(Error::Unsupported("an MP4 file that lists several cuts")),
        };
        let start = Some(start).filter(|&start| start > 0).or_else(|| self.itunes_delay());
        track.delay = start.and_then(|start| time_of(start.into(), found.time_base));
        let end = (!length.is_zero()).then_some(track.delay.unwrap_or_default() + length);
        // The last packet is often stated to last until the video's end, and a missing one is an error anyway.
        track.length = None;
        Ok(end)
    }

    /// QuickTime's wide samples are, unless their `enda` box says otherwise. Symphonia takes them all for little-endian.
    fn is_big_endian(&self) -> bool {
        let is_wide = |entry: &[u8]| matches!(entry.get(12..16), Some(b"in24" | b"in32" | b"fl32" | b"fl64"));
        self.codecs().any(|entry| is_wide(entry) && position_of(b"enda\0\x01", entry).is_none())
    }

    fn codecs(&self) -> impl Iterator<Item = &[u8]> {
        self.tracks().filter_map(|track| find(track, &[b"mdia", b"minf", b"stbl", b"stsd"]))
    }

    fn tracks(&self) -> impl Iterator<Item = &[u8]> {
        boxes(&self.index).filter(|(name, _)| name == b"trak").map(|(_, track)| track)
    }

    /// Of each part that is played: its start in the track's ticks, and its length if that is known.
    fn edits(&self, id: u32) -> Option<Vec<(i64, Duration)>> {
        let track = self.tracks().find(|track| find(track, &[b"tkhd"]).and_then(after_dates) == Some(id.into()))?;
        let ticks_per_second = after_dates(find(&self.index, &[b"mvhd"])?)?;
        let list = find(track, &[b"edts", b"elst"])?;
        let width = width_of_times(list)?;
        // An edit that starts at -1 is a pause before the track.
        let edits = list.get(8..)?.chunks_exact(2 * width + 4).filter(|edit| edit[width] < 0x80);
        let edit = |edit: &[u8]| {
            let nanoseconds = big_endian(&edit[..width]).checked_mul(1_000_000_000)?.checked_div(ticks_per_second)?;
            Some((big_endian(&edit[width..2 * width]) as i64, Duration::from_nanos(nanoseconds)))
        };
        edits.map(edit).collect()
    }

    /// Apple's encoders state their delay in a tag, as the second of its numbers.
    fn itunes_delay(&self) -> Option<i64> {
        let tags = find(&self.index, &[b"udta"])?;
        let text = find(&tags[position_of(b"iTunSMPB", tags)? + 8..], &[b"data"])?.get(8..)?;
        u16::from_str_radix(str::from_utf8(text).ok()?.split_whitespace().nth(1)?, 16).ok().map(i64::from)
    }
}

/// The number that follows the two dates: a movie's ticks per second, or a track's id.
fn after_dates(header: &[u8]) -> Option<u64> {
    Some(big_endian(header.get(4 + 2 * width_of_times(header)?..)?.get(..4)?))
}

fn width_of_times(content: &[u8]) -> Option<usize> {
    content.first().map(|&version| if version == 1 { 8 } else { 4 })
}

fn find<'a>(content: &'a [u8], path: &[&[u8; 4]]) -> Option<&'a [u8]> {
    path.iter().try_fold(content, |content, &wanted| Some(boxes(content).find(|(name, _)| name == wanted)?.1))
}

fn boxes(mut bytes: &[u8]) -> impl Iterator<Item = ([u8; 4], &[u8])> {
    std::iter::from_fn(move || {
        let (name, header, length) = box_header(bytes)?;
        let whole = bytes.split_off(..length.min(bytes.len() as u64) as usize)?;
        Some((name, &whole[header..]))
    })
}

/// A box's name, the length of its header, and its length with that.
fn box_header(bytes: &[u8]) -> Option<([u8; 4], usize, u64)> {
    let name = *bytes.get(4..)?.first_chunk()?;
    let (header, length) = match big_endian(&bytes[..4]) {
        0 => (8, u64::MAX),
        1 => (16, big_endian(bytes.get(8..16)?)),
        length => (8, length),
    };
    (length >= header as u64).then_some((name, header, length))
}

fn read_up_to(source: &mut impl Read, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(length).read_to_end(&mut bytes).map(|_| bytes)
}
