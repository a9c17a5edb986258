//! What is collected and how: the words, the round of prompts, speakers, and the API's messages.
//!
//! This crate knows no browser, network, database or audio, and builds for native and wasm32.

mod campaign;
#[cfg(feature = "file")]
mod file;
mod plan;
mod receipt;
mod round;
mod speaker;
pub mod wire;

pub use campaign::{Campaign, Direction, Quality, Timings, Word};
#[cfg(feature = "file")]
pub use file::{CampaignError, caseless, normalised};
pub use plan::{Prompt, plan};
pub use receipt::Receipt;
pub use round::{Cue, Cut, Round, Verdict};
pub use speaker::{SpeakerId, Split};
