//! What Unicode's tables say of characters, for text that people type in any script.

use icu_properties::props::{
    BinaryProperty, DefaultIgnorableCodePoint, EmojiComponent, EnumeratedProperty, GeneralCategory, JoinControl,
    Script, VariationSelector,
};

/// Without direction marks, soft hyphens and the like. Joiners and selectors stay: they change how letters look.
pub fn without_invisibles(text: &str) -> String {
    let shapes_letters = |c| {
        JoinControl::for_char(c)
            || VariationSelector::for_char(c)
            || EmojiComponent::for_char(c)
            || Script::for_char(c) == Script::Mongolian
    };
    text.chars().filter(|&c| !DefaultIgnorableCodePoint::for_char(c) || shapes_letters(c)).collect()
}

/// A digit of any script as one of `0` to `9`, and any other character as it is.
pub fn ascii_digit(c: char) -> char {
    // Unicode keeps each script's ten digits together, and in order.
    let is_digit = |&c: &char| GeneralCategory::for_char(c) == GeneralCategory::DecimalNumber;
    match ('\0'..=c).rev().take_while(is_digit).count() {
        0 => c,
        place => char::from(b'0' + ((place - 1) % 10) as u8),
    }
}

/// Whether its first letter is a Latin one. `None` if it has no letter.
pub fn is_latin(text: &str) -> Option<bool> {
    text.chars().find(|c| c.is_alphabetic()).map(|letter| Script::for_char(letter) == Script::Latin)
}
