mod number;
mod separators;
mod unknown_header;
mod word_list;

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use askama::Template;
use clap::Args;
use isolang::Language;
use sayso_campaign::{Campaign, texts};
use toml_writer::{ToTomlValue, TomlStringBuilder};
use word_list::Entry;

use crate::files::read_text;
use crate::output::{count, print};

const LICENCE: &str = "CC BY 4.0";
/// Unhurried speech gets through about this many letters a second.
const LETTERS_A_SECOND: usize = 12;

#[derive(Args)]
pub struct Init {
    /// The folder to write campaign.toml into
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// One word a line; or a CSV with the columns prompt, label, spellings, takes, goal, distractor
    #[arg(long, value_name = "FILE")]
    words: PathBuf,
    /// The words' language, such as en, es-MX or swh
    #[arg(long, value_name = "TAG")]
    language: String,
    /// What volunteers see first
    #[arg(long)]
    title: Option<String>,
    /// How volunteers can reach you
    #[arg(long, default_value = "", hide_default_value = true)]
    contact: String,
    /// The length of a clip [default: a second, or more if the longest prompt needs it]
    #[arg(long, value_name = "MS")]
    clip_ms: Option<u32>,
}

#[derive(Template)]
#[template(path = "campaign.toml", escape = "none")]
struct File<'a> {
    title: &'a str,
    description: &'a str,
    contact: &'a str,
    language: &'a str,
    consent: &'a str,
    words: Vec<String>,
    clip_ms: u32,
}

impl Init {
    pub fn run(self) -> Result<()> {
        let path = self.folder.join("campaign.toml");
        ensure!(!path.exists(), "{} exists already; edit it, or choose another folder", path.display());
        let list = read_text(&self.words)
            .and_then(|text| word_list::read(&text))
            .with_context(|| self.words.display().to_string())?;
        let language = language_tag(&self.language);
        let shipped = texts::shipped(&language);
        let is_shipped = shipped.is_some();
        let texts = shipped.unwrap_or_else(texts::english);
        let file = File {
            title: self.title.as_ref().unwrap_or(&texts["init.title"]),
            description: &texts["init.description"],
            contact: &self.contact,
            language: &language,
            consent: &texts["init.consent"],
            words: list.entries.iter().map(inline_table).collect(),
            clip_ms: self.clip_ms.unwrap_or_else(|| list.entries.iter().map(time_to_say).max().unwrap_or_default()),
        };
        let toml = file.render()? + "\n";
        let campaign = Campaign::from_toml(&toml).map_err(|error| anyhow!(error.cause))?;
        fs::create_dir_all(&self.folder).with_context(|| format!("cannot make {}", self.folder.display()))?;
        fs::File::create_new(&path)?.write_all(toml.as_bytes())?;

        list.ignored.iter().for_each(|part| eprintln!("Passed over {part}."));
        if !is_shipped {
            eprintln!("Sayso has no texts in {language:?}, so the terms are in English; translate them in the file.");
        }
        let minutes = campaign.timings.time_for(campaign.prompts()).as_secs().div_ceil(60) as usize;
        let (words, seconds) = (count(campaign.words.len(), "word"), campaign.timings.clip().as_secs_f32());
        let (first, last) = (&campaign.words[0].prompt, &campaign.words[campaign.words.len() - 1].prompt);
        print(format_args!(
            "Wrote {0}: {words} from {first:?} to {last:?}, in clips of {seconds} s. A round takes about {1}.\n\
             Read its terms, and then try it on a phone:\n  sayso serve --campaign {0:?} --data {2:?} --lan",
            path.display(),
            count(minutes, "minute"),
            path.with_file_name("data"),
        ))
    }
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

fn inline_table(Entry { prompt, label, spellings, takes, goal, distractor }: &Entry) -> String {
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
