pub mod dataset;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use sayso_campaign::normalised;
use sayso_kws::Model;
use sayso_kws::taught::{Doubt, Example, Lesson, Lessons, Vocabulary};

use crate::files;
use crate::output::{count, print};
use crate::recognizer::ModelChoice;

/// A word, with a long wait around it.
const LONGEST_RECORDING: Duration = Duration::from_secs(20);

#[derive(Args)]
pub struct Teach {
    /// A folder of <word>/<example> files, five for each word; a whole dataset, for words that anyone can say; or a file of taught words, to carry over to this model
    #[arg(value_name = "DIR")]
    examples: PathBuf,
    /// The file to write, for `spot --words`, the page and the npm package
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    model: ModelChoice,
}

impl Teach {
    pub fn run(self) -> Result<()> {
        let model = self.model.load()?;
        let mut used = BTreeMap::<String, Vec<PathBuf>>::new();
        let mut lessons = Lessons::default();
        let folders = self.examples.is_dir().then(|| by_word(&self.examples)).transpose()?;
        if folders.as_ref().is_some_and(|folders| dataset::is_one(&self.examples, folders)) {
            let report;
            (lessons, report) = dataset::teach(&model, &self.examples, dataset::Naming::Labels)?;
            print(report)?;
        } else if let Some(folders) = folders {
            for (word, files) in folders {
                let usable = |file: PathBuf| {
                    example(&file)
                        .inspect_err(|error| eprintln!("skipped {error:#}"))
                        .ok()
                        .map(|example| (file, example))
                };
                let (files, examples) = files.into_iter().filter_map(usable).unzip();
                lessons.add(Lesson { word: word.clone(), examples })?;
                used.insert(word, files);
            }
        } else {
            lessons = read(&self.examples, None)?;
            if lessons.words().count() > lessons.all().len() {
                // Words from a dataset have no examples to carry over.
                read(&self.examples, Some(&model))?;
            }
        }
        for doubt in Vocabulary::new(&model, &lessons)?.doubts() {
            match &doubt {
                Doubt::OddExample { word, example } if used.contains_key(word) => {
                    eprintln!("warning: {doubt}: {}", used[word][example - 1].display())
                }
                _ => eprintln!("warning: {doubt}"),
            }
        }
        fs::write(&self.output, lessons.to_file(model.id()))
            .with_context(|| format!("cannot write {}", self.output.display()))?;
        print(format_args!("Taught {} into {}.", count(lessons.words().count(), "word"), self.output.display()))
    }
}

/// With `Some` of a model, words that were taught on another are refused.
pub fn read(path: &Path, model: Option<&Model>) -> Result<Lessons> {
    let read =
        || anyhow::Ok(Lessons::from_file(&files::read_up_to(fs::File::open(path)?, Lessons::LARGEST_FILE)?, model)?);
    read().with_context(|| path.display().to_string())
}

pub fn example(file: &Path) -> Result<Example> {
    let read = || anyhow::Ok(Example::new(&files::open(file)?.read_all(LONGEST_RECORDING)?)?);
    read().with_context(|| file.display().to_string())
}

/// Folders that start with `_` are a dataset's own, and hold no word.
pub fn by_word(folder: &Path) -> Result<BTreeMap<String, Vec<PathBuf>>> {
    let mut words = BTreeMap::<_, Vec<_>>::new();
    for file in files::find_in(folder)? {
        let word = file.strip_prefix(folder)?.parent().and_then(|parent| parent.iter().next());
        let word = word.with_context(|| format!("{} is not in a word's folder", file.display()))?;
        words.entry(normalised(&word.to_string_lossy())).or_default().push(file);
    }
    words.retain(|word, _| !word.starts_with('_'));
    ensure!(!words.is_empty(), "{} holds no <word>/<example> files", folder.display());
    Ok(words)
}
