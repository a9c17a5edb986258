use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::Capture;
use crate::{Receipt, SpeakerId};

pub const MANIFEST_FILE: &str = "sayso.json";
/// Keys are added within a version, each with a default.
pub const MANIFEST_VERSION: u32 = 1;

/// What the page saves in [`MANIFEST_FILE`], beside the clips where it has no server.
#[derive(Serialize, Deserialize)]
pub struct Manifest {
    #[serde(default)]
    pub format_version: u32,
    pub speaker: SpeakerId,
    pub receipt: Option<Receipt>,
    /// Higher in a later ZIP of the same speaker.
    #[serde(default)]
    pub revision: u32,
    #[serde(default)]
    pub language: String,
    pub licence: String,
    pub consent: String,
    #[serde(default)]
    pub consent_version: String,
    /// In Unix seconds, by the device's clock.
    pub agreed_at: Option<u32>,
    pub clips: Vec<ManifestClip>,
}

#[derive(Serialize, Deserialize)]
pub struct ManifestClip {
    pub file: String,
    pub id: Option<Uuid>,
    #[serde(default)]
    pub word: String,
    pub prompt: Option<String>,
    pub fault: Option<String>,
    pub capture: Capture,
}
