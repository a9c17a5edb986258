use std::time::Duration;

use serde::{Deserialize, Serialize};

const RIGHT_TO_LEFT: [&str; 11] = ["ar", "arz", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"];

/// What a server collects, as `GET /api/campaign` gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Campaign {
    pub title: String,
    pub description: String,
    /// How to reach the organiser.
    pub contact: String,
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
    pub review: ReviewMode,
    /// Whether a clip needs two reviewers who agree, and so a third if the first two do not.
    #[serde(default)]
    pub two_reviews: bool,
    /// What volunteers may say about themselves.
    #[serde(default)]
    pub questions: Vec<Question>,
    /// Whether a finished device may go on to the next speaker.
    pub shared_devices: bool,
    pub invited_only: bool,
    /// The name of its own file of interface texts, which `GET /api/texts` gives.
    pub texts: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Word {
    /// Its name in a dataset.
    pub label: String,
    /// What the volunteer sees.
    pub prompt: String,
    pub takes: u16,
    /// What else a reviewer may type for it.
    pub spellings: Vec<String>,
    /// How many accepted clips are wanted.
    pub goal: u32,
    /// Collected so that a model learns to ignore it.
    pub distractor: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    /// Its column in `speakers.csv`.
    pub field: String,
    #[serde(default)]
    pub text: String,
    #[serde(default)]
    pub choices: Vec<String>,
}

/// How a reviewer says what they heard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ReviewMode {
    #[default]
    Type,
    Pick,
    Confirm,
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
pub struct Timings {
    pub record_ms: u32,
    pub pause_ms: u32,
    /// The length of a clip in review and in a dataset.
    pub clip_ms: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Quality {
    /// The least mean |x| of a clip's loudest second.
    pub min_level: f32,
    pub min_ms: u32,
    /// Stands in for `min_ms` with the original app's files, which have browsers' default bit rates.
    pub min_bytes: u32,
}

impl Campaign {
    pub fn prompts(&self) -> usize {
        self.words.iter().map(|word| usize::from(word.takes)).sum()
    }

    /// A prompt is in the campaign's language even if it starts with a foreign name, so its first letter cannot tell.
    pub fn prompt_direction(&self) -> Direction {
        match self.direction {
            Direction::Auto if Direction::of(&self.language) == Direction::Rtl => Direction::Rtl,
            given => given,
        }
    }
}

impl ReviewMode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Type => "type",
            Self::Pick => "pick",
            Self::Confirm => "confirm",
        }
    }
}

impl Direction {
    /// Of the script that a language is usually written in, by its tag.
    pub fn of(language: &str) -> Self {
        let primary = language.split('-').next().unwrap_or_default();
        if RIGHT_TO_LEFT.iter().any(|known| known.eq_ignore_ascii_case(primary)) { Self::Rtl } else { Self::Ltr }
    }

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
    /// The longest recording that is taken, from a page or from a file.
    pub const LONGEST_TAKE: Duration = Duration::from_secs(20);
    /// A take also holds a moment before its prompt, and one after it.
    pub const LONGEST_PROMPT: Duration = Duration::from_secs(19);

    pub fn clip(self) -> Duration {
        Duration::from_millis(self.clip_ms.into())
    }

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

// The paper's.
impl Default for Timings {
    fn default() -> Self {
        Self { record_ms: 1500, pause_ms: 1000, clip_ms: 1000 }
    }
}

// The paper's, and the length of the shortest words.
impl Default for Quality {
    fn default() -> Self {
        Self { min_level: 0.004, min_ms: 300, min_bytes: 5000 }
    }
}
