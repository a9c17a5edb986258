use crate::{MAX_CHARACTERS, MAX_PHONEMES};

/// Why a text, a typed pronunciation or the data cannot be used. The message does not repeat the text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The text or the pronunciation is empty, or only punctuation.
    #[error("there is nothing in it to say")]
    Empty,
    /// The text is over [`MAX_CHARACTERS`].
    #[error("it is longer than {MAX_CHARACTERS} characters; use a word or a short phrase")]
    TooManyCharacters,
    /// The pronunciation is over [`MAX_PHONEMES`].
    #[error("it has more than {MAX_PHONEMES} sounds; use a word or a short phrase")]
    TooManyPhonemes,
    /// The text has a letter of another script, or a sign with no one name.
    #[error(
        "\"{0}\" cannot be read as English; write it as it sounds in the letters a to z, or give the pronunciation"
    )]
    Unreadable(char),
    /// The pronunciation has a symbol that is not an English phoneme.
    #[error("\"{0}\" is not an English phoneme; write ARPAbet with spaces, as N EH K S T, or IPA, as /nɛkst/")]
    UnknownSymbol(String),
    /// The data is some other file, such as a server's error page.
    #[error("this is not Sayso's file of pronunciations")]
    NotPronunciations,
    /// The data is of a format that this code does not read.
    #[error("the file of pronunciations has format {0}; use the one that came with this version of Sayso")]
    Version(u32),
    /// The data was cut short or changed.
    #[error("the file of pronunciations is damaged or cut short; fetch it again")]
    Damaged,
}
