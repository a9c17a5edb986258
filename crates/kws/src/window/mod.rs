//! Other people's models, which nearly all classify a window of about a second. `docs/other-models.md` describes them.

mod classifier;
mod features;
mod mel;
mod sliding;

pub use classifier::Classifier;
pub use sliding::{Scorer, Spotter};
