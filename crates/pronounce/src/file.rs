//! The format of `pronunciations.bin`. Numbers are little-endian.
//!
//! It starts with `SAYSOPRN`, a `u32` version, and the `u32` Adler-32 of the rest. The rest is sections, each after its
//! `u32` length:
//!
//! 1. The credit and licence of the dictionary, as text.
//! 2. The listed words, sorted, as lines.
//! 3. Their pronunciations, as lines. `|` parts a word's variants, and `~` ends a weak one.
//! 4. What each of the network's outputs says, as lines.
//! 5. The embedding, and then each layer's weights (a row for an input) and biases: an `f32` step, and `i8` multiples.
//!
//! A line starts with a byte under 32, which is how many bytes it shares with the line before. A phoneme is the byte
//! `A` plus its index.

use crate::{Error, Phoneme, lexicon::Lexicon, network::Network};

const VERSION: u32 = 1;

pub fn read(bytes: &[u8]) -> Result<(Lexicon, Network), Error> {
    let mut rest = bytes.strip_prefix(b"SAYSOPRN").ok_or(Error::NotPronunciations)?;
    match take_u32(&mut rest).ok_or(Error::Damaged)? {
        VERSION => read_body(rest).ok_or(Error::Damaged),
        other => Err(Error::Version(other)),
    }
}

fn read_body(mut rest: &[u8]) -> Option<(Lexicon, Network)> {
    if take_u32(&mut rest)? != adler2::adler32_slice(rest) {
        return None;
    }
    let mut sections = Vec::new();
    while !rest.is_empty() {
        let length = take_u32(&mut rest)? as usize;
        sections.push(rest.split_off(..length)?);
    }
    let [_notice, words, pronunciations, sounds, matrices @ ..] = &sections[..] else { return None };
    let lexicon = Lexicon::new(lines(words)?, lines(pronunciations)?)?;
    let sounds = lines(sounds)?.iter().map(|line| phonemes(line)).collect::<Option<_>>()?;
    let network = Network::new(sounds, matrices.iter().map(|section| matrix(section)).collect::<Option<_>>()?)?;
    Some((lexicon, network))
}

pub fn phonemes(coded: &[u8]) -> Option<Vec<Phoneme>> {
    coded.iter().map(|&byte| phoneme(byte)).collect()
}

pub fn phoneme(byte: u8) -> Option<Phoneme> {
    Phoneme::ALL.get(usize::from(byte.checked_sub(b'A')?)).copied()
}

fn take_u32(bytes: &mut &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?))
}

fn lines(section: &[u8]) -> Option<Vec<Vec<u8>>> {
    let mut lines: Vec<Vec<u8>> = Vec::new();
    for coded in section.chunk_by(|_, &next| next >= 32) {
        let last = lines.last().map_or(&[][..], Vec::as_slice);
        lines.push([last.get(..usize::from(coded[0]))?, &coded[1..]].concat());
    }
    Some(lines)
}

fn matrix(mut section: &[u8]) -> Option<Vec<f32>> {
    let step = f32::from_bits(take_u32(&mut section)?);
    (0.0..=1.0).contains(&step).then(|| section.iter().map(|&level| f32::from(level as i8) * step).collect())
}
