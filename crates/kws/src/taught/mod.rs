//! Words that are taught by example, and found again by their likeness in the model's embedding: a few examples for
//! one voice, or a whole dataset for any voice.

#[cfg(feature = "fit")]
pub mod fit;
mod lessons;
mod matcher;
mod prototypes;
mod vocabulary;
mod voicing;

pub use lessons::{Example, ExampleFault, Lesson, Lessons, LessonsError};
pub(crate) use matcher::Matcher;
pub use vocabulary::{Doubt, Vocabulary};
