//! What is collected and how: the words, the round of prompts, speakers, and the API's messages.
//!
//! This crate knows no browser, network, database or audio, and builds for native and wasm32.

mod campaign;
#[cfg(feature = "file")]
mod file;
#[cfg(feature = "file")]
mod label;
mod plan;
mod receipt;
mod round;
mod speaker;
#[cfg(feature = "file")]
pub mod texts;
pub mod wire;

pub use campaign::{Campaign, Direction, Quality, ReviewMode, Timings, Word};
#[cfg(feature = "file")]
pub use file::CampaignError;
#[cfg(feature = "file")]
pub use label::{caseless, essence, is_label, label_for, normalised};
pub use plan::{Prompt, plan};
pub use receipt::Receipt;
pub use round::{Cue, Cut, Pace, Round, Verdict};
pub use speaker::{SpeakerId, Split};
