//! A model with its detector, answering in the classes of a task.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use indicatif::ParallelProgressIterator;
use rayon::prelude::*;
use sayso_audio::SampleRate;
use sayso_kws::metrics::Event;
use sayso_kws::taught::Vocabulary;
use sayso_kws::typed::Keywords;
use sayso_kws::{Classes, Detection, Detector, Guess, Labels, PaperDetector, Pool, STEP, Spotter};

use super::task::{TaskChoice, in_task};
use super::test_set::{Clip, class_named};
use crate::output::progress;
use crate::recognizer::Threshold;
use crate::system::{Audio, System};
use crate::teach;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum DetectorKind {
    /// The one that `sayso spot` and the page use with a Sayso model
    Sayso,
    /// The paper's: a 500 ms average over 0.7, then 1.5 s of silence
    Paper,
}

#[derive(Args, Clone)]
pub struct ListenerChoice {
    #[command(flatten)]
    pub task: TaskChoice,
    /// What turns scores into words [default: sayso; for a classifier, paper]
    #[arg(long, conflicts_with_all = ["keywords", "words"])]
    detector: Option<DetectorKind>,
    #[command(flatten)]
    pub threshold: Threshold,
}

impl ListenerChoice {
    pub fn load(&self) -> Result<Listener> {
        self.load_for(self.task.given()?)
    }

    /// Taught words are matched at one threshold alone.
    pub fn has_a_curve(&self) -> bool {
        self.task.words.is_none()
    }

    /// Without a task, it answers in the model's own classes.
    pub fn load_for(&self, task: Option<Labels>) -> Result<Listener> {
        let (system, name) = (self.task.system.load_whatever_the_labels()?, self.task.system.name());
        let task = task.unwrap_or_else(|| system.labels());
        let answers = if let Some(file) = &self.task.words {
            let model = system.for_other_words()?;
            Some(Answers::Taught(Vocabulary::new(model, &teach::read(file, Some(model))?)?.into()))
        } else if self.task.keywords.is_given() {
            self.task.keywords.load(system.for_other_words()?, &Vocabulary::default())?.map(Answers::Keywords)
        } else {
            None
        };
        let in_classes = || in_task(&name, system.classes(), task.classes()).map(Answers::Classes);
        let answers = answers.map_or_else(in_classes, Ok)?;
        let (kind, threshold) = match (&system, self.detector) {
            (System::Window(_), Some(DetectorKind::Sayso)) => bail!("{name} is a classifier: use --detector paper"),
            (System::Streaming(model), None | Some(DetectorKind::Sayso)) => (DetectorKind::Sayso, model.threshold()),
            _ => (DetectorKind::Paper, PaperDetector::THRESHOLD),
        };
        Ok(Listener { name, task, threshold: self.threshold.or(threshold), system, answers, kind })
    }
}

pub struct Listener {
    pub name: String,
    pub task: Labels,
    pub threshold: f32,
    system: System,
    answers: Answers,
    kind: DetectorKind,
}

enum Answers {
    /// The task's class for each of the model's.
    Classes(Vec<usize>),
    /// They are the task's commands, in order.
    Keywords(Arc<Keywords>),
    /// So are these.
    Taught(Arc<Vocabulary>),
}

/// What the model made of some audio, which can be put through the detector at any threshold.
pub struct Hearing {
    pub length: Duration,
    steps: Vec<f32>,
    /// Kept only for keywords.
    phonemes: Vec<f32>,
    /// For taught words: those that were found at the listener's threshold.
    found: Vec<Detection>,
}

impl Listener {
    pub fn describe(&self) -> String {
        let detector = if self.kind == DetectorKind::Paper { " with the paper's detector" } else { "" };
        format!("{}{detector} at threshold {}", self.name, self.threshold)
    }

    /// Then hearing a clip costs 25 times as much as classifying it.
    pub fn slides_a_window(&self) -> bool {
        matches!(self.system, System::Window(_))
    }

