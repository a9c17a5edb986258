//! What a model makes of the lessons, and what it doubts about them.

use std::fmt;

use sayso_audio::SampleRate;
use serde::Serialize;

use super::matcher::{self, Alignment};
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

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Doubt {
    /// It counts from 1.
    OddExample {
        word: String,
        example: usize,
    },
    Alike {
        word: String,
        other: String,
    },
    /// The taught word is the one that is reported.
    BuiltIn {
        word: String,
        other: String,
    },
}

pub(super) struct Word {
    pub name: String,
    pub templates: Vec<Vec<Embedding>>,
    /// The usual distance between its examples.
    pub spread: f32,
}

#[derive(Default)]
pub struct Vocabulary {
    pub(super) words: Vec<Word>,
    pub doubts: Vec<Doubt>,
}

impl Vocabulary {
    pub fn new(model: &Model, lessons: &Lessons) -> Result<Self, ModelError> {
        let (mut vocabulary, mut recordings) = (Self::default(), Vec::new());
        for lesson in lessons.all() {
            recordings.push(vocabulary.learn(model, lesson)?);
        }
        for (place, word) in vocabulary.words.iter().enumerate() {
            let is_taken_for = |a: usize, b: usize| {
                let other = &vocabulary.words[b];
                let fits = |heard: &&Vec<Embedding>| {
                    matcher::misfit(distances(&other.templates, heard), other.spread) < matcher::LIMIT
                };
                2 * recordings[a].iter().filter(fits).count() > recordings[a].len()
            };
            for earlier in (0..place).filter(|&earlier| is_taken_for(place, earlier) || is_taken_for(earlier, place)) {
                vocabulary
                    .doubts
                    .push(Doubt::Alike { word: word.name.clone(), other: vocabulary.words[earlier].name.clone() });
            }
        }
        Ok(vocabulary)
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(|word| word.name.as_str())
    }

    /// Gives each whole example's embeddings.
    fn learn(&mut self, model: &Model, Lesson { word, examples }: &Lesson) -> Result<Vec<Vec<Embedding>>, ModelError> {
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
        let spread = sorted[sorted.len() / 2].clamp(SPREAD.0, SPREAD.1);
        let odd = (1..).zip(apart).filter(|(_, apart)| *apart > ODD * spread);
        self.doubts.extend(odd.map(|(example, _)| Doubt::OddExample { word: word.clone(), example }));

        let is_usual =
            |class: &usize| 2 * fired.iter().filter(|detection| detection.class == *class).count() > examples.len();
        let other = fired
            .iter()
            .map(|detection| detection.class)
            .find(is_usual)
            .map(|class| model.classes().labels()[class].clone());
        self.doubts
            .extend(other.filter(|other| other != word).map(|other| Doubt::BuiltIn { word: word.clone(), other }));
        self.words.push(Word { name: word.clone(), templates, spread });
        Ok(recordings)
    }
}

/// How near each template comes, anywhere in the recording.
fn distances(templates: &[Vec<Embedding>], recording: &[Embedding]) -> impl Iterator<Item = f32> {
    templates.iter().map(|template| {
        let mut alignment = Alignment::new(template.len());
        recording.iter().map(|step| alignment.advance(template, step)).fold(f32::INFINITY, f32::min)
    })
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
