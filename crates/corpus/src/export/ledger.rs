//! What an export leaves in its folder for the next one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use super::Format;
use crate::Error;

pub const LEDGER: &str = ".sayso-export.json";

#[derive(Default, Serialize, Deserialize)]
pub struct Ledger {
    pub corpus: String,
    /// Those that are Sayso's to replace or remove.
    pub files: BTreeSet<String>,
    /// The checksum of the upload behind each path that a clip has had.
    #[serde(default)]
    pub audio: BTreeMap<String, String>,
    /// The checksum of each text as it was written, which tells whether it has been edited since.
    #[serde(default)]
    pub texts: BTreeMap<String, String>,
}

impl Ledger {
    pub fn read(folder: &Path) -> Result<Option<Self>, Error> {
        let json = match fs::read(folder.join(LEDGER)) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
            json => json?,
        };
        // Anyone who could write there must not get files elsewhere deleted.
        let stays_inside =
            |path: &String| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        let is_safe = |ledger: &Self| ledger.files.iter().chain(ledger.texts.keys()).all(stays_inside);
        let ledger = serde_json::from_slice(&json).ok().filter(is_safe);
        ledger.map(Some).ok_or_else(|| Error::InTheWay(folder.join(LEDGER)))
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        let draft = folder.join(format!("{LEDGER}.part"));
        fs::write(&draft, serde_json::to_vec(self)?)?;
        fs::rename(draft, folder.join(LEDGER))
    }

    /// Each format but one has a file that no other has. `None` for a folder with no export.
    pub fn format(&self) -> Option<Format> {
        let sign = |path: &String| match path.as_str() {
            "testing_list.txt" => Some(Format::SpeechCommands),
            "_silence_/0.wav" => Some(Format::TestSet),
            path => path.ends_with("/metadata.jsonl").then_some(Format::Audiofolder),
        };
        (!self.files.is_empty()).then(|| self.files.iter().find_map(sign).unwrap_or(Format::Raw))
    }
}

/// Enough of a SHA-256 to tell two files of one name apart.
pub fn checksum_of(hash: &str) -> String {
    hash.chars().take(16).collect()
}
