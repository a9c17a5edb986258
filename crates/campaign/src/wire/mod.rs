//! The messages between the page and the server. `docs/http-api.md` has the routes.

pub mod office;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{Receipt, SpeakerId};

pub const CSRF_HEADER: &str = "x-csrf-token";

#[derive(Debug, Serialize, Deserialize)]
pub struct Consent {
    pub consent_version: String,
    /// A returning volunteer's, so that one voice keeps one speaker id.
    pub receipt: Option<Receipt>,
    /// The token in an invitation link, which stands for one speaker wherever it is opened.
    pub invitation: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Session {
    pub csrf: String,
    pub speaker: SpeakerId,
    pub receipt: Receipt,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ClipQuery {
    pub word: String,
    /// The clip replaces the speaker's earlier one in this slot.
    pub slot: Option<Uuid>,
}

/// What the browser did to the sound, where it says. We ask for no processing, but may not get it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Capture {
    pub sample_rate: Option<u32>,
    pub auto_gain_control: Option<bool>,
    pub echo_cancellation: Option<bool>,
    pub noise_suppression: Option<bool>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Done {
    pub done: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Withdrawal {
    pub receipt: Receipt,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Withdrawn {
    pub clips: u32,
}

/// The body of every answer that is not a success.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    /// For people.
    pub error: String,
    /// For programs.
    pub code: Code,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    NoSession,
    WrongToken,
    OutdatedConsent,
    AlreadyDone,
    NotInvited,
    Excluded,
    NotSignedIn,
    UnknownReceipt,
    Withdrawn,
    UnlistedWord,
    BadAudio,
    TooLarge,
    Conflict,
    BadRequest,
    NotFound,
    TooSlow,
    TooMany,
    Busy,
    Unavailable,
}
