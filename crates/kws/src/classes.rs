use serde::{Deserialize, Serialize};

pub const SILENCE: &str = "_silence_";
pub const UNKNOWN: &str = "_unknown_";

/// A clip is silence when all the words together never reach this score. Chosen on validation clips.
const LEAST_SPEECH: f32 = 0.1;

/// A model's labels, in the order of its scores: silence, unknown, and then the commands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Classes(Vec<String>);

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
        &self.0
    }

    pub fn commands(&self) -> &[String] {
        &self.0[Self::FIRST_COMMAND..]
    }

    /// One score per class, summing to 1, for a clip whose steps scored `steps`. The model names a
    /// word just after it ends and says "silence" at all other times, so only the peak counts.
    pub fn pool(&self, steps: &[f32]) -> Vec<f32> {
        let mut pooled = vec![0.0; self.0.len()];
        let mut speech = 0.0f32;
        for step in steps.chunks(self.0.len()) {
            let wordiness = 1.0 - step[Self::SILENCE];
            speech = speech.max(wordiness);
            pooled.iter_mut().zip(step).for_each(|(sum, score)| *sum += score * wordiness);
        }
        let words = &mut pooled[Self::UNKNOWN..];
        let total = words.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        let odds = speech * (1.0 - LEAST_SPEECH);
        let is_word = odds / (odds + (1.0 - speech) * LEAST_SPEECH);
        words.iter_mut().for_each(|score| *score *= is_word / total);
        pooled[Self::SILENCE] = 1.0 - is_word;
        pooled
    }

    pub fn top_one(&self, steps: &[f32]) -> Guess {
        Guess::best(self.pool(steps))
    }
}

impl Guess {
    pub(crate) fn best(scores: impl IntoIterator<Item = f32>) -> Self {
        let guesses = scores.into_iter().enumerate().map(|(class, score)| Guess { class, score });
        guesses.max_by(|a, b| a.score.total_cmp(&b.score)).expect("a model has classes")
    }
}

impl TryFrom<Vec<String>> for Classes {
    type Error = &'static str;

    fn try_from(labels: Vec<String>) -> Result<Self, Self::Error> {
        match labels.as_slice() {
            [first, second, _, ..] if first == SILENCE && second == UNKNOWN => Ok(Self(labels)),
            _ => Err("the labels must be _silence_, _unknown_ and then at least one command"),
        }
    }
}
