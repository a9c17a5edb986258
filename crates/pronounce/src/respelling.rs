//! Phonemes as plain English syllables.

use crate::Phoneme::{self, *};

pub fn respell(mut word: &[Phoneme]) -> String {
    let mut text = String::new();
    while !word.is_empty() {
        let (syllable, rest) = word.split_at(first_syllable(word));
        for (at, &phoneme) in syllable.iter().enumerate() {
            text += letters(phoneme, at == 0, syllable.get(at + 1).copied());
        }
        if !rest.is_empty() {
            text.push('-');
        }
        word = rest;
    }
    text.to_ascii_lowercase()
}

/// Its length. The next syllable takes all the consonants that it can start with, but leaves one to a short vowel.
fn first_syllable(word: &[Phoneme]) -> usize {
    let mut vowels = (0..word.len()).filter(|&at| word[at].is_vowel());
    let (Some(vowel), Some(next)) = (vowels.next(), vowels.next()) else { return word.len() };
    let kept = usize::from(matches!(word[vowel], AE | EH | IH | UH));
    (vowel + 1 + kept..next).find(|&at| is_onset(&word[at..next])).unwrap_or(next)
}

fn is_onset(consonants: &[Phoneme]) -> bool {
    match consonants {
        [only] => *only != NG,
        [S, P | T | K | M | N | L | W] | [S, P | T | K, R] | [S, P, L] | [S, K, W] => true,
        [P | B | K | G | F, L | R | Y] | [T | D | TH | SH, R] | [T | K | G, W] | [M | V | HH, Y] => true,
        _ => false,
    }
}

fn letters(phoneme: Phoneme, starts_syllable: bool, next: Option<Phoneme>) -> &'static str {
    match (phoneme, next) {
        (AA, None) => "ah",
        (AA, Some(R)) | (AE, _) => "a",
        (AA, _) | (AO, Some(R)) => "o",
        (AH, None) => "uh",
        (AH, _) => "u",
        (AO, _) => "aw",
        (AW, _) => "ow",
        (AY, _) if starts_syllable => "eye",
        (AY, _) => "y",
        (EH, Some(R)) => "ai",
        (EH, Some(_)) => "e",
        (EY, _) => "ay",
        (IH, Some(R)) | (IY, _) => "ee",
        (IH, Some(_)) => "i",
        (OW, _) => "oh",
        (UH, _) => "uu",
        (UW, _) => "oo",
        (DH, _) => "th",
        (HH, _) => "h",
        (JH, _) => "j",
        (NG, Some(K)) => "n",
        _ => phoneme.name(),
    }
}
