use std::sync::Arc;
use std::time::Duration;

use sayso_audio::SampleRate;

use crate::taught::{Matcher, Vocabulary};
use crate::typed::{KeywordDetector, Keywords};
use crate::{Classes, Detection, Detector, Model, ModelError, Scorer};

/// A built-in word that fires this soon after a taught one is the same sound.
const SAME_WORD: Duration = Duration::from_millis(400);

/// Turns a stream of samples into the words that were said: the model's commands and any that were taught, or a list
/// of keywords.
pub struct Spotter {
    /// Its `fresh_*` methods show what the last call heard.
    pub scorer: Scorer,
    /// Its threshold holds for taught and typed words too.
    pub detector: Detector,
    classes: Classes,
    default_threshold: f32,
    matcher: Matcher,
    last_taught: Option<Duration>,
    keywords: Option<KeywordDetector>,
}

impl Spotter {
    /// It listens for the model's commands, at the model's own threshold.
    pub fn new(model: &Model) -> Result<Self, ModelError> {
        Ok(Self {
            scorer: Scorer::new(model)?,
            detector: Detector::new(model.classes(), model.threshold()),
            classes: model.classes().clone(),
            default_threshold: model.threshold(),
            matcher: Matcher::new(Arc::default(), model.threshold()),
            last_taught: None,
            keywords: None,
        })
    }

    /// In place of the words that it was taught before. Their classes follow the model's own.
    pub fn teach(&mut self, vocabulary: Arc<Vocabulary>) {
        self.matcher = Matcher::new(vocabulary, self.default_threshold);
    }

    /// From now on it reports these alone, in classes that follow the taught words'. `None` brings all known words back.
    pub fn listen_for(&mut self, keywords: Option<Arc<Keywords>>) {
        self.keywords = keywords.map(KeywordDetector::new);
    }

    fn vocabulary(&self) -> &Vocabulary {
        &self.matcher.vocabulary
    }

    /// The text for a [`Detection::class`]; empty if there is no such class.
    pub fn word(&self, class: usize) -> &str {
        let keywords = self.keywords.iter().flat_map(|detector| detector.keywords.words()).map(|(word, _)| word);
        known_words(&self.classes, self.vocabulary()).chain(keywords).nth(class).unwrap_or_default()
    }

    /// False for the model's own classes, and for all that [`Self::listen_for`] adds.
    pub fn is_taught(&self, class: usize) -> bool {
        class.checked_sub(self.classes.labels().len()).is_some_and(|place| place < self.vocabulary().words().count())
    }

    /// Gives the words that fire in these samples. A piece may have any length, and any rate.
    pub fn push(&mut self, samples: &[f32], rate: SampleRate) -> Result<Vec<Detection>, ModelError> {
        self.scorer.push(samples, rate)?;
        Ok(self.detect())
    }

    /// Ends the stream, gives a word that it ended on, and is then as new.
    pub fn finish(&mut self) -> Result<Vec<Detection>, ModelError> {
        self.scorer.finish()?;
        let detections = self.detect();
        self.detector.reset();
        self.matcher.reset();
        self.last_taught = None;
        self.keywords.iter_mut().for_each(KeywordDetector::reset);
        Ok(detections)
    }

    /// Where both kinds fire for one sound, the taught word wins: it is in the speaker's own voice.
    fn detect(&mut self) -> Vec<Detection> {
        let (mut detections, classes) = (Vec::new(), self.classes.labels().len());
        let sounds = self.scorer.fresh_sounds().zip(self.scorer.fresh_levels());
        let first_keyword = classes + self.vocabulary().words().count();
        for (scores, ((embedding, phonemes), &level)) in self.scorer.fresh_scores().chunks(classes).zip(sounds) {
            let (built_in, time) = (self.detector.step(scores), self.detector.now());
            let taught = self.matcher.step(embedding, phonemes, level, self.detector.threshold);
            let taught = taught.map(|taught| Detection { class: classes + taught.class, time, score: taught.score });
            self.last_taught = taught.map(|_| time).or(self.last_taught);
            let is_claimed = self.matcher.has_a_match() || self.last_taught.is_some_and(|last| time - last < SAME_WORD);
            let known = taught.or(built_in.filter(|_| !is_claimed));
            let Some(keywords) = &mut self.keywords else {
                detections.extend(known);
                continue;
            };
            let mut words = known_words(&self.classes, &self.matcher.vocabulary);
            let known = known.and_then(|found| Some((words.nth(found.class)?, found.score)));
            let keyword =
                keywords.step(Some(phonemes).filter(|row| !row.is_empty()), known, time, self.detector.threshold);
            detections.extend(keyword.map(|found| Detection { class: first_keyword + found.class, ..found }));
        }
        detections
    }
}

fn known_words<'a>(classes: &'a Classes, taught: &'a Vocabulary) -> impl Iterator<Item = &'a str> {
    classes.labels().iter().map(String::as_str).chain(taught.words())
}
