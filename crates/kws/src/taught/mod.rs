//! Words that are taught by a few examples, and found again by their likeness in the model's embedding.

mod lessons;
mod matcher;
mod vocabulary;
mod voicing;

pub use lessons::{Example, ExampleFault, Lesson, Lessons, LessonsError};
pub(crate) use matcher::Matcher;
pub use vocabulary::{Doubt, Vocabulary};