    /// `heard` is told how far it has come.
    pub fn hear(&self, audio: &Audio, heard: impl Fn(Duration)) -> Result<Hearing> {
        let (mut steps, mut phonemes) = (Vec::new(), Vec::new());
        // The model's own scores are needed for taught words too: they tell silence from an unknown word.
        let found = match &self.answers {
            Answers::Taught(vocabulary) => self.spot(vocabulary, audio)?,
            _ => Vec::new(),
        };
        let length = self.system.score(audio, |scores, sounds| {
            steps.extend_from_slice(scores);
            if matches!(self.answers, Answers::Keywords(_)) {
                phonemes.extend_from_slice(sounds);
            }
            heard(STEP * (steps.len() / self.system.classes().labels().len()) as u32);
        })?;
        Ok(Hearing { length, steps, phonemes, found })
    }

    fn spot(&self, vocabulary: &Arc<Vocabulary>, audio: &Audio) -> Result<Vec<Detection>> {
        let (mut spotter, mut found) = (Spotter::new(self.system.for_other_words()?)?, Vec::new());
        spotter.detector.threshold = self.threshold;
        spotter.teach(vocabulary.clone());
        audio.stream(|piece| spotter.push(piece, SampleRate::SPEECH).map(|more| found.extend(more)))?;
        found.extend(spotter.finish()?);
        let in_task = |found: Detection| {
            Some(Detection { class: class_named(self.task.classes(), spotter.word(found.class))?, ..found })
        };
        Ok(found.into_iter().filter_map(in_task).collect())
    }

    pub fn hear_files(&self, files: &[PathBuf]) -> Result<Vec<Hearing>> {
        let hear = |file: &PathBuf| self.hear(&Audio::File(file.clone()), |_| ());
        files.par_iter().progress_with(progress(files.len(), "files")).map(hear).collect()
    }

    /// The best guess for each clip.
    pub fn classify(&self, clips: &[Clip]) -> Result<Vec<usize>> {
        let guess = |clip: &Clip| match &self.answers {
            Answers::Classes(in_task) => Ok(in_task[Guess::best(self.system.classify(&clip.audio)?).class]),
            Answers::Keywords(_) | Answers::Taught(_) => Ok(self.pooled_guess(&self.hear(&clip.audio, |_| ())?)),
        };
        clips.par_iter().progress_with(progress(clips.len(), "clips")).map(guess).collect()
    }

    /// As [`Self::classify`] would guess, for a Sayso model that has heard the clip already.
    pub fn pooled_guess(&self, hearing: &Hearing) -> usize {
        let pooled = || Pool::of(self.system.classes(), &hearing.steps).top_one().class;
        match &self.answers {
            Answers::Classes(in_task) => in_task[pooled()],
            Answers::Taught(_) => hearing.found.first().map_or(pooled().min(Classes::UNKNOWN), |found| found.class),
            // Keywords have no score until they are detected.
            Answers::Keywords(_) => {
                self.detect(hearing, self.threshold).first().map_or(pooled().min(Classes::UNKNOWN), |found| found.class)
            }
        }
    }

    /// Unknown words too, if the detector reports them.
    pub fn detect(&self, Hearing { steps, phonemes, found, .. }: &Hearing, threshold: f32) -> Vec<Detection> {
        let in_task = match &self.answers {
            Answers::Classes(in_task) => in_task,
            Answers::Taught(_) => return found.clone(),
            Answers::Keywords(keywords) => {
                let in_task = |found: Detection| Detection { class: Classes::FIRST_COMMAND + found.class, ..found };
                return keywords.detect(steps, phonemes, threshold).into_iter().map(in_task).collect();
            }
        };
        let (classes, mut paper) = (self.system.classes(), PaperDetector::new(threshold));
        let mut detections = match (&self.system, self.kind) {
            (System::Streaming(_), DetectorKind::Sayso) => Detector::new(classes, threshold).push(steps),
            (System::Streaming(_), DetectorKind::Paper) => paper.over_steps(classes, steps),
            (System::Window(_), _) => {
                let windows = (1..).zip(steps.chunks(classes.labels().len()));
                windows.filter_map(|(step, scores)| paper.push(STEP * step, scores)).collect()
            }
        };
        detections.iter_mut().for_each(|found| found.class = in_task[found.class]);
        detections
    }

    pub fn events(&self, hearing: &Hearing, threshold: f32) -> Vec<Event> {
        self.detect(hearing, threshold).iter().map(|found| event(self.task.classes(), found)).collect()
    }
}

pub fn event(classes: &Classes, found: &Detection) -> Event {
    Event { word: classes.labels()[found.class].clone(), time: found.time }
}
