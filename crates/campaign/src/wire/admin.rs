//! The messages of reviewers and the organiser.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{Question, ReviewMode, Split};

/// Where a clip stands. All but the first two keep it out of a dataset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Accepted,
    /// It has passed the checks, and no reviewer has heard it.
    Waiting,
    TooShort,
    TooQuiet,
    Duplicate,
    WrongWord,
    /// By the organiser.
    Rejected,
    /// With all of its speaker's clips, by the organiser.
    Excluded,
}

impl Verdict {
    pub const ALL: [Self; 8] = [
        Self::Accepted,
        Self::Waiting,
        Self::TooShort,
        Self::TooQuiet,
        Self::Duplicate,
        Self::WrongWord,
        Self::Rejected,
        Self::Excluded,
    ];

    pub fn name(self) -> &'static str {
        ["accepted", "waiting", "too_short", "too_quiet", "duplicate", "wrong_word", "rejected", "excluded"]
            [self as usize]
    }

    /// For people.
    pub fn description(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Waiting => "waiting for review",
            Self::TooShort => "too short",
            Self::TooQuiet => "too quiet",
            Self::Duplicate => "sent twice",
            Self::WrongWord => "not the word",
            Self::Rejected => "rejected by the organiser",
            Self::Excluded => "speaker excluded",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|verdict| verdict.name() == name)
    }
}

/// How many clips have each verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub accepted: u32,
    pub waiting: u32,
    pub too_short: u32,
    pub too_quiet: u32,
    pub duplicate: u32,
    pub wrong_word: u32,
    pub rejected: u32,
    pub excluded: u32,
}

impl Tally {
    pub fn add(&mut self, verdict: Verdict, clips: u32) {
        *self.count(verdict) += clips;
    }

    pub fn of(mut self, verdict: Verdict) -> u32 {
        *self.count(verdict)
    }

    pub fn total(self) -> u32 {
        Verdict::ALL.iter().map(|&verdict| self.of(verdict)).sum()
    }

    pub fn lost(self) -> u32 {
        self.total() - self.accepted - self.waiting
    }

    /// As in "3 too short, 1 too quiet". `None` if no clip is lost.
    pub fn losses(self) -> Option<String> {
        let lost = Verdict::ALL[2..].iter().filter(|&&verdict| self.of(verdict) > 0);
        let lost: Vec<_> = lost.map(|&verdict| format!("{} {}", self.of(verdict), verdict.description())).collect();
        (!lost.is_empty()).then(|| lost.join(", "))
    }

    /// In the order in which verdicts are given, so that a clip passes no stage that it was never judged at.
    pub fn funnel(self) -> [Stage; 8] {
        let stages: [(_, &[_]); 8] = [
            ("Received", &[]),
            ("Not ruled out", &[Verdict::Excluded, Verdict::Rejected]),
            ("1. Long enough", &[Verdict::TooShort]),
            // What does not decode is refused on arrival, and never counted.
            ("2. Made 16 kHz mono", &[]),
            ("3. Cut to its loudest part", &[]),
            ("4. Loud enough, and new", &[Verdict::TooQuiet, Verdict::Duplicate]),
            ("5. The right word", &[Verdict::WrongWord, Verdict::Waiting]),
            ("In the dataset", &[]),
        ];
        let mut passed = self.total();
        stages.map(|(name, stopped)| {
            passed -= stopped.iter().map(|&verdict| self.of(verdict)).sum::<u32>();
            Stage { name, passed, stopped }
        })
    }

    fn count(&mut self, verdict: Verdict) -> &mut u32 {
        match verdict {
            Verdict::Accepted => &mut self.accepted,
            Verdict::Waiting => &mut self.waiting,
            Verdict::TooShort => &mut self.too_short,
            Verdict::TooQuiet => &mut self.too_quiet,
            Verdict::Duplicate => &mut self.duplicate,
            Verdict::WrongWord => &mut self.wrong_word,
            Verdict::Rejected => &mut self.rejected,
            Verdict::Excluded => &mut self.excluded,
        }
    }
}

/// A step of the quality control.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    pub name: &'static str,
    pub passed: u32,
    /// The verdicts of the clips that get no further.
    pub stopped: &'static [Verdict],
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    /// Those with at least one clip.
    pub speakers: u32,
    pub clips: Tally,
    /// Clips with more speech than the campaign's clip length holds.
    pub overruns: u32,
    /// Only those in which a clip arrived.
    pub hours: Vec<Hour>,
    pub words: Vec<WordProgress>,
    /// The speakers who lose most clips, most first.
    pub losing: Vec<SpeakerTally>,
    pub splits: Vec<SplitSize>,
    pub coverage: Coverage,
}

