use std::time::Duration;

use serde::{Deserialize, Serialize};

/// What a server collects, as `GET /api/campaign` gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Campaign {
    pub title: String,
    pub description: String,
    pub language: String,
    pub direction: Direction,
    pub licence: String,
    /// The terms that a volunteer agrees to, one a line.
    pub consent: String,
    /// A hash of the terms and the licence.
    pub consent_version: String,
    pub words: Vec<Word>,
    pub timings: Timings,
    pub quality: Quality,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Word {
    /// Its name in a dataset.
    pub label: String,
    /// What the volunteer sees.
    pub prompt: String,
    pub takes: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// Told from the first letter of each text.
    #[default]
    Auto,
    Ltr,
    Rtl,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Timings {
    pub record_ms: u32,
    pub pause_ms: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Quality {
    /// The least mean |x| of a clip's loudest second.
    pub min_level: f32,
}

impl Campaign {
    pub fn prompts(&self) -> usize {
        self.words.iter().map(|word| usize::from(word.takes)).sum()
    }
}

impl Direction {
    /// The value of HTML's `dir`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Ltr => "ltr",
            Self::Rtl => "rtl",
        }
    }
}

impl Timings {
    /// The longest clip that a campaign can ask for, and that a server takes.
    pub const LONGEST_CLIP: Duration = Duration::from_secs(10);

    pub fn record(self) -> Duration {
        Duration::from_millis(self.record_ms.into())
    }

    pub fn pause(self) -> Duration {
        Duration::from_millis(self.pause_ms.into())
    }

    pub fn time_for(self, prompts: usize) -> Duration {
        (self.record() + self.pause()) * prompts as u32
    }
}

// Both defaults are the paper's.
impl Default for Timings {
    fn default() -> Self {
        Self { record_ms: 1500, pause_ms: 1000 }
    }
}

impl Default for Quality {
    fn default() -> Self {
        Self { min_level: 0.004 }
    }
}
