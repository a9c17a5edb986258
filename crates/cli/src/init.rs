use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use sayso_campaign::draft::Draft;
use sayso_campaign::draft::word_list::{self, WordList};
use sayso_campaign::texts;

use crate::files::read_text;
use crate::output::{count, print};
use crate::teach;

#[derive(Args)]
pub struct Init {
    /// The folder to write campaign.toml into
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// One word a line; or a CSV with the columns prompt, label, spellings, takes, goal, distractor
    #[arg(long, value_name = "FILE", required_unless_present = "from")]
    words: Option<PathBuf>,
    /// Take the words from a dataset that has a folder for each
    #[arg(long, value_name = "DIR", conflicts_with = "words")]
    from: Option<PathBuf>,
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

impl Init {
    pub fn run(self) -> Result<()> {
        let path = self.folder.join("campaign.toml");
        ensure!(!path.exists(), "{} exists already; edit it, or choose another folder", path.display());
        let source = self.words.as_ref().or(self.from.as_ref()).expect("one of them is required");
        let read = || if self.from.is_some() { words_in(source) } else { word_list::read(&read_text(source)?) };
        let list = read().with_context(|| source.display().to_string())?;
        let mut draft = Draft::new(&self.language, list.entries);
        draft.title = self.title.unwrap_or(draft.title);
        draft.contact = self.contact;
        draft.clip_ms = self.clip_ms.unwrap_or(draft.clip_ms);
        let (toml, campaign) = draft.finish()?;
        let language = &campaign.language;
        fs::create_dir_all(&self.folder).with_context(|| format!("cannot make {}", self.folder.display()))?;
        fs::File::create_new(&path)?.write_all(toml.as_bytes())?;

        list.ignored.iter().for_each(|part| eprintln!("Passed over {part}."));
        if texts::shipped(language).is_none() {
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

/// The folder `turn_left` is the prompt "turn left".
fn words_in(dataset: &Path) -> Result<WordList> {
    let mut table = csv::Writer::from_writer(b"prompt,label\n".to_vec());
    teach::by_word(dataset)?.keys().try_for_each(|label| table.write_record([&label.replace('_', " "), label]))?;
    word_list::read(str::from_utf8(&table.into_inner()?)?)
}
