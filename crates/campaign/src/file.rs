//! Reads `campaign.toml`.

use std::collections::HashMap;
use std::ops::Range;

use serde::Deserialize;
use sha2::{Digest, Sha256};
use toml::Spanned;
use unicode_normalization::UnicodeNormalization;

use crate::{Campaign, Direction, Quality, Timings, Word};

const DEFAULT: &str = include_str!("../../../assets/campaign.toml");
const MOST_PROMPTS: usize = 2000;

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct CampaignError {
    pub line: usize,
    pub cause: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    title: String,
    #[serde(default)]
    description: String,
    language: String,
    #[serde(default)]
    direction: Direction,
    licence: String,
    consent: Spanned<String>,
    words: Spanned<Vec<WordEntry>>,
    timings: Option<Spanned<Timings>>,
    quality: Option<Spanned<Quality>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WordEntry {
    label: Spanned<String>,
    prompt: Option<String>,
    takes: Option<u16>,
}

/// Where in the file a mistake is, and what it is.
type Mistake = (Range<usize>, String);

/// The one form that a word is stored and compared in, however it was typed.
pub fn normalised(word: &str) -> String {
    word.trim().nfc().collect()
}

/// Labels that agree in this form would share a folder on a disk that ignores case.
pub fn caseless(label: &str) -> String {
    label.to_uppercase().to_lowercase()
}

impl Campaign {
    pub fn from_toml(text: &str) -> Result<Self, CampaignError> {
        let file = toml::from_str(text).map_err(|error| (error.span().unwrap_or_default(), error.message().into()));
        file.and_then(File::checked).map_err(|(span, cause)| CampaignError {
            line: 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count(),
            cause,
        })
    }

    /// The paper's campaign.
    pub fn speech_commands() -> Self {
        Self::from_toml(DEFAULT).expect("the built-in campaign is valid")
    }
}

impl File {
    fn checked(self) -> Result<Campaign, Mistake> {
        // Line endings and indentation are not terms, so they do not make a new version.
        let terms: Vec<_> = self.consent.get_ref().lines().map(normalised).filter(|line| !line.is_empty()).collect();
        require(!terms.is_empty(), &self.consent, "`consent` is empty; write the terms that volunteers agree to")?;
        let consent = terms.join("\n");
        if let Some(timings) = &self.timings {
            let (record, pause) = (timings.get_ref().record(), timings.get_ref().pause());
            let fits = record.as_millis() >= 1000 && record <= Timings::LONGEST_CLIP;
            require(fits, timings, "`record_ms` must be from 1000 to 10000")?;
            require((500..=10_000).contains(&pause.as_millis()), timings, "`pause_ms` must be from 500 to 10000")?;
        }
        if let Some(quality) = &self.quality {
            require((0.0..=0.1).contains(&quality.get_ref().min_level), quality, "`min_level` must be from 0 to 0.1")?;
        }
        let campaign = Campaign {
            consent_version: hex::encode(&Sha256::digest(format!("{}\n{consent}", self.licence))[..6]),
            consent,
            words: words(self.words.get_ref())?,
            title: self.title,
            description: self.description,
            language: self.language,
            direction: self.direction,
            licence: self.licence,
            timings: self.timings.map(Spanned::into_inner).unwrap_or_default(),
            quality: self.quality.map(Spanned::into_inner).unwrap_or_default(),
        };
        let prompts = campaign.prompts();
        let cause = format!("the words add up to {prompts} takes; a round has from 1 to {MOST_PROMPTS}");
        require((1..=MOST_PROMPTS).contains(&prompts), &self.words, cause)?;
        Ok(campaign)
    }
}

fn words(entries: &[WordEntry]) -> Result<Vec<Word>, Mistake> {
    let mut folders = HashMap::new();
    let word = |entry: &WordEntry| {
        let label = normalised(entry.label.get_ref());
        let advice = "give it a plain `label`, and put what volunteers see in `prompt`";
        require(is_folder_name(&label), &entry.label, format!("{label:?} cannot name a folder; {advice}"))?;
        if let Some(other) = folders.insert(caseless(&label), label.clone()) {
            let cause = format!("{label:?} and {other:?} would share a folder; remove one, or give it its own label");
            return Err((entry.label.span(), cause));
        }
        let prompt = entry.prompt.as_deref().map_or_else(|| label.clone(), normalised);
        Ok(Word { label, prompt, takes: entry.takes.unwrap_or(5) })
    };
    entries.iter().map(word).collect()
}

/// Names that start with `_` belong to the dataset's own folders, and Windows forbids those signs.
fn is_folder_name(label: &str) -> bool {
    (1..=120).contains(&label.len())
        && !label.starts_with(['.', '_'])
        && !label.ends_with('.')
        && !label.contains(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c))
}

fn require<T>(holds: bool, place: &Spanned<T>, cause: impl Into<String>) -> Result<(), Mistake> {
    if holds { Ok(()) } else { Err((place.span(), cause.into())) }
}
