//! Several systems on the same audio, side by side, with confidence intervals.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{ArgGroup, Args};
use sayso_kws::metrics::{Estimate, StreamScore};
use sayso_kws::{Classes, Labels};
use serde::Serialize;
use serde_json::json;

use super::listener::{Listener, ListenerChoice};
use super::report::{Output, Report, cells};
use super::test_set::{Selection, TestSet};
use super::{predictions, stream, timeline};
use crate::files;
use crate::output::{count, percent};

const SHIPPED: &str = "shipped";

#[derive(Args)]
#[command(group(ArgGroup::new("audio").required(true).multiple(true).args(["clips", "stream", "speech"])))]
#[command(mut_arg("model", |model| model.hide(true).conflicts_with("systems")))]
pub struct Compare {
    /// Each is `shipped`, an .onnx file, or a file as for `top-one --predictions`. A classifier NAME.onnx takes
    /// NAME.labels.txt and NAME.features.json where they exist, and else --labels and --features
    #[arg(required = true, num_args = 2.., value_name = "SYSTEM")]
    systems: Vec<PathBuf>,
    /// Measure top-one accuracy on these clips, as `eval top-one` does
    #[arg(long, value_name = "DIR")]
    clips: Option<PathBuf>,
    /// Measure the command score on this recording and its words, as `eval stream` does
    #[arg(long, num_args = 2, value_names = ["AUDIO", "WORDS"], action = clap::ArgAction::Set)]
    stream: Vec<PathBuf>,
    /// Count false alarms in this audio, as `eval false-alarms` does
    #[arg(long, value_name = "PATH")]
    speech: Vec<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    listener: ListenerChoice,
    #[command(flatten)]
    output: Output,
}

/// A file of predictions has no model, and so no figures but those on clips.
type Entrant<'a> = (&'a Path, Option<Listener>);

struct Measure {
    key: &'static str,
    name: String,
    show: fn(f64) -> String,
    /// For each system.
    figures: Vec<Option<Figure>>,
}

#[derive(Serialize)]
struct Figure {
    count: i64,
    #[serde(flatten)]
    estimate: Estimate,
}

impl Figure {
    fn share(count: usize, trials: usize) -> Self {
        Self { count: count as i64, estimate: Estimate::share(count, trials) }
    }

    fn an_hour(count: usize, length: Duration) -> Self {
        Self { count: count as i64, estimate: Estimate::rate(count, length.as_secs_f64() / 3600.0) }
    }
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let (mut task, mut entrants) = (self.listener.task.given()?, Vec::new());
        for path in &self.systems {
            let listener = self.choice_for(path).map(|choice| choice.load_for(task.clone())).transpose()?;
            task = task.or_else(|| Some(listener.as_ref()?.task.clone()));
            entrants.push((path.as_path(), listener));
        }
        let task = task.map_or_else(|| self.listener.task.labels(), Ok)?;

        let (mut measures, mut audio) = (Vec::new(), Vec::new());
        if let Some(folder) = &self.clips {
            let set = TestSet::balanced(folder, &task, &self.selection)?;
            measures.extend(on_clips(&entrants, &set, &task)?);
            audio.push(format!("{}, {}", folder.display(), set.origin));
        }
        if let [recording, words] = &self.stream[..] {
            measures.extend(on_a_stream(&entrants, recording, words, task.classes())?);
            audio.push(recording.display().to_string());
        }
        if !self.speech.is_empty() {
            let files = files::find(&self.speech)?;
            measures.push(in_speech(&entrants, &files)?);
            audio.push(format!("{} of speech", count(files.len(), "file")));
        }

        let names = entrants.iter().map(|(path, _)| path.display().to_string());
        let mut rows = vec![[cells!["with 95% intervals"], names.clone().collect()].concat()];
        let thresholds: Vec<_> = entrants.iter().map(|(_, listener)| Some(listener.as_ref()?.threshold)).collect();
        for Measure { name, show, figures, .. } in &measures {
            let cell = |Figure { estimate: Estimate { value, low, high }, .. }: &Figure| {
                format!("{} ({} to {})", show(*value), show(*low), show(*high))
            };
            rows.push(row(name, figures.iter().map(|figure| figure.as_ref().map(cell))));
        }
        if !(self.stream.is_empty() && self.speech.is_empty()) {
            rows.push(row("threshold", thresholds.iter().map(|threshold| threshold.map(|score| score.to_string()))));
        }
        let system = |(place, name): (usize, String)| {
            let mut system = json!({"name": name, "threshold": thresholds[place].map(crate::output::rounded)});
            measures.iter().for_each(|measure| system[measure.key] = json!(measure.figures[place]));
            system
        };
        let subject = format!("{} on {}", count(entrants.len(), "system"), audio.join("; "));
        let report = Report { title: "Comparison", subject, tables: vec![rows], confusion: None, chart: None };
        self.output.show(&report, &json!({"systems": names.enumerate().map(system).collect::<Vec<_>>()}))
    }

    fn choice_for(&self, path: &Path) -> Option<ListenerChoice> {
        let mut choice = self.listener.clone();
        let system = &mut choice.task.system;
        let beside = |ending: &str| Some(path.with_extension(ending)).filter(|file| file.exists());
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("onnx")) {
            system.model = Some(path.into());
            system.labels = beside("labels.txt").or(system.labels.take());
            system.features = beside("features.json").or(system.features.take());
        }
        (system.model.is_some() || path == SHIPPED).then_some(choice)
    }
}

