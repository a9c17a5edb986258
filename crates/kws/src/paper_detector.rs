use std::collections::VecDeque;
use std::time::Duration;

use crate::{Classes, Detection, Guess, Pool, STEP};

// The settings of TensorFlow's `RecognizeCommands`, as the paper used it.
const AVERAGED: Duration = Duration::from_millis(500);
const FEWEST_RESULTS: u32 = 3;
const SUPPRESSION: Duration = Duration::from_millis(1500);

/// The paper's model names a word for as long as it fits in the one-second window. Ours names it
/// for a moment, so its result for a window is the pooled score of this many steps.
const STEPS_POOLED: usize = 12;

/// The paper's detector, for classifiers of a window and for comparing figures like for like. It also reports
/// `_unknown_`, and reports a word again only after it has reported another, or silence.
pub struct PaperDetector {
    /// A class fires when its score, averaged over 500 ms, is above this.
    pub threshold: f32,
    results: VecDeque<(Duration, Vec<f32>)>,
    last: Option<Detection>,
}

impl PaperDetector {
    /// The default of TensorFlow's `RecognizeCommands`.
    pub const THRESHOLD: f32 = 0.7;
    /// With results further apart, it never has enough of them.
    pub const LONGEST_HOP: Duration = AVERAGED.checked_div(FEWEST_RESULTS - 1).unwrap();

    /// For one stream; the next needs a new detector.
    pub fn new(threshold: f32) -> Self {
        Self { threshold, results: VecDeque::new(), last: None }
    }

    /// Over a Sayso model's rows of scores.
    pub fn over_steps(mut self, classes: &Classes, steps: &[f32]) -> Vec<Detection> {
        let width = classes.labels().len();
        let result = |end: usize| Pool::of(classes, &steps[end.saturating_sub(STEPS_POOLED) * width..end * width]);
        (1..=steps.len() / width).filter_map(|end| self.push(STEP * end as u32, &result(end).scores())).collect()
    }

    /// Takes the scores of the window that ends at `time`, which is later than the last.
    pub fn push(&mut self, time: Duration, scores: &[f32]) -> Option<Detection> {
        self.results.push_back((time, scores.to_vec()));
        while self.results.pop_front_if(|(end, _)| time - *end > AVERAGED).is_some() {}
        let count = self.results.len();
        let average = |class: usize| self.results.iter().map(|(_, scores)| scores[class]).sum::<f32>() / count as f32;
        let Guess { class, score } = Guess::best((0..scores.len()).map(average));
        let is_new = match self.last {
            Some(last) if last.class != Classes::SILENCE => class != last.class && time - last.time > SUPPRESSION,
            _ => class != Classes::SILENCE,
        };
        if count < FEWEST_RESULTS as usize || score <= self.threshold || !is_new {
            return None;
        }
        self.last = Some(Detection { class, time, score });
        self.last.filter(|_| class != Classes::SILENCE)
    }
}
