//! The file of taught words. It holds the examples' audio, so any later model can learn from it.

use std::ops::{Range, RangeInclusive};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use sayso_audio::{SampleRate, Sound, level, pcm, speech};
use serde::{Deserialize, Serialize};

const FORMAT_VERSION: u32 = 1;
const MOST_WORDS: usize = 20;
const EXAMPLES: RangeInclusive<usize> = 3..=10;
const LONGEST_NAME: usize = 60;
/// Two seconds, and the doubt about where speech ends.
const LONGEST_WORD: usize = SampleRate::SPEECH.samples_in(Duration::from_millis(2200));
/// Of the quiet around a word, this much is kept on either side.
const PAUSE: usize = SampleRate::SPEECH.samples_in(Duration::from_millis(400));
const LEAST_RMS: f32 = 0.001;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum ExampleFault {
    #[error("no word stands out from the background")]
    NoWord,
    #[error("the speech in it lasts over two seconds")]
    TooLong,
}

#[derive(Debug, thiserror::Error)]
pub enum LessonsError {
    #[error("this is not a file of taught words, or it is damaged")]
    Damaged,
    #[error("the taught words have format version {0}, which needs a newer Sayso")]
    Version(u32),
    #[error(
        "these words were taught on another model; `sayso teach FILE --output NEW` with this model carries them over"
    )]
    OtherModel,
    #[error("at most {MOST_WORDS} words can be taught")]
    TooManyWords,
    #[error("a word needs from 3 to 10 good examples, and {0:?} has {1}")]
    Examples(String, usize),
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

#[derive(Clone, Serialize, Deserialize)]
pub struct Lesson {
    pub word: String,
    pub examples: Vec<Example>,
}

#[derive(Clone, Default)]
pub struct Lessons(Vec<Lesson>);

#[derive(Serialize, Deserialize)]
struct File<Words> {
    format_version: u32,
    model: String,
    words: Words,
}

impl Lessons {
    /// Twenty words with ten of the longest examples take under this.
    pub const LARGEST_FILE: usize = 32 << 20;

    /// With `Some` of a model's id, words that were taught on another are refused.
    pub fn from_file(bytes: &[u8], model: Option<&str>) -> Result<Self, LessonsError> {
        if bytes.len() > Self::LARGEST_FILE {
            return Err(LessonsError::Damaged);
        }
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let head: File<serde::de::IgnoredAny> = serde_json::from_slice(json).map_err(|_| LessonsError::Damaged)?;
        if head.format_version != FORMAT_VERSION {
            return Err(LessonsError::Version(head.format_version));
        } else if model.is_some_and(|model| model != head.model) {
            return Err(LessonsError::OtherModel);
        }
        let file: File<Vec<Lesson>> = serde_json::from_slice(json).map_err(|_| LessonsError::Damaged)?;
        let mut lessons = Self::default();
        for lesson in file.words {
            lesson.examples.iter().all(Example::is_sound).then_some(()).ok_or(LessonsError::Damaged)?;
            lessons.add(lesson)?;
        }
        Ok(lessons)
    }

    pub fn to_file(&self, model: &str) -> Vec<u8> {
        let file = File { format_version: FORMAT_VERSION, model: model.into(), words: &self.0 };
        serde_json::to_vec(&file).expect("it is plain data")
    }

    /// It replaces an earlier lesson of that word.
    pub fn add(&mut self, lesson: Lesson) -> Result<(), LessonsError> {
        if !(1..=LONGEST_NAME).contains(&lesson.word.chars().count()) || lesson.word.contains(char::is_control) {
            return Err(LessonsError::Name);
        } else if !EXAMPLES.contains(&lesson.examples.len()) {
            return Err(LessonsError::Examples(lesson.word, lesson.examples.len()));
        }
        match self.0.iter().position(|earlier| earlier.word == lesson.word) {
            Some(place) => self.0[place] = lesson,
            None if self.0.len() < MOST_WORDS => self.0.push(lesson),
            None => return Err(LessonsError::TooManyWords),
        }
        Ok(())
    }

    pub fn forget(&mut self, word: &str) {
        self.0.retain(|lesson| lesson.word != word);
    }

    pub fn all(&self) -> &[Lesson] {
        &self.0
    }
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
