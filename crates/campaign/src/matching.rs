//! Which typed answers count as a word.

use std::collections::{BTreeSet, HashMap};

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use icu_properties::props::{
    BinaryProperty, CanonicalCombiningClass, Dash, DefaultIgnorableCodePoint, EnumeratedProperty, GeneralCategory,
    GeneralCategoryGroup, JoiningType,
};

use crate::{Word, ascii_digit};

/// Raise it with any change here: stored answers are then matched again.
pub const MATCHING_VERSION: u32 = 2;

/// The languages in which `I` is the capital of `ı`, by Unicode's rules of casing.
const TURKIC: [&str; 4] = ["tr", "az", "tur", "aze"];

/// The form in which answers are compared: without case, spacing, punctuation, or the differences between keyboards.
///
/// Accents stay (`sí` is not `si`), and so do the signs within a number (`1.5` is not `15`). Every apostrophe
/// becomes `'` and stays too, since some languages have it as a letter.
pub fn match_key(text: &str, language: &str) -> String {
    // NFKC would turn the first into a space with an accent on it.
    let shown: String = text.replace('´', "'").chars().filter(|&c| !is_unspoken(c)).collect();
    let lower = fold_case(&ComposingNormalizerBorrowed::new_nfkc().normalize(&shown), language);
    let signs: Vec<char> =
        DecomposingNormalizerBorrowed::new_nfd().normalize_iter(lower.chars()).map(usual_variant).collect();
    let kept = (0..signs.len()).filter_map(|place| match signs[place] {
        sign if sign.is_whitespace() => None,
        sign if is_punctuation(sign) && sign != '\'' => sign_in_number(&signs[..place], sign, &signs[place + 1..]),
        sign => Some(sign),
    });
    ComposingNormalizerBorrowed::new_nfc().normalize_iter(kept).collect()
}

/// Each word's label, with each key that counts as that word.
pub fn accepted_keys<'a>(words: &'a [Word], language: &str) -> BTreeSet<(&'a str, String)> {
    let key = |text: &String| match_key(text, language);
    let mut accepted = BTreeSet::new();
    let mut claims = HashMap::<String, BTreeSet<&str>>::new();
    for Word { label, prompt, spellings, .. } in words {
        accepted.extend(spellings.iter().chain([prompt]).map(|spelling| (label.as_str(), key(spelling))));
        for form in [prompt, label, &prompt.replace(is_vowel_point, "")] {
            claims.entry(key(form)).or_default().insert(label);
        }
    }
    // A label, or a prompt without its vowel points, may be another word: as `si` for "sí" would be.
    let undisputed = claims.into_iter().filter(|(_, labels)| labels.len() == 1);
    accepted.extend(undisputed.filter_map(|(key, mut labels)| Some((labels.pop_first()?, key))));
    accepted.retain(|(_, key)| key.contains(|sign| sign != '\''));
    accepted
}

fn fold_case(text: &str, language: &str) -> String {
    let language = language.split('-').next().unwrap_or_default().to_ascii_lowercase();
    let is_turkic = TURKIC.contains(&language.as_str()) || text.contains(['ı', 'İ']);
    let fold = |c: char| match c {
        'ı' => "ı".into(),
        'I' if is_turkic => "ı".into(),
        // By way of capitals, so that ß meets ss and ς meets σ.
        _ => c.to_lowercase().flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect::<String>(),
    };
    text.chars().map(fold).collect::<String>().replace("i\u{307}", "i")
}

/// Keyboards give these for one and the same letter. No property of Unicode's relates them.
fn usual_variant(c: char) -> char {
    match c {
        '`' | '‘' | '’' | '′' | 'ʹ' | 'ʻ'..='ʿ' | 'ꞌ' | '׳' => '\'',
        // Persian yeh and kaf, as Arabic has them.
        '\u{6cc}' => '\u{64a}',
        '\u{6a9}' => '\u{643}',
        // Romanian's comma below, as a cedilla.
        '\u{326}' => '\u{327}',
        _ => ascii_digit(c),
    }
}

/// What a punctuation mark stands for if it is part of a number.
fn sign_in_number(before: &[char], sign: char, after: &[char]) -> Option<char> {
    let digits_after = after.iter().take_while(|c| c.is_ascii_digit()).count();
    let follows_a_digit = before.last().is_some_and(char::is_ascii_digit);
    let is_first = !before.iter().any(|c| c.is_alphanumeric()) && before.last() != Some(&sign);
    match sign {
        _ if digits_after == 0 || !(follows_a_digit || is_first) => None,
        // Between thousands.
        '.' | ',' | '٬' if follows_a_digit && digits_after == 3 => None,
        '.' | ',' | '٫' => Some('.'),
        '⁄' => Some('/'),
        _ if Dash::for_char(sign) => Some('-'),
        _ => follows_a_digit.then_some(sign),
    }
}

/// Invisible, or a stroke that only stretches a word, as Arabic's tatweel does.
fn is_unspoken(c: char) -> bool {
    DefaultIgnorableCodePoint::for_char(c) || JoiningType::for_char(c) == JoiningType::JoinCausing
}

/// ASCII's symbols too: they stand in for marks that a keyboard lacks, as `|` does for the danda.
fn is_punctuation(c: char) -> bool {
    GeneralCategoryGroup::Punctuation.contains(GeneralCategory::for_char(c))
        || Dash::for_char(c)
        || c.is_ascii_punctuation()
        || c == '⁄'
}

/// Of Hebrew and Arabic, where a prompt may have them and no one types them.
fn is_vowel_point(c: char) -> bool {
    (CanonicalCombiningClass::CCC10..=CanonicalCombiningClass::CCC35).contains(&CanonicalCombiningClass::for_char(c))
}
