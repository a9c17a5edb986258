//! Reads `campaign.toml`.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use serde::Deserialize;
use sha2::{Digest, Sha256};
use toml::Spanned;

use crate::texts::{self, Texts};
use crate::{
    Campaign, Direction, Quality, Question, ReviewMode, Timings, Word, caseless, is_label, match_key, normalised,
};

const DEFAULT: &str = include_str!("../../../assets/campaign.toml");
const MOST_PROMPTS: usize = 2000;
/// The default goal is this many speakers' worth of takes.
const GOAL_SPEAKERS: u32 = 100;

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct CampaignError {
    pub line: usize,
    pub cause: String,
}

#[derive(Debug, thiserror::Error)]
#[error("`licence` is {0:?}, but the terms name another; write {{licence}} in `consent` where the licence goes")]
pub struct LicenceMismatch(String);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    title: String,
    #[serde(default)]
    description: String,
    #[serde(default)]
    contact: String,
    language: Spanned<String>,
    #[serde(default)]
    direction: Direction,
    licence: String,
    consent: Spanned<String>,
    words: Spanned<Vec<WordEntry>>,
    #[serde(default)]
    timings: TimingsEntry,
    quality: Option<Spanned<Quality>>,
    #[serde(default)]
    review: ReviewMode,
    #[serde(default)]
    two_reviews: bool,
    #[serde(default)]
    questions: Vec<Spanned<Question>>,
    #[serde(default)]
    shared_devices: bool,
    #[serde(default)]
    invited_only: bool,
    texts: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct TimingsEntry {
    clip_ms: Option<Spanned<u32>>,
    record_ms: Option<Spanned<u32>>,
    pause_ms: Option<Spanned<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WordEntry {
    label: Spanned<String>,
    prompt: Option<String>,
    takes: Option<u16>,
    #[serde(default)]
    spellings: Vec<String>,
    goal: Option<u32>,
    #[serde(default)]
    distractor: bool,
}

/// Where in the file a mistake is, and what it is.
type Mistake = (Range<usize>, String);

impl Campaign {
    pub fn from_toml(text: &str) -> Result<Self, CampaignError> {
        let file = toml::from_str(text).map_err(|error| (error.span().unwrap_or_default(), error.message().into()));
        file.and_then(File::checked).map_err(|(span, cause)| CampaignError {
            line: 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count(),
            cause,
        })
    }

    pub fn version_of(licence: &str, consent: &str) -> String {
        hex::encode(&Sha256::digest(format!("{licence}\n{consent}"))[..6])
    }

    /// Volunteers must not agree to one licence and be recorded under another. Only Creative Commons' are recognised.
    pub fn check_licence(&self) -> Result<(), LicenceMismatch> {
        let names_one = ["CC0", "CC BY", "CC-BY"].iter().any(|name| self.consent.contains(name));
        match names_one && !match_key(&self.consent, "en").contains(&match_key(&self.licence, "en")) {
            true => Err(LicenceMismatch(self.licence.clone())),
            false => Ok(()),
        }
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
        let mut consent = terms.join("\n").replace("{licence}", &self.licence);
        let language = self.language.get_ref();
        let mut questions = Vec::new();
        if !self.questions.is_empty() {
            let texts = texts::shipped(language).unwrap_or_else(texts::english);
            questions = checked_questions(&self.questions, &texts)?;
            let asked: Vec<_> = questions.iter().map(|question| question.text.as_str()).collect();
            consent = format!("{consent}\n{}", texts["init.questions"].replace("{questions}", &asked.join("; ")));
        }
        let cause = format!("{language:?} is not a language tag; write one such as en, es-MX or swh");
        require(is_language_tag(language), &self.language, cause)?;
        if let Some(quality) = &self.quality {
            require((0.0..=0.1).contains(&quality.get_ref().min_level), quality, "`min_level` must be from 0 to 0.1")?;
        }
        let campaign = Campaign {
            consent_version: Campaign::version_of(&self.licence, &consent),
            consent,
            words: words(self.words.get_ref())?,
            title: self.title,
            description: self.description,
            contact: self.contact,
            language: self.language.into_inner(),
            direction: self.direction,
            licence: self.licence,
            timings: self.timings.checked()?,
            quality: self.quality.map(Spanned::into_inner).unwrap_or_default(),
            review: self.review,
            two_reviews: self.two_reviews,
            questions,
            shared_devices: self.shared_devices,
            invited_only: self.invited_only,
            texts: self.texts,
        };
        let prompts = campaign.prompts();
        let cause = format!("the words add up to {prompts} takes; a round has from 1 to {MOST_PROMPTS}");
        require((1..=MOST_PROMPTS).contains(&prompts), &self.words, cause)?;
        Ok(campaign)
    }
}

impl TimingsEntry {
    fn checked(self) -> Result<Timings, Mistake> {
        let within = |name: &str, given: Option<Spanned<u32>>, default: u32, least: u32, most: u32| {
            let Some(given) = given else { return Ok(default) };
            let cause = format!("`{name}` must be from {least} to {most}");
            require((least..=most).contains(given.get_ref()), &given, cause).map(|()| given.into_inner())
        };
        let paper = Timings::default();
        let clip_ms = within("clip_ms", self.clip_ms, paper.clip_ms, 500, Timings::LONGEST_TAKE.as_millis() as u32)?;
        let longest = Timings::LONGEST_PROMPT.as_millis() as u32;
        let with_time_to_read = longest.min(clip_ms + paper.record_ms - paper.clip_ms);
        Ok(Timings {
            clip_ms,
            record_ms: within("record_ms", self.record_ms, with_time_to_read, clip_ms.clamp(1000, longest), longest)?,
            pause_ms: within("pause_ms", self.pause_ms, paper.pause_ms, 500, 10_000)?,
        })
    }
}

fn words(entries: &[WordEntry]) -> Result<Vec<Word>, Mistake> {
    let mut folders = HashMap::new();
    let word = |entry: &WordEntry| {
        let label = normalised(entry.label.get_ref());
        let advice = "give it a plain `label`, and put what volunteers see in `prompt`";
        require(is_label(&label), &entry.label, format!("{label:?} cannot name a folder; {advice}"))?;
        if let Some(other) = folders.insert(caseless(&label), label.clone()) {
            let cause = format!("{label:?} and {other:?} would share a folder; remove one, or give it its own label");
            return Err((entry.label.span(), cause));
        }
        let prompt = entry.prompt.as_deref().map_or_else(|| label.clone(), normalised);
        require(!prompt.is_empty(), &entry.label, format!("{label:?} has an empty `prompt`"))?;
        let (takes, spellings) =
            (entry.takes.unwrap_or(5), entry.spellings.iter().map(|other| normalised(other)).collect());
        let goal = entry.goal.unwrap_or(u32::from(takes) * GOAL_SPEAKERS);
        Ok(Word { label, prompt, takes, spellings, goal, distractor: entry.distractor })
    };
    entries.iter().map(word).collect()
}

/// The usual fields have a text of their own, and some have choices.
fn checked_questions(entries: &[Spanned<Question>], texts: &Texts) -> Result<Vec<Question>, Mistake> {
    let mut fields = HashSet::from(["speaker", "name", "split", "clips"]);
    let mut questions = Vec::new();
    for entry in entries {
        let Question { field, text, choices } = entry.get_ref();
        let is_plain = field.starts_with(|c: char| c.is_ascii_lowercase())
            && field.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
        require(is_plain, entry, format!("{field:?} cannot name a column; write it like first_language"))?;
        require(fields.insert(field), entry, format!("speakers.csv has a column {field:?} already"))?;
        let stock = |key: String| texts.get(&key).map_or("", String::as_str);
        let text = if text.trim().is_empty() { stock(format!("question.{field}")) } else { text };
        require(!text.is_empty(), entry, format!("the question {field:?} needs a `text`"))?;
        let stock_choices = stock(format!("question.{field}.choices")).split('|').filter(|_| choices.is_empty());
        let choices = choices.iter().map(String::as_str).chain(stock_choices).map(normalised);
        let choices: Vec<_> = choices.filter(|choice| !choice.is_empty()).collect();
        require(choices.len() > 1, entry, format!("the question {field:?} needs two or more `choices`"))?;
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        questions.push(Question { field: field.clone(), text, choices });
    }
    Ok(questions)
}

/// The shape of BCP 47. Which languages exist is not ours to say.
fn is_language_tag(tag: &str) -> bool {
    let mut parts = tag.split('-');
    parts.next().is_some_and(|first| (2..=3).contains(&first.len()) && first.bytes().all(|b| b.is_ascii_alphabetic()))
        && parts.all(|part| (1..=8).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_alphanumeric()))
}

fn require<T>(holds: bool, place: &Spanned<T>, cause: impl Into<String>) -> Result<(), Mistake> {
    if holds { Ok(()) } else { Err((place.span(), cause.into())) }
}
