use crate::{Classes, Guess};

/// Training meets unknown words about eight times as often as any one command, but a clip is taken to be
/// of any class alike. This undoes that, and was chosen on validation clips.
const UNKNOWN_WEIGHT: f32 = 0.1;

/// Sums a clip's steps up into one answer. The model names a word just after it ends and says
/// "silence" at all other times, so a step counts as much as it is sure that a word has ended.
pub struct Pool {
    sums: Vec<f32>,
    speech: f32,
    least_speech: f32,
}

impl Pool {
    /// Starts with those rows of scores, which may be none.
    pub fn of(classes: &Classes, steps: &[f32]) -> Self {
        let mut pool =
            Self { sums: vec![0.0; classes.labels().len()], speech: 0.0, least_speech: classes.least_speech };
        pool.push(steps);
        pool
    }

    /// Adds more rows, for a clip that is scored in pieces.
    pub fn push(&mut self, steps: &[f32]) {
        for step in steps.chunks(self.sums.len()) {
            let speech = 1.0 - step[Classes::SILENCE];
            self.speech = self.speech.max(speech);
            self.sums.iter_mut().zip(step).for_each(|(sum, score)| *sum += score * speech);
        }
    }

    /// One score per class, summing to 1.
    pub fn scores(&self) -> Vec<f32> {
        let odds = self.speech * (1.0 - self.least_speech);
        let is_word = odds / (odds + (1.0 - self.speech) * self.least_speech);
        let mut words = self.sums[Classes::UNKNOWN..].to_vec();
        words[0] *= UNKNOWN_WEIGHT;
        let total = words.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        std::iter::once(1.0 - is_word).chain(words.iter().map(|sum| is_word * (sum / total))).collect()
    }

    /// The best of [`Self::scores`], which may be silence or unknown.
    pub fn top_one(&self) -> Guess {
        Guess::best(self.scores())
    }
}
