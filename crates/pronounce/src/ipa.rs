//! IPA as British and American dictionaries print it.

use crate::{
    Error,
    Phoneme::{self, *},
};

const SYLLABIC: char = '\u{329}';

/// A symbol stands before any that it starts with.
#[rustfmt::skip]
const SYMBOLS: &[(&str, &[Phoneme])] = &[
    ("ɪər", &[IH, R]), ("eər", &[EH, R]), ("ɛər", &[EH, R]), ("ʊər", &[UH, R]), ("eə", &[EH, R]), ("ɛə", &[EH, R]),
    ("aɪ", &[AY]), ("ʌɪ", &[AY]), ("aʊ", &[AW]), ("eɪ", &[EY]), ("oʊ", &[OW]), ("əʊ", &[OW]), ("ɔɪ", &[OY]),
    ("ər", &[ER]), ("ɜr", &[ER]), ("ɜ", &[ER]), ("ɚ", &[ER]), ("ɝ", &[ER]), ("tʃ", &[CH]), ("dʒ", &[JH]),
    ("ɑ", &[AA]), ("ɒ", &[AA]), ("æ", &[AE]), ("a", &[AE]), ("ʌ", &[AH]), ("ə", &[AH]), ("ɐ", &[AH]), ("ᵊ", &[AH]),
    ("ɔ", &[AO]), ("ɛ", &[EH]), ("e", &[EH]), ("ɪ", &[IH]), ("ɨ", &[IH]), ("ᵻ", &[IH]), ("i", &[IY]), ("o", &[OW]),
    ("ʊ", &[UH]), ("u", &[UW]), ("ʉ", &[UW]), ("b", &[B]), ("ʧ", &[CH]), ("d", &[D]), ("ð", &[DH]), ("f", &[F]),
    ("ɡ", &[G]), ("g", &[G]), ("h", &[HH]), ("ʤ", &[JH]), ("k", &[K]), ("x", &[K]), ("l", &[L]), ("ɫ", &[L]),
    ("m", &[M]), ("n", &[N]), ("ŋ", &[NG]), ("p", &[P]), ("r", &[R]), ("s", &[S]), ("ʃ", &[SH]), ("t", &[T]),
    ("ɾ", &[T]), ("ʔ", &[T]), ("θ", &[TH]), ("v", &[V]), ("w", &[W]), ("ʍ", &[W]), ("j", &[Y]), ("z", &[Z]),
    ("ʒ", &[ZH]),
    // Stress and syllable marks say nothing, but part the t and ʃ of "nutshell".
    ("ˈ", &[]), ("ˌ", &[]), ("'", &[]), (".", &[]), ("·", &[]), ("-", &[]), ("‿", &[]),
];

pub fn parse(word: &str) -> Result<Vec<Phoneme>, Error> {
    let mut broad = String::new();
    for symbol in word.chars() {
        match symbol {
            'ɹ' | 'ɻ' | 'ʳ' => broad.push('r'),
            SYLLABIC => {
                let consonant = broad.pop();
                broad.push('ə');
                broad.extend(consonant);
            }
            // Length, optional sounds, ties and fine detail.
            'ː' | 'ˑ' | ':' | '(' | ')' | 'ʰ' | '\u{300}'..='\u{36f}' => {}
            _ => broad.push(symbol),
        }
    }

    let (mut rest, mut phonemes) = (broad.as_str(), Vec::new());
    while let Some(first) = rest.chars().next() {
        let found = SYMBOLS.iter().find_map(|(symbol, said)| Some((rest.strip_prefix(symbol)?, *said)));
        let (after, said) = found.ok_or_else(|| Error::UnknownSymbol(first.into()))?;
        phonemes.extend(said);
        rest = after;
    }
    Ok(phonemes)
}
