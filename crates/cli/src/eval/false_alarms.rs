use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use indicatif::ParallelProgressIterator;
use rayon::prelude::*;
use sayso_kws::metrics::Event;
use sayso_kws::{SILENCE, UNKNOWN};
use serde::Serialize;
use serde_json::json;

use super::chart::{Chart, Point, sweep};
use super::listener::ListenerChoice;
use super::predictions::{FILE, by_ending};
use super::report::{Output, Report, cells};
use super::rows::{self, Row};
use super::scored_clips::ScoredClips;
use super::stream::{length_of, per_hour};
use super::test_set::{Selection, TestSet, clip_name};
use super::timeline;
use crate::files;
use crate::output::{count, percent, progress};

/// More would bury the figures; the JSON has them all.
const ALARMS_LISTED: usize = 20;

#[derive(Args)]
pub struct FalseAlarms {
    /// Running speech or noise: audio files, or folders to search in depth
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Rows of `file` and `text`, to count apart the alarms for words that were never said
    #[arg(long, value_name = "FILE")]
    transcripts: Option<PathBuf>,
    /// Clips as for `eval top-one`, to set the misses against the false alarms
    #[arg(long, value_name = "DIR")]
    commands: Option<PathBuf>,
    /// Score another system: its CSV or JSON lines, with the `file`, `word` and `time_ms` of each detection
    #[arg(long, value_name = "FILE", conflicts_with_all = ["detector", "threshold", "commands"])]
    detections: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    listener: ListenerChoice,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Alarm {
    file: String,
    word: String,
    time_ms: u128,
    /// Whether the file's transcript has the word.
    was_said: Option<bool>,
}

/// What a system reported in the files.
struct Reported {
    system: String,
    length: Duration,
    /// For each file.
    events: Vec<Vec<Event>>,
    /// With the threshold in use.
    curve: Option<(Vec<Point>, f32)>,
}

impl FalseAlarms {
    pub fn run(self) -> Result<()> {
        let files = files::find(&self.paths)?;
        let read = |path: &PathBuf| transcripts(path, &files).with_context(|| path.display().to_string());
        let transcripts = self.transcripts.as_ref().map(read).transpose()?;
        let Reported { system, length, events, curve } = match &self.detections {
            Some(path) => self.detections_in(path, &files)?,
            None => self.heard(&files)?,
        };
        let mut alarms = Vec::new();
        for (index, events) in events.into_iter().enumerate() {
            alarms.extend(events.into_iter().filter(is_an_alarm).map(|found| Alarm {
                file: files[index].display().to_string(),
                was_said: transcripts.as_ref().map(|texts| texts[index].contains(&spaced(&found.word))),
                word: found.word,
                time_ms: found.time.as_millis(),
            }));
        }
        let unsaid = transcripts.as_ref().map(|_| alarms.iter().filter(|alarm| alarm.was_said == Some(false)).count());
        let mut files_set_off: Vec<_> = alarms.iter().map(|alarm| &alarm.file).collect();
        files_set_off.dedup();
        let set_off = files_set_off.len() as f64 / files.len() as f64;

        let rate = |name: &str, count: usize| cells![name, count, format!("{:.2} an hour", per_hour(count, length))];
        let mut totals = vec![cells!["", "count", "rate"], rate("false alarms", alarms.len())];
        totals.extend(unsaid.map(|count| rate("for words that were never said", count)));
        totals.push(cells!["files that set one off", files_set_off.len(), percent(set_off)]);
        let mut tables = vec![totals];
        if !alarms.is_empty() {
            let row = |alarm: &Alarm| cells![alarm.file, alarm.word, alarm.time_ms];
            tables.push(
                [cells!["first alarms", "word", "ms"]]
                    .into_iter()
                    .chain(alarms.iter().take(ALARMS_LISTED).map(row))
                    .collect(),
            );
        }
        let hours = length.as_secs_f64() / 3600.0;
        let figures = json!({
            "files": files.len(),
            "hours": hours,
            "false_alarms": alarms.len(),
            "per_hour": per_hour(alarms.len(), length),
            "never_said_per_hour": unsaid.map(|count| per_hour(count, length)),
            "set_off": set_off,
            "alarms": alarms,
            "curve": curve.as_ref().map(|(points, _)| points),
        });
        let report = Report {
            title: "False alarms",
            subject: format!("{system} in {} ({hours:.2} hours)", count(files.len(), "file")),
            tables,
            confusion: None,
            chart: curve.map(|(points, threshold)| Chart::new(&points, threshold, "false alarms an hour", 1.0)),
        };
        self.output.show(&report, &figures)
    }

    fn heard(&self, files: &[PathBuf]) -> Result<Reported> {
        let listener = self.listener.load()?;
        let (classes, threshold) = (listener.task.classes(), listener.threshold);
        let list =
            |folder: &PathBuf| ScoredClips::new(&listener, &TestSet::list(folder, classes, &self.selection)?.clips);
        let commands = self.commands.as_ref().map(list).transpose()?;
        let hearings = listener.hear_files(files)?;
        let length = hearings.iter().map(|hearing| hearing.length).sum();
        let events_at =
            |threshold| hearings.iter().map(|hearing| listener.events(hearing, threshold)).collect::<Vec<_>>();
        let measure = |threshold| {
            let alarms = events_at(threshold).into_iter().flatten().filter(is_an_alarm).count();
            (commands.as_ref().map(|clips| clips.missed(threshold)), per_hour(alarms, length))
        };
        let curve = self.listener.has_a_curve().then(|| (sweep(threshold, measure), threshold));
        Ok(Reported { system: listener.describe(), length, events: events_at(threshold), curve })
    }

    fn detections_in(&self, path: &Path, files: &[PathBuf]) -> Result<Reported> {
        let task = self.listener.task.labels()?;
        let lengths = files.par_iter().progress_with(progress(files.len(), "files")).map(|file| length_of(file));
        let lengths: Vec<_> = lengths.collect::<Result<_>>()?;
        let events = timeline::detections_in(path, task.classes(), files, &lengths)?;
        Ok(Reported { system: path.display().to_string(), length: lengths.iter().sum(), events, curve: None })
    }
}

fn is_an_alarm(event: &Event) -> bool {
    event.word != UNKNOWN && event.word != SILENCE
}

/// Each file's text, [`spaced`].
fn transcripts(path: &Path, files: &[PathBuf]) -> Result<Vec<String>> {
    let rows = rows::read(path, [FILE, &["text", "transcript", "sentence"]])?;
    let texts: HashMap<_, _> =
        rows.into_iter().map(|Row { cells: [file, text], .. }| (clip_name(&file), text)).collect();
    let text = |file: &PathBuf| {
        let text = by_ending(&texts, &std::path::absolute(file)?.to_string_lossy());
        text.map(|text| spaced(text)).with_context(|| format!("there is no row for {}", file.display()))
    };
    files.iter().map(text).collect()
}

/// In lower case with a space around each word, so that `contains` finds whole words only.
fn spaced(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '\'').map(|word| word.trim_matches('\''));
    format!(" {} ", words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").to_lowercase())
}
