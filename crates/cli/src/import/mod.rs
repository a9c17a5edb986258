mod sources;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use sayso_corpus::import::Outcome;
use serde::Serialize;
use sources::{Opener, Sources};

use crate::data::Data;
use crate::output::{count, print, print_json, progress};

const CODE_PAGE: &str = "its name is not UTF-8 but in a Windows code page, and as code page 437 it is none of the \
    campaign's words; unpack the ZIP on the computer that made it, or make it with UTF-8 names";
const MOST_STRAYS_NAMED: usize = 10;

#[derive(Args)]
pub struct Import {
    /// A folder of <word>/<clip> files, of the original app's files, or of the ZIPs that the page saves; or one ZIP
    #[arg(required = true, value_name = "DIR")]
    paths: Vec<PathBuf>,
    /// People have reviewed these clips already, as in a published dataset
    #[arg(long)]
    reviewed: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    data: Data,
}

#[derive(Default, Serialize)]
struct Counts {
    added: usize,
    noises: usize,
    known: usize,
    withdrawn: usize,
    failed: usize,
    #[serde(skip)]
    without_a_speaker: usize,
    /// For each word that the campaign lacks: how many files, and the first.
    #[serde(skip)]
    unlisted: BTreeMap<String, (usize, String)>,
}

impl Import {
    #[tokio::main]
    pub async fn run(self) -> Result<()> {
        let Sources { audio, manifests, unreadable, strays, in_a_code_page } = Sources::find(&self.paths)?;
        let mut opener = Opener::default();
        let manifests = manifests.iter().map(|source| opener.manifest(source)).collect();
        unreadable.iter().for_each(|cause| eprintln!("skipped {cause}"));
        name_strays(&strays);
        ensure!(!audio.is_empty(), "{} holds no audio files", self.paths[0].display());

        let (corpus, setup) = self.data.adopt().await?;
        let (mut counts, bar) =
            (Counts { failed: unreadable.len(), ..Counts::default() }, progress(audio.len(), "files"));
        let report = |path: &str, outcome| {
            let outcome = match outcome {
                Outcome::UnlistedWord(word) if !word.is_ascii() && in_a_code_page.contains(path) => {
                    Outcome::Bad(std::io::Error::other(CODE_PAGE).into())
                }
                outcome => outcome,
            };
            if let Outcome::Bad(error) = &outcome {
                bar.suspend(|| eprintln!("skipped {path}: {error}"));
            }
            counts.add(path, outcome);
            bar.inc(1);
        };
        let import = corpus.import(&setup.campaign, manifests, self.reviewed).await?;
        import.run(audio.iter().map(|source| opener.audio(source)), report).await?;
        bar.finish_and_clear();
        corpus.close().await;
        counts.report(self.json)
    }
}

fn name_strays(paths: &[String]) {
    let (named, others) = paths.split_at(paths.len().min(MOST_STRAYS_NAMED));
    if !named.is_empty() {
        let others = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        eprintln!("passed over, as not audio: {}{others}", named.join(", "));
    }
}

impl Counts {
    fn add(&mut self, path: &str, outcome: Outcome) {
        match outcome {
            Outcome::Added { names_its_speaker } => {
                self.added += 1;
                self.without_a_speaker += usize::from(!names_its_speaker);
            }
            Outcome::Noise => self.noises += 1,
            Outcome::Known => self.known += 1,
            Outcome::Withdrawn => self.withdrawn += 1,
            Outcome::Bad(_) => self.failed += 1,
            Outcome::UnlistedWord(word) => {
                self.failed += 1;
                self.unlisted.entry(word).or_insert_with(|| (0, path.into())).0 += 1;
            }
        }
    }

    fn report(&self, as_json: bool) -> Result<()> {
        for (word, (files, first)) in &self.unlisted {
            let others = if *files > 1 { format!(" and {} more", files - 1) } else { String::new() };
            eprintln!("skipped {first}{others}: {word:?} is not one of the campaign's words");
        }
        if !self.unlisted.is_empty() {
            eprintln!("`sayso init` makes a campaign of other words, and --campaign gives it to this command.");
        }
        if self.without_a_speaker > 0 {
            eprintln!(
                "The names of {} do not say who speaks, so they count as one speaker, in the training split. \
                 To keep speakers apart, name them <speaker>_nohash_<n>, and import them again.",
                count(self.without_a_speaker, "file")
            );
        }
        let others = [
            (self.noises, "of noise"),
            (self.known, "there already"),
            (self.withdrawn, "withdrawn"),
            (self.failed, "skipped"),
        ];
        let others: String = others
            .iter()
            .filter(|(files, _)| *files > 0)
            .map(|(files, what)| format!("; {} {what}", count(*files, "file")))
            .collect();
        if as_json {
            print_json(self)?
        } else {
            print(format_args!("Imported {}{others}.", count(self.added, "clip")))?
        }
        ensure!(self.added + self.noises + self.known + self.withdrawn > 0, "no file could be imported");
        Ok(())
    }
}
