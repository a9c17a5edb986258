//! The file of taught words. It holds the examples' audio, so any later model can learn from it; or prototypes,
//! which hold no one's voice.

use std::ops::{Range, RangeInclusive};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use sayso_audio::{SampleRate, Sound, level, pcm, speech};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::prototypes::Prototypes;
use crate::Model;

/// A file with prototypes has the second, so that a Sayso which knows none does not take it for an empty one.
const FORMAT_VERSIONS: [u32; 2] = [1, 2];
const MOST_WORDS: usize = 20;
const EXAMPLES: RangeInclusive<usize> = 3..=10;
const LONGEST_NAME: usize = 60;
/// Two seconds, and the doubt about where speech ends.
const LONGEST_WORD: usize = SampleRate::SPEECH.samples_in(Duration::from_millis(2200));
/// Of the quiet around a word, this much is kept on either side.
const PAUSE: usize = SampleRate::SPEECH.samples_in(Duration::from_millis(400));
const LEAST_RMS: f32 = 0.001;

/// Why a recording cannot teach a word.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum ExampleFault {
    /// It holds only silence or noise.
    #[error("no word stands out from the background")]
    NoWord,
    /// It holds more than a word or a short phrase.
    #[error("the speech in it lasts over two seconds")]
    TooLong,
}

/// Why taught words cannot be read or added to. Each message can be shown as it is.
#[derive(Debug, thiserror::Error)]
pub enum LessonsError {
    /// The file is malformed, or over [`Lessons::LARGEST_FILE`].
    #[error("this is not a file of taught words, or it is damaged")]
    Damaged,
    /// The file's `format_version`, which this crate does not read.
    #[error("the taught words have format version {0}, which needs a newer Sayso")]
    Version(u32),
    /// The file names a model with another id. Its examples can still be read, without a model.
    #[error(
        "these words were taught on another model; `sayso teach FILE --output NEW` with this model carries them over"
    )]
    OtherModel,
    /// Its prototypes were fitted to another model's file, and mean nothing to this one.
    #[error(
        "these words were taught from a dataset on another model; teach them again from the dataset, with this one"
    )]
    OtherWeights,
    /// The limit is 20 words with examples, and 100 with prototypes.
    #[error("at most {MOST_WORDS} words can be taught by a few examples, and {} from a dataset", Prototypes::MOST)]
    TooManyWords,
    /// The word, and its count of examples, which is not from 3 to 10.
    #[error("a word needs from 3 to 10 good examples, and {0:?} has {1}")]
    Examples(String, usize),
    /// A word's name is empty, is too long, or has a control character.
    #[error("a word's name has from 1 to {LONGEST_NAME} letters, on one line")]
    Name,
}

/// One word at the rate of speech, with some of the quiet around it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Example {
    pub(crate) speech: Range<usize>,
    #[serde(rename = "pcm", with = "base64_pcm")]
    pub(crate) samples: Vec<f32>,
}

impl Example {
    /// Finds the word in a recording of any rate, and keeps up to 400 ms on either side of it.
    pub fn new(recording: &Sound) -> Result<Self, ExampleFault> {
        let sound = recording.resampled(SampleRate::SPEECH);
        let word = speech::span(&sound).filter(|word| level::rms(&sound.samples[word.clone()]) >= LEAST_RMS);
        let word = word.ok_or(ExampleFault::NoWord)?;
        if word.len() > LONGEST_WORD {
            return Err(ExampleFault::TooLong);
        }
        let start = word.start.saturating_sub(PAUSE);
        let kept = &sound.samples[start..sound.samples.len().min(word.end + PAUSE)];
        // As the file will hold them, so that saving changes nothing.
        Ok(Self {
            speech: word.start - start..word.end - start,
            samples: kept.iter().map(|&x| pcm::rounded(x)).collect(),
        })
    }

    fn is_sound(&self) -> bool {
        let Range { start, end } = self.speech;
        start < end
            && end <= self.samples.len()
            && end - start <= LONGEST_WORD
            && self.samples.len() <= LONGEST_WORD + 2 * PAUSE
    }
}

/// One word, as one speaker says it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Lesson {
    /// What is reported when it is heard.
    pub word: String,
    /// [`Lessons::add`] takes from 3 to 10.
    pub examples: Vec<Example>,
}

/// All that has been taught, in the form that is saved. A [`Vocabulary`](super::Vocabulary) makes it ready to listen
/// for.
#[derive(Clone, Default)]
pub struct Lessons {
    lessons: Vec<Lesson>,
    prototypes: Option<Prototypes>,
}

#[derive(Serialize, Deserialize)]
struct File<Words, Prototypes> {
    format_version: u32,
    model: String,
    words: Words,
    #[serde(skip_serializing_if = "Option::is_none")]
    prototypes: Option<Prototypes>,
}

impl Lessons {
    /// Twenty words with ten of the longest examples take under this.
    pub const LARGEST_FILE: usize = 32 << 20;

