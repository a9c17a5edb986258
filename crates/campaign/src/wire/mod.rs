//! The messages between the page and the server. `docs/http-api.md` has the routes.

pub mod admin;
mod manifest;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

pub use self::manifest::{MANIFEST_FILE, MANIFEST_VERSION, Manifest, ManifestClip};
use crate::{Receipt, SpeakerId};

pub const CSRF_HEADER: &str = "x-csrf-token";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Consent {
    pub consent_version: String,
    /// A returning volunteer's, so that one voice keeps one speaker id.
    pub receipt: Option<Receipt>,
    /// The token in an invitation link, which stands for one speaker wherever it is opened.
    pub invitation: Option<String>,
    /// The device drew the receipt, so one that is not known makes a new speaker.
    #[serde(default)]
    pub enrols: bool,
    /// Not a new "I agree": the speaker has agreed to these terms, and needs another session under them.
    #[serde(default)]
    pub renews: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Invitation {
    pub invitation: String,
}

/// Whom an invitation is for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Invitee {
    /// The link's id, which stays when it is reissued.
    pub link: String,
    pub name: String,
    pub receipt: Receipt,
    /// `None` until it is first used.
    pub speaker: Option<SpeakerId>,
    pub held: Vec<HeldClip>,
}

/// What the server has of a receipt's holder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Holdings {
    pub clips: u32,
    pub withdrawn: bool,
    pub held: Vec<HeldClip>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HeldClip {
    pub id: Uuid,
    pub slot: Uuid,
    pub word: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Session {
    pub csrf: String,
    pub speaker: SpeakerId,
    pub receipt: Receipt,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClipQuery {
    pub word: String,
    /// The clip replaces the speaker's earlier one in this slot.
    pub slot: Option<Uuid>,
    /// In each slot the highest wins, in whatever order they arrive.
    pub revision: Option<u32>,
    /// What the volunteer saw, which may not be the word's prompt any more.
    pub prompt: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SlotQuery {
    pub revision: Option<u32>,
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

/// A volunteer's choices, by each question's field. They replace the earlier ones.
#[derive(Debug, Serialize, Deserialize)]
pub struct AboutSpeaker {
    pub receipt: Receipt,
    pub answers: BTreeMap<String, String>,
}

/// What anyone may know of how a campaign is going.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub speakers: u32,
    /// Accepted, or waiting for review.
    pub clips: u32,
    /// Whether `GET /api/words` gives a recognizer for its words.
    pub has_words: bool,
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
