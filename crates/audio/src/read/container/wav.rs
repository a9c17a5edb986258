//! Gives Symphonia the true length of a WAV file's audio. A recorder that crashed, or wrote to a pipe,
//! leaves a placeholder in the header, and RF64 keeps the length in a chunk of its own.

use std::io::Read;

use super::{Source, Stream, joined};
use crate::Error;
use crate::read::unsupported;

const UNKNOWN: u32 = u32::MAX;
/// Programs that do not know the length yet write zero, or about the most that 31 or 32 bits hold.
const LEAST_PLACEHOLDER: u32 = 0x7fff_0000;

pub struct Header {
    format: u16,
    /// Where the audio starts.
    start: usize,
    length: Option<u64>,
    /// It may also be the true length of a very long file.
    is_placeholder: bool,
}

impl Header {
    pub fn find(head: &[u8]) -> Option<Self> {
        if !matches!(head.first_chunk()?, b"RIFF" | b"RF64" | b"BW64") || head.get(8..12)? != b"WAVE" {
            return None;
        }
        let (mut start, mut format, mut long_length) = (12, 0, None);
        loop {
            let (name, rest) = head.get(start..)?.split_first_chunk()?;
            let (length, content) = rest.split_first_chunk()?;
            let length = u32::from_le_bytes(*length);
            start += 8;
            match name {
                b"fmt " => format = u16::from_le_bytes(*content.first_chunk()?),
                b"ds64" => long_length = Some(u64::from_le_bytes(*content.get(8..)?.first_chunk()?)),
                b"data" => {
                    let is_placeholder = long_length.is_none() && length >= LEAST_PLACEHOLDER;
                    let length = long_length.or(Some(length).filter(|&length| length != UNKNOWN).map(u64::from));
                    return Some(Self { format, start, length: length.filter(|&length| length > 0), is_placeholder });
                }
                _ => {}
            }
            start = start.checked_add(length.checked_next_multiple_of(2)? as usize)?;
        }
    }

    pub fn mended(&self, mut head: Vec<u8>, rest: Box<dyn Source>) -> Result<Stream, Error> {
        if let Some(error) = unsupported::wav_format(self.format) {
            return Err(error);
        }
        let present = rest.byte_len().filter(|_| rest.is_seekable()).map(|file| file.saturating_sub(self.start as u64));
        let length = self.length.filter(|&length| !self.is_placeholder || Some(length) <= present).or(present);
        head[..4].copy_from_slice(b"RIFF");
        head[4..8].copy_from_slice(&UNKNOWN.to_le_bytes());
        let stated = length.and_then(|length| length.try_into().ok()).unwrap_or(UNKNOWN);
        head[self.start - 4..self.start].copy_from_slice(&stated.to_le_bytes());
        let unread = length.map_or(u64::MAX, |length| length.saturating_sub((head.len() - self.start) as u64));
        Ok(joined(head, rest.take(unread)))
    }
}