/// For each field, such as `age`, how many speakers have each value.
pub type Coverage = BTreeMap<String, BTreeMap<String, u32>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Speaker {
    pub id: String,
    /// From an imported file or an invitation. It goes into no export.
    pub name: String,
    pub clips: u32,
    pub fields: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hour {
    /// Since 1970.
    pub hour: u32,
    pub clips: u32,
    pub new_speakers: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WordProgress {
    pub label: String,
    /// 0 for a word that the campaign no longer lists.
    pub goal: u32,
    pub clips: Tally,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SpeakerTally {
    pub speaker: String,
    pub clips: Tally,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SplitSize {
    pub split: Split,
    /// Those with a clip that is accepted or waiting.
    pub speakers: u32,
    pub clips: Tally,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClipFilter {
    pub word: Option<String>,
    pub speaker: Option<String>,
    pub verdict: Option<Verdict>,
    /// With `true`, only clips whose speech overruns the clip length.
    pub overruns: Option<bool>,
    /// The id of a link. Only clips that its holder has answered.
    pub reviewer: Option<String>,
    pub skip: Option<u32>,
}

impl ClipFilter {
    pub const PAGE: usize = 25;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClipDetails {
    pub id: String,
    pub word: String,
    pub speaker: String,
    pub verdict: Verdict,
    /// The verdict, with the figures or the answer behind it.
    pub reason: String,
    pub overruns: bool,
    pub is_overruled: bool,
    /// The names of those who answered.
    pub reviewers: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Ruling {
    /// `None` leaves it to the checks and the review again.
    pub accept: Option<bool>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Ruled {
    pub clips: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Exclusion {
    pub excluded: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Noise {
    pub name: String,
    pub duration_ms: u32,
}

impl Noise {
    /// Holds the longest recording as a stereo WAV at 48 kHz.
    pub const LARGEST_BYTES: usize = 64 << 20;
}

/// What a download would hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ExportPreview {
    pub clips: u32,
    /// Clips and noises that would be left out, since their audio is not in the store.
    pub missing: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Organiser,
    Reviewer,
    Invitation,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Organiser => "organiser",
            Self::Reviewer => "reviewer",
            Self::Invitation => "invitation",
        }
    }

    /// What follows the site's address. Browsers never send what stands after `#`, so no log gets it.
    pub fn link(self, token: &str) -> String {
        let page = match self {
            Self::Organiser => "dashboard",
            Self::Reviewer => "review",
            Self::Invitation => "contribute",
        };
        format!("#/{page}/{token}")
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct NewLink {
    pub role: Role,
    /// Whom it is for. Only the dashboard shows it.
    pub name: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Token {
    pub token: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub id: String,
    pub role: Role,
    pub name: String,
    pub is_revoked: bool,
    /// Reviewed by its holder; or, for an invitation, given by them.
    pub clips: u32,
    /// Other reviewers' answers to the same clips, and how many of those came to the same verdict.
    pub compared: u32,
    pub agreed: u32,
}

/// The holder of a link that a browser is signed in with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SignedIn {
    /// The link's id, which is no secret.
    pub link: String,
    pub role: Role,
    pub name: String,
}

/// One reviewer's tab. Two tabs never hold the same clip, even if they share a link.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReviewTab {
    pub seat: Uuid,
    /// Which of the browser's links it works for. Without it, the reviewer's that was opened last.
    pub link: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    pub mode: ReviewMode,
    pub clips: Vec<ClipToReview>,
    /// These, and those that others hold or no one does yet.
    pub waiting: u32,
    /// Also waiting, but set aside, since their audio is missing or damaged.
    pub unplayable: u32,
    /// Only where reviewers pick: every word that a clip may be of.
    pub choices: Vec<Choice>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub label: String,
    pub prompt: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClipToReview {
    pub id: String,
    /// Only where reviewers confirm it.
    pub label: Option<String>,
    pub prompt: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// As typed; or the label that was picked or confirmed. Empty if it is no word at all.
    pub heard: String,
    /// How it was given, since the campaign's mode may have changed meanwhile. Without it, as the campaign has it now.
    pub mode: Option<ReviewMode>,
}

/// What the dashboard can change of a campaign.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub title: String,
    pub description: String,
    pub contact: String,
    pub language: String,
    pub licence: String,
    /// With `{licence}` where the licence goes.
    pub consent: String,
    /// As `sayso init` reads them.
    pub words: String,
    /// Without it, as long as the longest prompt needs.
    pub clip_ms: Option<u32>,
    pub review: ReviewMode,
    pub two_reviews: bool,
    pub questions: Vec<Question>,
    pub shared_devices: bool,
    pub invited_only: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SettingsForm {
    pub settings: Settings,
    /// Of the campaign that the form was filled from. Saving fails if that has changed since.
    pub version: String,
    /// No campaign has been set up, and nothing collected.
    #[serde(default)]
    pub is_new: bool,
    /// Where the server says that it can be reached.
    #[serde(default)]
    pub address: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ImportOptions {
    pub reviewed: bool,
    /// Empty if it is not known.
    pub licence: String,
    pub source: String,
    /// Such as `{word}_{speaker}_{n}`.
    pub names: String,
    /// The columns to keep, with commas between.
    pub speaker_fields: String,
    pub cut: Option<Cut>,
}

/// How long recordings become clips.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cut {
    Labels,
    Pauses,
}

/// A line of the answer to an import.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ImportNews {
    Progress { done: u32, files: u32 },
    Done { summary: String, notes: Vec<String> },
    Failed(String),
}

/// How the campaign's recognizer did on speakers that it was not taught by, in sentences.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Teaching {
    pub report: Option<String>,
}
