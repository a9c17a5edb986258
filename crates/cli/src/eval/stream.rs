use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use sayso_kws::metrics::{Confusion, Event, StreamScore, WINDOW, pair};
use sayso_kws::{Classes, Detection, PaperDetector};
use serde_json::{Value, json};

use super::chart::{Chart, sweep};
use super::listener::{Hearing, Listener, ListenerChoice, event};
use super::report::{Output, Report, cells};
use super::task::in_task;
use super::test_set::class_named;
use super::timeline;
use super::window_scores::WindowScores;
use crate::output::{percent, progress};
use crate::recognizer::stream;
use crate::system::Audio;

#[derive(Args)]
pub struct Stream {
    /// A long recording
    audio: PathBuf,
    /// Its words, in TensorFlow's format: lines like `yes, 3417.5`, in milliseconds
    labels: PathBuf,
    /// Score another system: its CSV or JSON lines, with a `word` and the `time_ms` at which it fired
    #[arg(long, value_name = "FILE", group = "other_system", conflicts_with_all = ["detector", "threshold"])]
    detections: Option<PathBuf>,
    /// Run the paper's detector on another system's scores: rows with a window's end in `time_ms`, and each class
    #[arg(long, value_name = "FILE", group = "other_system", conflicts_with_all = ["detector", "model"])]
    scores: Option<PathBuf>,
    /// Those times are the starts of one-second windows, as TensorFlow's tools give them
    #[arg(long, requires = "other_system")]
    window_starts: bool,
    #[command(flatten)]
    listener: ListenerChoice,
    #[command(flatten)]
    output: Output,
}

/// What a system reports.
struct Reported {
    system: String,
    classes: Classes,
    labels: Vec<Event>,
    /// `None` for detections that were given as they are.
    threshold: Option<f32>,
    at: Box<dyn Fn(f32) -> Vec<Event>>,
}

impl Stream {
    pub fn run(self) -> Result<()> {
        let length = length_of(&self.audio)?;
        let Reported { system, classes, labels, threshold, at } = match (&self.detections, &self.scores) {
            (Some(path), _) => self.detections_in(path, length)?,
            (_, Some(path)) => self.scores_in(path, length)?,
            _ => self.heard(length)?,
        };
        let detect = |threshold| {
            let delay = if self.window_starts { WINDOW } else { Duration::ZERO };
            at(threshold).into_iter().map(|found| Event { time: found.time + delay, ..found }).collect::<Vec<_>>()
        };
        let measure = |threshold| {
            let score = StreamScore::commands(&labels, &detect(threshold));
            (Some(1.0 - score.share(score.correct)), per_hour(score.wrong + score.false_positives, length))
        };
        let curve = threshold.filter(|_| self.listener.has_a_curve()).map(|threshold| sweep(threshold, measure));
        let (classes, threshold) = (&classes, threshold.unwrap_or_default());
        let detections = detect(threshold);

        let (paper, commands) = (StreamScore::paper(&labels, &detections), StreamScore::commands(&labels, &detections));
        let row = |name: &str, score: StreamScore| {
            let shares = [score.matched, score.correct, score.wrong, score.false_positives];
            [cells![name, score.labels], shares.map(|count| percent(score.share(count))).to_vec()].concat()
        };
        let header = cells!["", "labels", "matched", "correct", "wrong", "false"];
        let confusion = confusion(classes, &labels, &detections);
        let figures = json!({
            "seconds": length.as_secs_f64(),
            "commands": shares(commands),
            "paper": shares(paper),
            "confusion": confusion,
            "curve": curve,
        });
        let report = Report {
            title: "Streaming accuracy",
            subject: format!("{system} on {} ({:.1} minutes)", self.audio.display(), length.as_secs_f64() / 60.0),
            tables: vec![vec![header, row("command score", commands), row("the paper's figures", paper)]],
            confusion: Some(confusion),
            chart: curve.map(|curve| Chart::new(&curve, threshold, "wrong and false detections an hour", 1.0)),
        };
        self.output.show(&report, &figures)
    }

    fn heard(&self, length: Duration) -> Result<Reported> {
        let listener = self.listener.load()?;
        let (system, classes) = (listener.describe(), listener.task.classes().clone());
        let labels = timeline::labels(&self.labels, &classes, length)?;
        let (hearing, threshold) = (hear(&listener, &self.audio, length)?, Some(listener.threshold));
        let at = Box::new(move |threshold| listener.events(&hearing, threshold));
        Ok(Reported { system, classes, labels, threshold, at })
    }

    fn detections_in(&self, path: &Path, length: Duration) -> Result<Reported> {
        let classes = self.listener.task.labels()?.classes().clone();
        let labels = timeline::labels(&self.labels, &classes, length)?;
        let detections = timeline::detections(path, &classes, length)?;
        let at = Box::new(move |_| detections.clone());
        Ok(Reported { system: path.display().to_string(), classes, labels, threshold: None, at })
    }

    fn scores_in(&self, path: &Path, length: Duration) -> Result<Reported> {
        let name = path.display().to_string();
        let scores = WindowScores::read(path, length).context(name.clone())?;
        let classes = self.listener.task.given()?.as_ref().unwrap_or(&scores.labels).classes().clone();
        let (in_task, task) = (in_task(&name, scores.labels.classes(), &classes)?, classes.clone());
        let labels = timeline::labels(&self.labels, &classes, length)?;
        let threshold = self.listener.threshold.or(PaperDetector::THRESHOLD);
        let at = Box::new(move |threshold| {
            let in_task = |found: Detection| event(&task, &Detection { class: in_task[found.class], ..found });
            scores.detect(threshold).into_iter().map(in_task).collect()
        });
        let system = format!("{name} with the paper's detector at threshold {threshold}");
        Ok(Reported { system, classes, labels, threshold: Some(threshold), at })
    }
}

/// Headers can lie, so the samples are counted.
pub fn length_of(recording: &Path) -> Result<Duration> {
    stream(recording, |_| Ok(()))
}

pub fn hear(listener: &Listener, recording: &Path, length: Duration) -> Result<Hearing> {
    let progress = progress(length.as_secs() as usize, "seconds");
    listener.hear(&Audio::File(recording.into()), |heard| progress.set_position(heard.as_secs()))
}

pub fn per_hour(count: usize, length: Duration) -> f64 {
    count as f64 * 3600.0 / length.as_secs_f64()
}

fn shares(score: StreamScore) -> Value {
    json!({
        "labels": score.labels,
        "matched": score.share(score.matched),
        "correct": score.share(score.correct),
        "wrong": score.share(score.wrong),
        "false_positives": score.share(score.false_positives),
        "counts": score,
    })
}

/// Silence stands for nothing: for a label that no detection took, and a detection with no label.
fn confusion(classes: &Classes, labels: &[Event], detections: &[Event]) -> Confusion {
    let class = |event: &Event| class_named(classes, &event.word).unwrap_or(Classes::UNKNOWN);
    let mut taken = vec![false; labels.len()];
    let mut outcomes = Vec::new();
    for (detection, label) in pair(labels, detections) {
        label.inspect(|&label| taken[label] = true);
        outcomes.push((label.map_or(Classes::SILENCE, |label| class(&labels[label])), class(detection)));
    }
    for (label, _) in labels.iter().zip(taken).filter(|(_, taken)| !taken) {
        // Saying nothing is the right answer to an unknown word.
        let said = class(label);
        outcomes.push((said, if said == Classes::UNKNOWN { said } else { Classes::SILENCE }));
    }
    Confusion::new(classes.labels(), outcomes)
}
