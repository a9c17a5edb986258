use std::io::{self, Cursor, Read};

use symphonia::core::io::ReadOnlySource;

use super::Source;

/// Room for the tags that editors put before the audio.
const LONGEST_HEADER: u64 = 1 << 16;
const UNKNOWN_LENGTH: [u8; 4] = [0xff; 4];

/// A recorder that crashed, or wrote to a pipe, leaves wrong lengths in its WAV header. Symphonia
/// then gives no audio or refuses the file, but reads to the end if the lengths say "unknown".
pub fn mend_lengths(mut source: impl Source + 'static) -> io::Result<Box<dyn Source>> {
    let mut head = Vec::new();
    source.by_ref().take(LONGEST_HEADER).read_to_end(&mut head)?;
    let Some((field, length)) = data_length(&head) else {
        source.rewind()?;
        return Ok(Box::new(source));
    };
    head[4..8].copy_from_slice(&UNKNOWN_LENGTH);
    if length == 0 {
        head[field..field + 4].copy_from_slice(&UNKNOWN_LENGTH);
    }
    Ok(Box::new(ReadOnlySource::new(Cursor::new(head).chain(source))))
}

/// Where a WAV file states the length of its audio, and what it says.
fn data_length(head: &[u8]) -> Option<(usize, u32)> {
    if !head.starts_with(b"RIFF") || head.get(8..12)? != b"WAVE" {
        return None;
    }
    let mut chunk = 12;
    loop {
        let (name, length) = head.get(chunk..)?.split_first_chunk::<4>()?;
        let length = u32::from_le_bytes(*length.first_chunk()?);
        if name == b"data" {
            return Some((chunk + 4, length));
        }
        chunk = (chunk + 8).checked_add(length.checked_next_multiple_of(2)? as usize)?;
    }
}
