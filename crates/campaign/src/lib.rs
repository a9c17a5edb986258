//! What is collected and how: the words, the round of prompts, speakers, and the API's messages.
//!
//! This crate knows no browser, network, database or audio, and builds for native and wasm32.

mod campaign;
mod characters;
#[cfg(feature = "draft")]
pub mod draft;
#[cfg(feature = "file")]
mod file;
#[cfg(feature = "file")]
mod label;
mod matching;
mod plan;
mod receipt;
mod round;
mod speaker;
#[cfg(feature = "draft")]
pub mod table;
#[cfg(feature = "file")]
pub mod texts;
pub mod wire;

pub use campaign::{Campaign, Direction, Quality, Question, ReviewMode, Timings, Word};
pub use characters::{ascii_digit, is_latin, without_invisibles};
#[cfg(feature = "file")]
pub use file::{CampaignError, LicenceMismatch};
#[cfg(feature = "file")]
pub use label::{caseless, is_label, label_for, normalised};
pub use matching::{MATCHING_VERSION, accepted_keys, match_key};
pub use plan::{Prompt, plan};
pub use receipt::Receipt;
pub use round::{Cue, Cut, Outcome, Pace, Round};
pub use speaker::{SpeakerId, Split};
