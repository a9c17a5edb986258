//! Words that are typed, and heard with no training: their pronunciations are looked for in the model's phonemes.

mod decoder;
mod detector;
mod keyword;
mod keywords;
mod warning;

pub(crate) use detector::KeywordDetector;
pub use keyword::Keyword;
pub use keywords::{HeardAs, Keywords, KeywordsError};
pub use warning::Warning;
