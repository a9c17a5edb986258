use serde::{Deserialize, Serialize};

/// The label for no speech, as the Speech Commands dataset spells it.
pub const SILENCE: &str = "_silence_";
/// The label for speech that is none of the commands.
pub const UNKNOWN: &str = "_unknown_";
/// For a model whose file names none.
const LEAST_SPEECH: f32 = 0.05;

/// A model's labels, in the order of its scores: silence, unknown, and then the commands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct Classes {
    labels: Vec<String>,
    /// A clip is silence when all the words together never reach this score.
    pub(crate) least_speech: f32,
}

/// The class that a row of scores favours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guess {
    /// A place in that row.
    pub class: usize,
    /// That class's value in the row.
    pub score: f32,
}

impl Classes {
    /// The place of [`SILENCE`] in every row of scores.
    pub const SILENCE: usize = 0;
    /// The place of [`UNKNOWN`] in every row of scores.
    pub const UNKNOWN: usize = 1;
    /// Every class from this one on is a word to report.
    pub const FIRST_COMMAND: usize = 2;

    /// All of them, so a class is an index into this.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The labels without silence and unknown.
    pub fn commands(&self) -> &[String] {
        &self.labels[Self::FIRST_COMMAND..]
    }
}

impl From<Classes> for Vec<String> {
    fn from(classes: Classes) -> Self {
        classes.labels
    }
}

impl Guess {
    /// Of equal scores, the last. It panics if there are none.
    pub fn best(scores: impl IntoIterator<Item = f32>) -> Self {
        let guesses = scores.into_iter().enumerate().map(|(class, score)| Guess { class, score });
        guesses.max_by(|a, b| a.score.total_cmp(&b.score)).expect("a model has classes")
    }
}

impl TryFrom<Vec<String>> for Classes {
    type Error = &'static str;

    fn try_from(labels: Vec<String>) -> Result<Self, Self::Error> {
        match labels.as_slice() {
            [first, second, _, ..] if first == SILENCE && second == UNKNOWN => {
                Ok(Self { labels, least_speech: LEAST_SPEECH })
            }
            _ => Err("the labels must be _silence_, _unknown_ and then at least one command"),
        }
    }
}
