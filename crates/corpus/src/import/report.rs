//! What came of an import, in a few lines however many files there were.

use std::collections::BTreeMap;

use serde::Serialize;

use super::clips::Outcome;

const MOST_CAUSES: usize = 10;
const MOST_NAMED: usize = 10;

#[derive(Default, Serialize)]
pub struct Report {
    added: usize,
    noises: usize,
    known: usize,
    withdrawn: usize,
    failed: usize,
    #[serde(skip)]
    without_a_speaker: usize,
    #[serde(skip)]
    without_a_licence: usize,
    #[serde(skip)]
    has_unlisted_words: bool,
    /// By cause, without its figures.
    #[serde(skip)]
    skipped: BTreeMap<String, Skipped>,
    #[serde(skip)]
    pub(super) remarks: Vec<String>,
}

struct Skipped {
    first: String,
    cause: String,
    files: usize,
}

impl Report {
    pub(super) fn add(&mut self, path: &str, outcome: Outcome) {
        match outcome {
            Outcome::Added { names_its_speaker, has_a_licence } => {
                self.added += 1;
                self.without_a_speaker += usize::from(!names_its_speaker);
                self.without_a_licence += usize::from(!has_a_licence);
            }
            Outcome::Noise => self.noises += 1,
            Outcome::Known => self.known += 1,
            Outcome::Withdrawn => self.withdrawn += 1,
            Outcome::Bad(error) => self.skip(path, error.to_string()),
            Outcome::UnlistedWord(word) => {
                self.has_unlisted_words = true;
                self.skip_as(word.clone(), path, format!("{word:?} is not one of the campaign's words"));
            }
        }
    }

    pub(super) fn skip(&mut self, path: &str, cause: String) {
        self.skip_as(cause.replace(|c: char| c.is_ascii_digit(), ""), path, cause);
    }

    fn skip_as(&mut self, kind: String, path: &str, cause: String) {
        self.failed += 1;
        self.skipped.entry(kind).or_insert_with(|| Skipped { first: path.into(), cause, files: 0 }).files += 1;
    }

    pub fn is_failure(&self) -> bool {
        self.failed > 0 && self.added + self.noises + self.known + self.withdrawn == 0
    }

    /// What was left out and why, the commonest cause first; and what else the organiser should know.
    pub fn notes(&self) -> Vec<String> {
        let mut skipped: Vec<_> = self.skipped.values().collect();
        skipped.sort_by_key(|skipped| std::cmp::Reverse(skipped.files));
        let (named, others) = skipped.split_at(skipped.len().min(MOST_CAUSES));
        let line = |Skipped { first, cause, files }: &&Skipped| format!("skipped {first}{}: {cause}", more(files - 1));
        let mut notes: Vec<_> = named.iter().map(line).collect();
        let rest = others.iter().map(|skipped| skipped.files).sum();
        let advice = [
            (rest > 0)
                .then(|| format!("skipped {} for {}", count(rest, "other file"), count(others.len(), "other cause"))),
            self.has_unlisted_words.then(|| {
                "The dashboard's settings add words. `sayso init --from` makes a campaign of a dataset's folders, and \
                 --names reads the word from a file's name."
                    .into()
            }),
            (self.without_a_speaker > 0).then(|| {
                format!(
                    "The names of {} do not say who speaks, so they count as one speaker, in the training split. \
                     To keep speakers apart, import them again with a pattern for their names (--names), or a table.",
                    count(self.without_a_speaker, "file")
                )
            }),
            (self.without_a_licence > 0).then(|| {
                let clips = count(self.without_a_licence, "clip");
                format!(
                    "Exports will say that the licence of {clips} is unknown. To set it, import again with --licence."
                )
            }),
        ];
        notes.extend(advice.into_iter().flatten().chain(self.remarks.iter().cloned()));
        notes
    }

    pub fn summary(&self) -> String {
        let others = [
            (self.noises, "of noise"),
            (self.known, "there already"),
            (self.withdrawn, "withdrawn"),
            (self.failed, "skipped"),
        ];
        let others = others.iter().filter(|(files, _)| *files > 0);
        let others: String = others.map(|(files, what)| format!("; {} {what}", count(*files, "file"))).collect();
        format!("Imported {}{others}.", count(self.added, "clip"))
    }
}

/// The first few, and how many more there are.
pub fn listed(names: &[impl AsRef<str>]) -> String {
    let named: Vec<_> = names.iter().take(MOST_NAMED).map(AsRef::as_ref).collect();
    named.join(", ") + &more(names.len() - named.len())
}

fn more(others: usize) -> String {
    if others == 0 { String::new() } else { format!(" and {others} more") }
}

/// "1 clip", "2 clips".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
