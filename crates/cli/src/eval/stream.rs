use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use sayso_audio::SampleRate;
use sayso_kws::metrics::{Confusion, Event, StreamScore, WINDOW, pair};
use sayso_kws::{Classes, STEP};
use serde_json::{Value, json};

use super::chart::{Chart, sweep};
use super::detector_choice::DetectorChoice;
use super::report::{Output, Report, cells};
use super::test_set::class_named;
use super::timeline;
use crate::files;
use crate::output::{percent, progress};
use crate::recognizer::{ModelChoice, score_file};

#[derive(Args)]
pub struct Stream {
    /// A long recording
    audio: PathBuf,
    /// Its words, in TensorFlow's format: lines like `yes, 3417.5`, in milliseconds
    labels: PathBuf,
    /// Score another system: its CSV or JSON lines, with a `word` and the `time_ms` at which it fired
    #[arg(long, value_name = "FILE", conflicts_with_all = ["detector", "threshold"])]
    detections: Option<PathBuf>,
    /// Those times are the starts of one-second windows, as TensorFlow's tools give them
    #[arg(long, requires = "detections")]
    window_starts: bool,
    #[command(flatten)]
    detector: DetectorChoice,
    #[command(flatten)]
    model: ModelChoice,
    #[command(flatten)]
    output: Output,
}

impl Stream {
    pub fn run(self) -> Result<()> {
        let model = self.model.load()?;
        let (classes, threshold) = (model.classes(), self.detector.threshold.of(&model));
        let length = self.length().with_context(|| self.audio.display().to_string())?;
        let labels = timeline::labels(&self.labels, classes, length)?;
        let has_commands = labels.iter().any(|label| classes.commands().contains(&label.word));
        ensure!(has_commands, "{} has none of the words {}", self.labels.display(), classes.commands().join(", "));

        let (system, detections, curve) = if let Some(path) = &self.detections {
            let mut detections = timeline::detections(path, classes, length)?;
            if self.window_starts {
                detections.iter_mut().for_each(|detection| detection.time += WINDOW);
            }
            (path.display().to_string(), detections, None)
        } else {
            let (mut steps, progress) = (Vec::new(), progress(length.as_secs() as usize, "seconds"));
            score_file(&model, &self.audio, |scores| {
                steps.extend_from_slice(scores);
                progress.set_position((STEP * (steps.len() / classes.labels().len()) as u32).as_secs());
            })?;
            let measure = |threshold| {
                let score = StreamScore::commands(&labels, &self.detector.detect(classes, &steps, threshold));
                (Some(1.0 - score.share(score.correct)), per_hour(score.wrong + score.false_positives, length))
            };
            let curve = self.detector.has_curve().then(|| sweep(threshold, measure));
            (self.detector.describe(&self.model, threshold), self.detector.detect(classes, &steps, threshold), curve)
        };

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

    /// Headers can lie, so the samples are counted.
    fn length(&self) -> Result<Duration> {
        let (mut reader, mut samples) = (files::open(&self.audio)?, 0);
        while let Some(chunk) = reader.next_chunk()? {
            samples += chunk.len() as u64;
        }
        Ok(SampleRate::SPEECH.duration_of(samples))
    }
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
