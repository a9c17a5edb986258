use serde::{Deserialize, Serialize};

pub const SILENCE: &str = "_silence_";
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guess {
    pub class: usize,
    pub score: f32,
}

impl Classes {
    pub const SILENCE: usize = 0;
    pub const UNKNOWN: usize = 1;
    pub const FIRST_COMMAND: usize = 2;

    pub fn labels(&self) -> &[String] {
        &self.labels
    }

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
