//! The listed words: the common ones that the network gets wrong or that have variants, and all the very short ones.

use crate::{Phoneme, file};

pub struct Lexicon {
    words: Vec<Vec<u8>>,
    /// As the file codes them.
    pronunciations: Vec<Vec<u8>>,
}

impl Lexicon {
    pub fn new(words: Vec<Vec<u8>>, pronunciations: Vec<Vec<u8>>) -> Option<Self> {
        let is_known = |&byte: &u8| matches!(byte, b'|' | b'~') || file::phoneme(byte).is_some();
        let is_whole = words.len() == pronunciations.len() && pronunciations.iter().flatten().all(is_known);
        (is_whole && words.is_sorted()).then_some(Self { words, pronunciations })
    }

    /// None for a word that is not listed. Weak forms, such as "k'n" for "can", are only heard before another word.
    pub fn variants(&self, word: &str, with_weak: bool) -> Vec<Vec<Phoneme>> {
        let Ok(at) = self.words.binary_search_by(|listed| listed[..].cmp(word.as_bytes())) else { return Vec::new() };
        let variants = self.pronunciations[at].split(|&byte| byte == b'|');
        let wanted = variants.filter_map(|coded| match coded {
            [weak @ .., b'~'] => with_weak.then_some(weak),
            strong => Some(strong),
        });
        wanted.filter_map(file::phonemes).collect()
    }
}
