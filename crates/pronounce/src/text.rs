//! Cuts typed text into words and numbers.

use crate::{Error, MAX_CHARACTERS, latin, numbers};

/// The ways to read one word or number, the likeliest first. Each is ASCII words with spaces between.
pub type Readings = Vec<String>;

pub fn read(text: &str) -> Result<Vec<Readings>, Error> {
    let text = text.trim();
    if text.chars().nth(MAX_CHARACTERS).is_some() {
        return Err(Error::TooManyCharacters);
    }
    let mut parts = Vec::new();
    for mut rest in latin::to_ascii(text)?.split(' ') {
        if rest.strip_prefix('-').is_some_and(numbers::is_next) {
            parts.push(vec!["minus".into()]);
        }
        if rest.strip_prefix('.').is_some_and(numbers::is_next) {
            parts.push(vec!["point".into(), "zero point".into()]);
            parts.push(vec![numbers::take_fraction(&mut rest)]);
        }
        while let Some(start) = rest.find(|c: char| c.is_ascii_alphanumeric()) {
            rest = &rest[start..];
            parts.push(if numbers::is_next(rest) {
                numbers::take(&mut rest)
            } else {
                vec![take_word(&mut rest).into()]
            });
        }
    }
    Ok(parts)
}

/// Letters, with the hyphens and apostrophes that stand between them.
fn take_word<'a>(text: &mut &'a str) -> &'a str {
    let is_letter = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_alphabetic);
    let joins = |at: usize| matches!(text.as_bytes()[at], b'-' | b'\'') && is_letter(at + 1);
    let end = (0..text.len()).find(|&at| !is_letter(at) && !joins(at)).unwrap_or(text.len());
    let word;
    (word, *text) = text.split_at(end);
    word
}

/// Where a word is two: at a hyphen, or at the capital in "JarvisBot", "ChatGPT" and "USBPort".
pub fn split_compound(word: &str) -> Option<(&str, &str)> {
    let starts_word = |&at: &usize| match word.as_bytes().split_at(at) {
        ([.., b'M', b'c'], _) => false,
        ([.., b'A'..=b'Z', b'A'..=b'Z'], [b'A'..=b'Z', b'a'..=b'z', b'a'..=b'z', ..]) => true,
        // Typed with Caps Lock on: "hELLO".
        ([_], [_, b'A'..=b'Z', b'A'..=b'Z', ..]) => false,
        (before, after) => matches!((before, after), ([.., b'a'..=b'z'], [b'A'..=b'Z', ..])),
    };
    word.split_once('-').or_else(|| (1..word.len()).find(starts_word).map(|at| word.split_at(at)))
}

/// The word before the s of "Sheila's" or "TVs".
pub fn before_s(word: &str) -> Option<&str> {
    match word.as_bytes() {
        [_, .., b'\'', b's' | b'S'] => Some(&word[..word.len() - 2]),
        [.., b'A'..=b'Z', b'A'..=b'Z', b's'] => Some(&word[..word.len() - 1]),
        _ => None,
    }
}

/// Whether a word in lower case can only be initials: "mp", "hdmi".
pub fn is_unsayable(word: &str) -> bool {
    let consonants = word.bytes().take_while(|letter| !b"aeiouy".contains(letter)).count();
    let starts_oddly = consonants >= 3 && !matches!(word.as_bytes(), [b's', ..] | [_, b'h', ..]);
    consonants == word.len() || (starts_oddly && word.len() <= 5)
}
