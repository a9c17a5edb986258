//! Writes a campaign's file: a first one from a list of words, or an edit of one that runs.

mod number;
mod separators;
pub mod settings;
mod unknown_header;
pub mod word_list;

use anyhow::{Result, anyhow};
use askama::Template;
use isolang::Language;
use toml_writer::{ToTomlValue, TomlStringBuilder};
use word_list::Entry;

use crate::{Campaign, Direction, Quality, Question, ReviewMode, Timings, texts};

const LICENCE: &str = "CC BY 4.0";
/// Unhurried speech gets through about this many letters a second.
const LETTERS_A_SECOND: usize = 12;

#[derive(Template)]
#[template(path = "campaign.toml", escape = "none")]
pub struct Draft {
    pub title: String,
    pub contact: String,
    pub clip_ms: u32,
    description: String,
    language: String,
    direction: Direction,
    licence: String,
    consent: String,
    words: Vec<Entry>,
    review: ReviewMode,
    two_reviews: bool,
    questions: Vec<Question>,
    shared_devices: bool,
    invited_only: bool,
    texts: Option<String>,
    record_ms: Option<u32>,
    pause_ms: u32,
    quality: Quality,
}

impl Draft {
    /// With the stock texts of that language, or else the English ones.
    pub fn new(language: &str, words: Vec<Entry>) -> Self {
        let language = language_tag(language);
        let texts = texts::shipped(&language).unwrap_or_else(texts::english);
        Self {
            title: texts["init.title"].clone(),
            contact: String::new(),
            clip_ms: clip_ms_for(&words),
            description: texts["init.description"].clone(),
            language,
            direction: Direction::Auto,
            licence: LICENCE.into(),
            consent: texts["init.consent"].clone(),
            words,
            review: ReviewMode::Type,
            two_reviews: false,
            questions: Vec::new(),
            shared_devices: false,
            invited_only: false,
            texts: None,
            record_ms: None,
            pause_ms: Timings::default().pause_ms,
            quality: Quality::default(),
        }
    }

    /// The file, and the campaign that it reads as.
    pub fn finish(&self) -> Result<(String, Campaign)> {
        let file = self.render()? + "\n";
        let campaign = Campaign::from_toml(&file).map_err(|error| anyhow!(error.cause))?;
        campaign.check_licence()?;
        Ok((file, campaign))
    }
}

fn clip_ms_for(words: &[Entry]) -> u32 {
    words.iter().map(time_to_say).max().unwrap_or_default()
}

fn question(Question { field, text, choices }: &Question) -> String {
    let choices: Vec<_> = choices.iter().map(|choice| quoted(choice)).collect();
    format!("{{ field = {}, text = {}, choices = [{}] }}", quoted(field), quoted(text), choices.join(", "))
}

/// Browsers know a language by its two letters, where it has them: `ara` is `ar`.
fn language_tag(given: &str) -> String {
    let mut parts: Vec<&str> = given.trim().split(['-', '_']).collect();
    let language = Language::from_639_3(&parts[0].to_ascii_lowercase());
    parts[0] = language.and_then(|language| language.to_639_1()).unwrap_or(parts[0]);
    parts.join("-")
}

fn time_to_say(entry: &Entry) -> u32 {
    // A Chinese, Japanese or Korean sign is a whole syllable.
    let letters: usize = entry.prompt.chars().map(|sign| if sign >= '\u{2e80}' { 3 } else { 1 }).sum();
    1000 * letters.div_ceil(LETTERS_A_SECOND).min(10) as u32
}

fn word(Entry { prompt, label, spellings, takes, goal, distractor }: &Entry) -> String {
    let spellings: Vec<_> = spellings.iter().map(|spelling| quoted(spelling)).collect();
    let fields = [
        Some(format!("label = {}", quoted(label))),
        (prompt != label).then(|| format!("prompt = {}", quoted(prompt))),
        (!spellings.is_empty()).then(|| format!("spellings = [{}]", spellings.join(", "))),
        takes.map(|takes| format!("takes = {takes}")),
        goal.map(|goal| format!("goal = {goal}")),
        distractor.then(|| "distractor = true".into()),
    ];
    format!("{{ {} }}", fields.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

fn quoted(text: &str) -> String {
    TomlStringBuilder::new(text).as_default().to_toml_value()
}
