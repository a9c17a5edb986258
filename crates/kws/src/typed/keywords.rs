use std::sync::Arc;

use sayso_pronounce::{Pronouncer, Pronunciation};

use super::decoder::TOKENS;
use super::{Keyword, KeywordDetector, Warning, warning};
use crate::taught::Vocabulary;
use crate::{Classes, Detection, Detector, Model};

/// Why a list of words cannot be listened for. Each message can be shown as it is.
#[derive(Debug, thiserror::Error)]
pub enum KeywordsError {
    /// A word is blank, or nothing stands before its `=`.
    #[error("a word is empty")]
    Empty,
    /// How many were asked for, which is over 100.
    #[error("there are {0} words, and at most {most} can be listened for", most = Keywords::MOST)]
    TooMany(usize),
    /// This word must be heard by its phonemes, and the model gives none.
    #[error("{0:?} is not one of this model's words, and the model cannot hear typed ones; use the shipped model")]
    NoPhonemes(String),
    /// This word comes with no pronunciation, and there is nothing to find one with.
    #[error("{0:?} cannot be heard without the file of pronunciations")]
    NoPronouncer(String),
    /// The word, and what is wrong with its spelling or its given pronunciation.
    #[error("{0:?} cannot be listened for: {1}")]
    Unsayable(String, sayso_pronounce::Error),
}

/// The way in which a keyword is found.
#[derive(Clone, Debug, PartialEq)]
pub enum HeardAs {
    /// One of the model's commands.
    Class,
    /// By its likeness to what was taught. That wins over a command of the same name.
    Taught,
    /// The likeliest pronunciation comes first.
    Phonemes(Vec<Pronunciation>),
}

/// The only words to report, each with the way in which it is heard.
#[derive(Debug)]
pub struct Keywords {
    words: Vec<(String, HeardAs)>,
    /// How the model's commands sound, so that none is taken for a typed word that is like it.
    pub(super) commands: Vec<(String, Pronunciation)>,
    classes: Classes,
    pub(super) default_threshold: f32,
}

impl Keywords {
    const MOST: usize = 100;

    /// The file of pronunciations is large, so it is fetched only when this says so.
    pub fn need_a_pronouncer(asked: &[Keyword], model: &Model, taught: &Vocabulary) -> bool {
        let is_spelt = |keyword: &Keyword| keyword.pronunciation.is_some() || known(keyword, model, taught).is_none();
        model.phonemes_per_step() == TOKENS && asked.iter().any(is_spelt)
    }

    /// Of a word that is asked for twice, in any case, the first counts.
    pub fn new(
        asked: &[Keyword],
        model: &Model,
        taught: &Vocabulary,
        pronouncer: Option<&Pronouncer>,
    ) -> Result<Self, KeywordsError> {
        if asked.len() > Self::MOST {
            return Err(KeywordsError::TooMany(asked.len()));
        }
        let mut words: Vec<(String, HeardAs)> = Vec::new();
        for keyword in asked {
            if !words.iter().any(|(word, _)| is_same(word, &keyword.word)) {
                let heard_as = known(keyword, model, taught).map_or_else(|| spelt(keyword, model, pronouncer), Ok)?;
                words.push((keyword.word.clone(), heard_as));
            }
        }
        let sound = |word: &String| Some((word.clone(), pronouncer?.pronounce(word).ok()?.swap_remove(0)));
        let commands = model.classes().commands().iter().filter_map(sound).collect();
        Ok(Self { words, commands, classes: model.classes().clone(), default_threshold: model.threshold() })
    }

    /// In the order in which they were asked for, which is that of their classes.
    pub fn words(&self) -> impl Iterator<Item = (&str, &HeardAs)> {
        self.words.iter().map(|(word, heard_as)| (word.as_str(), heard_as))
    }

    /// About typed words that are very short, or sound like another in the list. They are listened for all the same.
    pub fn warnings(&self) -> Vec<Warning> {
        warning::about(self)
    }

    /// What a spotter would report from a stream's rows of scores and phonemes. A class is a place among the words.
    pub fn detect(self: &Arc<Self>, scores: &[f32], phonemes: &[f32], threshold: f32) -> Vec<Detection> {
        let (mut commands, mut keywords) =
            (Detector::new(&self.classes, threshold), KeywordDetector::new(self.clone()));
        let (labels, mut phonemes) = (self.classes.labels(), phonemes.chunks(TOKENS));
        let step = |scores| {
            let known = commands.step(scores).map(|found| (labels[found.class].as_str(), found.score));
            keywords.step(phonemes.next(), known, commands.now(), threshold)
        };
        scores.chunks(labels.len()).filter_map(step).collect()
    }

    /// Of a command or a taught word, if it is listened for as one.
    pub(super) fn place_of(&self, known: &str) -> Option<usize> {
        self.words().position(|(word, heard_as)| is_same(word, known) && !matches!(heard_as, HeardAs::Phonemes(_)))
    }

    /// Each typed word's place and pronunciations.
    pub(super) fn typed(&self) -> impl Iterator<Item = (usize, &[Pronunciation])> {
        self.words.iter().enumerate().filter_map(|(place, (_, heard_as))| match heard_as {
            HeardAs::Phonemes(pronunciations) => Some((place, &pronunciations[..])),
            _ => None,
        })
    }
}

pub(super) fn is_same(one: &str, other: &str) -> bool {
    one.trim().eq_ignore_ascii_case(other.trim())
}

fn known(keyword: &Keyword, model: &Model, taught: &Vocabulary) -> Option<HeardAs> {
    let is_it = |word: &str| keyword.pronunciation.is_none() && is_same(word, &keyword.word);
    let is_a_class = || model.classes().commands().iter().any(|word| is_it(word));
    taught.words().any(is_it).then_some(HeardAs::Taught).or_else(|| is_a_class().then_some(HeardAs::Class))
}

fn spelt(keyword: &Keyword, model: &Model, pronouncer: Option<&Pronouncer>) -> Result<HeardAs, KeywordsError> {
    let word = || keyword.word.clone();
    if model.phonemes_per_step() != TOKENS {
        return Err(KeywordsError::NoPhonemes(word()));
    }
    let pronunciations = match &keyword.pronunciation {
        Some(given) => given.parse().map(|given| vec![given]),
        None => pronouncer.ok_or_else(|| KeywordsError::NoPronouncer(word()))?.pronounce(&keyword.word),
    };
    pronunciations.map(HeardAs::Phonemes).map_err(|error| KeywordsError::Unsayable(word(), error))
}