    /// With `Some` of a model, words that were taught on another are refused.
    pub fn from_file(bytes: &[u8], model: Option<&Model>) -> Result<Self, LessonsError> {
        if bytes.len() > Self::LARGEST_FILE {
            return Err(LessonsError::Damaged);
        }
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let head: File<IgnoredAny, IgnoredAny> = serde_json::from_slice(json).map_err(|_| LessonsError::Damaged)?;
        if !FORMAT_VERSIONS.contains(&head.format_version) {
            return Err(LessonsError::Version(head.format_version));
        } else if model.is_some_and(|model| head.prototypes.is_none() && model.id() != head.model) {
            return Err(LessonsError::OtherModel);
        }
        let file: File<Vec<Lesson>, Prototypes> = serde_json::from_slice(json).map_err(|_| LessonsError::Damaged)?;
        if model
            .zip(file.prototypes.as_ref())
            .is_some_and(|(model, prototypes)| prototypes.weights != model.fingerprint())
        {
            return Err(LessonsError::OtherWeights);
        }
        let mut lessons = file.prototypes.map(Self::of_prototypes).transpose()?.unwrap_or_default();
        for lesson in file.words {
            lesson.examples.iter().all(Example::is_sound).then_some(()).ok_or(LessonsError::Damaged)?;
            lessons.add(lesson)?;
        }
        Ok(lessons)
    }

    /// JSON, which [`Self::from_file`] reads. `model` is a [`Model::id`].
    pub fn to_file(&self, model: &str) -> Vec<u8> {
        let format_version = FORMAT_VERSIONS[usize::from(self.prototypes.is_some())];
        let file = File { format_version, model: model.into(), words: &self.lessons, prototypes: self.prototypes() };
        serde_json::to_vec(&file).expect("it is plain data")
    }

    /// It replaces an earlier lesson of that word.
    pub fn add(&mut self, lesson: Lesson) -> Result<(), LessonsError> {
        if !is_name(&lesson.word) {
            return Err(LessonsError::Name);
        } else if !EXAMPLES.contains(&lesson.examples.len()) {
            return Err(LessonsError::Examples(lesson.word, lesson.examples.len()));
        }
        let word = lesson.word.clone();
        match self.lessons.iter().position(|earlier| earlier.word == word) {
            Some(place) => self.lessons[place] = lesson,
            None if self.lessons.len() < MOST_WORDS => self.lessons.push(lesson),
            None => return Err(LessonsError::TooManyWords),
        }
        self.forget_prototype(&word);
        Ok(())
    }

    /// The other's words replace those of the same name. Its prototypes replace all, since each set has its own space.
    pub fn merge(&mut self, other: Self) -> Result<(), LessonsError> {
        if let Some(prototypes) = other.prototypes {
            self.lessons.retain(|lesson| prototypes.words.iter().all(|prototype| prototype.word != lesson.word));
            self.prototypes = Some(prototypes);
        }
        other.lessons.into_iter().try_for_each(|lesson| self.add(lesson))
    }

    /// Drops its examples or its prototype. A word that was never taught changes nothing.
    pub fn forget(&mut self, word: &str) {
        self.lessons.retain(|lesson| lesson.word != word);
        self.forget_prototype(word);
    }

    /// Those that have examples.
    pub fn all(&self) -> &[Lesson] {
        &self.lessons
    }

    /// Those that have examples, and then those that have prototypes.
    pub fn words(&self) -> impl Iterator<Item = &String> {
        let prototypes = self.prototypes.iter().flat_map(|prototypes| &prototypes.words);
        self.lessons.iter().map(|lesson| &lesson.word).chain(prototypes.map(|prototype| &prototype.word))
    }

    pub(super) fn of_prototypes(prototypes: Prototypes) -> Result<Self, LessonsError> {
        match () {
            () if prototypes.words.len() > Prototypes::MOST => Err(LessonsError::TooManyWords),
            () if !prototypes.words.iter().all(|prototype| is_name(&prototype.word)) => Err(LessonsError::Name),
            () if !prototypes.is_sound() => Err(LessonsError::Damaged),
            () => Ok(Self { lessons: Vec::new(), prototypes: Some(prototypes) }),
        }
    }

    pub(super) fn prototypes(&self) -> Option<&Prototypes> {
        self.prototypes.as_ref()
    }

    fn forget_prototype(&mut self, word: &str) {
        self.prototypes.iter_mut().for_each(|all| all.words.retain(|prototype| prototype.word != word));
        self.prototypes.take_if(|all| all.words.is_empty());
    }
}

fn is_name(word: &str) -> bool {
    (1..=LONGEST_NAME).contains(&word.chars().count()) && !word.contains(char::is_control)
}

/// 16-bit, little-endian.
mod base64_pcm {
    use serde::de::Error;
    use serde::{Deserializer, Serializer};

    use super::*;

    pub fn serialize<S: Serializer>(samples: &[f32], serializer: S) -> Result<S::Ok, S::Error> {
        let bytes: Vec<u8> = samples.iter().flat_map(|&sample| pcm::encode(sample).to_le_bytes()).collect();
        serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<f32>, D::Error> {
        let bytes =
            BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(|_| D::Error::custom("not base 64"))?;
        Ok(bytes.as_chunks().0.iter().map(|&pair| pcm::decode(i16::from_le_bytes(pair))).collect())
    }
}
