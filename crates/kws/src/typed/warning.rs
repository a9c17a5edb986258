use std::fmt;

use sayso_pronounce::Phoneme;
use serde::Serialize;

use super::keywords::is_same;
use super::{HeardAs, Keywords};

/// With fewer, a word is much like a cough or a hesitation.
const FEWEST_PHONEMES: usize = 3;

/// Why a typed word may be heard badly.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Warning {
    /// They differ by one sound at most.
    Alike {
        /// The later of the two in the list.
        word: String,
        /// The earlier one.
        other: String,
    },
    /// It has fewer than three phonemes.
    TooShort {
        /// As it was typed.
        word: String,
    },
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Alike { word, other } => {
                write!(formatter, "\"{word}\" sounds like \"{other}\", and may be taken for it")
            }
            Self::TooShort { word } => write!(formatter, "\"{word}\" is very short, so other sounds may set it off"),
        }
    }
}

pub(super) fn about(keywords: &Keywords) -> Vec<Warning> {
    let (mut warnings, mut earlier) = (Vec::new(), Vec::<(&str, &[Phoneme], bool)>::new());
    for (word, heard_as) in keywords.words() {
        let (pronunciation, is_typed) = match heard_as {
            HeardAs::Phonemes(pronunciations) => (pronunciations.first(), true),
            _ => (keywords.commands.iter().find(|(command, _)| is_same(command, word)).map(|(_, said)| said), false),
        };
        let Some(sounds) = pronunciation.map(|said| said.phonemes()) else { continue };
        if is_typed && sounds.len() < FEWEST_PHONEMES {
            warnings.push(Warning::TooShort { word: word.into() });
        }
        // The model was trained to tell its own commands apart.
        let alike = earlier.iter().find(|(_, other, was_typed)| (is_typed || *was_typed) && are_alike(sounds, other));
        warnings.extend(alike.map(|&(other, ..)| Warning::Alike { word: word.into(), other: other.into() }));
        earlier.push((word, sounds, is_typed));
    }
    warnings
}

/// One sound changed, added or dropped at most.
fn are_alike(one: &[Phoneme], other: &[Phoneme]) -> bool {
    let before = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let after = one[before..].iter().rev().zip(other[before..].iter().rev()).take_while(|(a, b)| a == b).count();
    before + after + 1 >= one.len().max(other.len())
}