fn row(name: &str, cells: impl Iterator<Item = Option<String>>) -> Vec<String> {
    [name.into()].into_iter().chain(cells.map(|cell| cell.unwrap_or("–".into()))).collect()
}

fn of_each_model<T>(entrants: &[Entrant], measure: impl Fn(&Listener) -> Result<T>) -> Result<Vec<Option<T>>> {
    entrants.iter().map(|(_, listener)| listener.as_ref().map(&measure).transpose()).collect()
}

fn on_clips(entrants: &[Entrant], set: &TestSet, task: &Labels) -> Result<[Measure; 2]> {
    let is_right = |(path, listener): &Entrant| {
        let guesses = match listener {
            Some(listener) => listener.classify(&set.clips)?,
            None => predictions::read(path, set, task.classes()).with_context(|| path.display().to_string())?,
        };
        Ok(set.clips.iter().zip(guesses).map(|(clip, guess)| clip.class == guess).collect())
    };
    let (results, clips): (Vec<Vec<bool>>, _) =
        (entrants.iter().map(is_right).collect::<Result<_>>()?, set.clips.len());
    let accuracy = |result: &Vec<bool>| Some(Figure::share(result.iter().filter(|&&is_right| is_right).count(), clips));
    let gain = |result: &Vec<bool>| {
        let [lost, won] = [(&true, &false), (&false, &true)]
            .map(|outcome| results[0].iter().zip(result).filter(|&pair| pair == outcome).count());
        Some(Figure { count: won as i64 - lost as i64, estimate: Estimate::gain(lost, won, clips) })
    };
    Ok([
        Measure {
            key: "top_one",
            name: format!("top-one, of {}", count(clips, "clip")),
            show: percent,
            figures: results.iter().map(accuracy).collect(),
        },
        Measure {
            key: "top_one_gain",
            name: "points more than the first".into(),
            show: |gain| format!("{:+.2}", gain * 100.0),
            figures: [None].into_iter().chain(results[1..].iter().map(gain)).collect(),
        },
    ])
}

fn on_a_stream(entrants: &[Entrant], recording: &Path, words: &Path, classes: &Classes) -> Result<[Measure; 2]> {
    let length = stream::length_of(recording)?;
    let labels = timeline::labels(words, classes, length)?;
    let scores = of_each_model(entrants, |listener| {
        Ok(StreamScore::commands(
            &labels,
            &listener.events(&stream::hear(listener, recording, length)?, listener.threshold),
        ))
    })?;
    let figures = |figure: &dyn Fn(StreamScore) -> Figure| scores.iter().map(|score| score.map(figure)).collect();
    Ok([
        Measure {
            key: "stream_correct",
            name: format!("stream: correct, of {}", count(StreamScore::commands(&labels, &[]).labels, "command")),
            show: percent,
            figures: figures(&|score| Figure::share(score.correct, score.labels)),
        },
        Measure {
            key: "stream_errors_per_hour",
            name: "stream: wrong and false, an hour".into(),
            show: |rate| format!("{rate:.2}"),
            figures: figures(&|score| Figure::an_hour(score.wrong + score.false_positives, length)),
        },
    ])
}

fn in_speech(entrants: &[Entrant], files: &[PathBuf]) -> Result<Measure> {
    let figures = of_each_model(entrants, |listener| {
        let hearings = listener.hear_files(files)?;
        let detections = hearings.iter().flat_map(|hearing| listener.detect(hearing, listener.threshold));
        let alarms = detections.filter(|found| found.class >= Classes::FIRST_COMMAND).count();
        Ok(Figure::an_hour(alarms, hearings.iter().map(|hearing| hearing.length).sum()))
    })?;
    let name = "false alarms an hour".into();
    Ok(Measure { key: "false_alarms_per_hour", name, show: |rate| format!("{rate:.2}"), figures })
}
