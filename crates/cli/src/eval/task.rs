//! The classes that a measure tells apart.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use sayso_kws::{Classes, Labels, SILENCE, UNKNOWN};

use super::test_set::class_named;
use crate::keywords::KeywordChoice;
use crate::system::SystemChoice;
use crate::teach;

const COMMANDS: &str = "yes no up down left right on off stop go";
const OTHER_WORDS: &str = "zero one two three four five six seven eight nine \
    bed bird cat dog happy house marvin sheila tree wow backward forward follow learn visual";

#[derive(Clone, Copy, ValueEnum)]
enum Task {
    /// The paper's ten commands, silence and unknown
    #[value(name = "12")]
    Commands,
    /// All words of Speech Commands v0.02, and no silence
    #[value(name = "35")]
    AllWords,
}

#[derive(Args, Clone)]
pub struct TaskChoice {
    /// The classes to measure [default: those of --labels, or of the model]
    #[arg(long, conflicts_with = "keywords")]
    task: Option<Task>,
    /// Measure these taught words: a file from `sayso teach` or the page
    #[arg(long, value_name = "FILE", conflicts_with_all = ["task", "keywords"])]
    pub words: Option<PathBuf>,
    #[command(flatten)]
    pub keywords: KeywordChoice,
    #[command(flatten)]
    pub system: SystemChoice,
}

impl TaskChoice {
    /// `None` if it is left to the model.
    pub fn given(&self) -> Result<Option<Labels>> {
        let names = match self.task {
            Some(Task::Commands) => format!("{SILENCE} {UNKNOWN} {COMMANDS}"),
            Some(Task::AllWords) => format!("{COMMANDS} {OTHER_WORDS}"),
            None if self.keywords.is_given() => {
                let asked = self.keywords.asked()?;
                let words = asked.iter().map(|keyword| keyword.word.as_str());
                return Ok(Some(Labels::new([SILENCE, UNKNOWN].into_iter().chain(words))?));
            }
            None if let Some(file) = &self.words => {
                let lessons = teach::read(file, None)?;
                return Ok(Some(Labels::new(
                    [SILENCE, UNKNOWN].into_iter().chain(lessons.words().map(String::as_str)),
                )?));
            }
            None => return self.system.labels(),
        };
        Ok(Some(Labels::new(names.split(' '))?))
    }

    /// For a measure that runs no model.
    pub fn labels(&self) -> Result<Labels> {
        self.given()?.map_or_else(|| Ok(self.system.load()?.labels()), Ok)
    }
}

/// The task's class for each of a system's. A word that the task lacks is unknown.
pub fn in_task(name: &str, system: &Classes, task: &Classes) -> Result<Vec<usize>> {
    let words = task.commands().iter().map(String::as_str);
    let lacking: Vec<_> = words.filter(|word| class_named(system, word).is_none()).collect();
    ensure!(lacking.is_empty(), "{name} lacks these words of the task: {}", lacking.join(", "));
    Ok(system.labels().iter().map(|label| class_named(task, label).unwrap_or(Classes::UNKNOWN)).collect())
}
