use std::str::FromStr;

use super::KeywordsError;

/// A word or a short phrase to listen for. It parses from `sayso`, or from `sayso=S EY S OW`.
#[derive(Clone, Debug, PartialEq)]
pub struct Keyword {
    /// As it is reported.
    pub word: String,
    /// ARPAbet or IPA, in place of what the spelling suggests.
    pub pronunciation: Option<String>,
}

impl FromStr for Keyword {
    type Err = KeywordsError;

    fn from_str(text: &str) -> Result<Self, KeywordsError> {
        let (word, pronunciation) = text.split_once('=').map_or((text, None), |(word, said)| (word, Some(said.trim())));
        match word.trim() {
            "" => Err(KeywordsError::Empty),
            word => Ok(Self { word: word.into(), pronunciation: pronunciation.map(String::from) }),
        }
    }
}
