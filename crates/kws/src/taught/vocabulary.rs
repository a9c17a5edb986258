//! What a model makes of the lessons, and what it doubts about them.

use std::fmt;

use sayso_audio::SampleRate;
use serde::Serialize;

use super::matcher::{self, Alignment};
use super::prototypes::{Prototype, Space};
use super::{Example, Lesson, Lessons};
use crate::model::Embedding;
use crate::{Detector, Model, ModelError, STEP, Scorer};

/// A template reaches this many steps into the pauses around its word, so a word inside a sentence fits it less.
const BEFORE: usize = 1;
const AFTER: usize = 3;
/// Copies of one file must not make a word unreachable, nor careless examples make it fit anything.
const SPREAD: (f32, f32) = (0.24, 0.48);
/// An example is doubted if it lies this many times further from the others than they do from each other.
const ODD: f32 = 1.5;

/// Why a taught word may be heard badly. It displays as a sentence for whoever taught it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Doubt {
    /// One example sounds unlike the others, and is worth recording again.
    OddExample {
        /// The word that it was meant to be.
        word: String,
        /// It counts from 1.
        example: usize,
    },
    /// Most examples of one taught word would be heard as another.
    Alike {
        /// The later of the two in the vocabulary.
        word: String,
        /// The earlier one.
        other: String,
    },
    /// Most examples set off one of the model's commands. The taught word is the one that is reported.
    BuiltIn {
        /// The taught word.
        word: String,
        /// The command.
        other: String,
    },
}

pub(super) struct Word {
    pub name: String,
    pub templates: Vec<Vec<Embedding>>,
    /// The usual distance between its examples.
    pub spread: f32,
    /// Only a prototype has one. Its one template is in the vocabulary's space.
    pub limit: Option<f32>,
    /// Each whole example, and its distance from the others.
    examples: Vec<(Vec<Embedding>, f32)>,
    /// The model's own word that most of the examples set off.
    built_in: Option<String>,
}

impl Word {
    fn learn(model: &Model, Lesson { word, examples }: &Lesson) -> Result<Self, ModelError> {
        let (mut recordings, mut templates, mut fired) = (Vec::new(), Vec::new(), Vec::new());
        let mut scorer = Scorer::new(model)?;
        for Example { speech, samples } in examples {
            let mut detector = Detector::new(model.classes(), model.threshold());
            fired.extend(detector.push(scorer.push(samples, SampleRate::SPEECH)?));
            let mut heard = scorer.fresh_embeddings().to_vec();
            fired.extend(detector.push(scorer.finish()?));
            heard.extend_from_slice(scorer.fresh_embeddings());
            let [first, last] = [speech.start, speech.end].map(|sample| sample / SampleRate::SPEECH.samples_in(STEP));
            templates.push(heard[first.saturating_sub(BEFORE)..=last + AFTER].to_vec());
            recordings.push(heard);
        }
        let apart = |(place, heard): (usize, &Vec<Embedding>)| {
            let others = distances(&templates, heard).enumerate().filter(|(other, _)| *other != place);
            matcher::nearest_two(others.map(|(_, distance)| distance))
        };
        let apart: Vec<f32> = recordings.iter().enumerate().map(apart).collect();
        let mut sorted = apart.clone();
        sorted.sort_unstable_by(f32::total_cmp);
        let is_usual =
            |class: &usize| 2 * fired.iter().filter(|detection| detection.class == *class).count() > examples.len();
        let built_in = fired.iter().map(|detection| detection.class).find(is_usual);
        Ok(Self {
            name: word.clone(),
            templates,
            spread: sorted[sorted.len() / 2].clamp(SPREAD.0, SPREAD.1),
            limit: None,
            examples: recordings.into_iter().zip(apart).collect(),
            built_in: built_in.map(|class| model.classes().labels()[class].clone()),
        })
    }

    fn of_prototype(Prototype { word, template }: &Prototype, limit: f32) -> Self {
        let (name, templates) = (word.clone(), vec![template.0.clone()]);
        Self { name, templates, spread: 1.0, limit: Some(limit), examples: Vec::new(), built_in: None }
    }

    fn is_taken_for(&self, other: &Self) -> bool {
        let fits = |heard| matcher::misfit(distances(&other.templates, heard), other.spread) < matcher::LIMIT;
        2 * self.examples.iter().filter(|(heard, _)| fits(heard)).count() > self.examples.len()
    }
}

/// Taught words as one model hears them, for [`Spotter::teach`](crate::Spotter::teach). The default has none.
#[derive(Default)]
pub struct Vocabulary {
    pub(super) words: Vec<Word>,
    pub(super) space: Option<Space>,
}

impl Vocabulary {
    /// Runs the model over every example, so make it once and share it.
    pub fn new(model: &Model, lessons: &Lessons) -> Result<Self, ModelError> {
        let mut words: Vec<_> =
            lessons.all().iter().map(|lesson| Word::learn(model, lesson)).collect::<Result<_, _>>()?;
        // Those of other weights stay in the lessons, for when that model is back.
        let prototypes = lessons.prototypes().filter(|prototypes| prototypes.weights == model.fingerprint());
        words.extend(prototypes.iter().flat_map(|all| all.words.iter().map(|one| Word::of_prototype(one, all.limit))));
        Ok(Self { words, space: prototypes.map(|prototypes| prototypes.space.clone()) })
    }

    /// In the order of their classes, which follow the model's own.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(|word| word.name.as_str())
    }

    /// It compares every word with every other, so it is for teaching, and not for listening.
    pub fn doubts(&self) -> Vec<Doubt> {
        let mut doubts = Vec::new();
        for (place, word) in self.words.iter().enumerate().filter(|(_, word)| word.limit.is_none()) {
            let name = || word.name.clone();
            let odd = (1..).zip(&word.examples).filter(|(_, (_, apart))| *apart > ODD * word.spread);
            doubts.extend(odd.map(|(example, _)| Doubt::OddExample { word: name(), example }));
            let built_in = word.built_in.clone().filter(|other| *other != word.name);
            doubts.extend(built_in.map(|other| Doubt::BuiltIn { word: name(), other }));
            let alike = self.words[..place].iter().filter(|other| word.is_taken_for(other) || other.is_taken_for(word));
            doubts.extend(alike.map(|other| Doubt::Alike { word: name(), other: other.name.clone() }));
        }
        doubts
    }
}

/// How near each template comes, anywhere in the recording.
fn distances(templates: &[Vec<Embedding>], recording: &[Embedding]) -> impl Iterator<Item = f32> {
    templates.iter().map(|template| Alignment::nearest(template, recording))
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OddExample { word, example } => write!(f, "example {example} of {word:?} sounds unlike the others"),
            Self::Alike { word, other } => {
                write!(f, "{word:?} and {other:?} sound alike, and may be taken for each other")
            }
            Self::BuiltIn { word, other } => {
                write!(f, "{word:?} sounds like the built-in {other:?}, and may be heard in its place")
            }
        }
    }
}
