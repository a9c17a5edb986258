use std::{fmt, str::FromStr};

use crate::{Error, MAX_PHONEMES, Phoneme, ipa, respelling};

/// One way to say a word or a phrase: from 1 to [`MAX_PHONEMES`] phonemes.
///
/// It is shown as ARPAbet, with `|` between words. It parses from that in any case, with or without stress digits, and
/// from IPA. IPA that is all ASCII needs its slashes or brackets.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pronunciation {
    phonemes: Vec<Phoneme>,
    word_ends: Vec<usize>,
}

impl Pronunciation {
    pub(crate) fn of_words(words: &[Vec<Phoneme>]) -> Result<Self, Error> {
        let (mut phonemes, mut word_ends) = (Vec::new(), Vec::new());
        for word in words.iter().filter(|word| !word.is_empty()) {
            phonemes.extend(word);
            word_ends.push(phonemes.len());
        }
        match phonemes.len() {
            0 => Err(Error::Empty),
            1..=MAX_PHONEMES => Ok(Self { phonemes, word_ends }),
            _ => Err(Error::TooManyPhonemes),
        }
    }

    /// The phonemes of all its words, in order.
    pub fn phonemes(&self) -> &[Phoneme] {
        &self.phonemes
    }

    /// For readers who know no phonetic alphabet: "nekst", "start ty-mer".
    pub fn respelling(&self) -> String {
        self.words().map(respelling::respell).collect::<Vec<_>>().join(" ")
    }

    fn words(&self) -> impl Iterator<Item = &[Phoneme]> {
        let starts = [&0].into_iter().chain(&self.word_ends);
        starts.zip(&self.word_ends).map(|(&start, &end)| &self.phonemes[start..end])
    }
}

impl fmt::Display for Pronunciation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let names = |word: &[Phoneme]| word.iter().map(|phoneme| phoneme.name()).collect::<Vec<_>>().join(" ");
        formatter.pad(&self.words().map(names).collect::<Vec<_>>().join(" | "))
    }
}

impl FromStr for Pronunciation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let bare = text.trim_matches(['/', '[', ']', '\\']);
        let may_be_ipa = !bare.is_ascii() || (bare != text && !bare.contains(|c: char| c.is_ascii_uppercase()));
        let words = match bare.split('|').map(arpabet).collect() {
            Err(_) if may_be_ipa => bare.split_whitespace().map(ipa::parse).collect(),
            words => words,
        };
        words.and_then(|words: Vec<_>| Self::of_words(&words))
    }
}

fn arpabet(word: &str) -> Result<Vec<Phoneme>, Error> {
    let symbols = word.split(|c: char| c.is_whitespace() || matches!(c, ',' | '-' | '.'));
    let phoneme = |symbol: &str| {
        let name = symbol.strip_suffix(['0', '1', '2']).unwrap_or(symbol);
        let found = Phoneme::ALL.into_iter().find(|phoneme| phoneme.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::UnknownSymbol(symbol.into()))
    };
    symbols.filter(|symbol| !symbol.is_empty()).map(phoneme).collect()
}
