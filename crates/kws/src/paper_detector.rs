use std::collections::VecDeque;
use std::time::Duration;

use crate::{Classes, Detection, Guess, Pool, STEP};

// The settings of TensorFlow's `RecognizeCommands`, as the paper used it.
const AVERAGED: Duration = Duration::from_millis(500);
const FEWEST_RESULTS: usize = 3;
const THRESHOLD: f32 = 0.7;
const SUPPRESSION: Duration = Duration::from_millis(1500);

/// The paper's model names a word for as long as it fits in the one-second window. Ours names it
/// for a moment, so its result for a window is the pooled score of this many steps.
const STEPS_POOLED: usize = 12;

/// The paper's detector, for comparing figures like for like. It also reports `_unknown_`, and
/// reports a word again only after it has reported another, or silence.
pub struct PaperDetector {
    classes: Classes,
    results: VecDeque<Vec<f32>>,
    now: Duration,
    last: Option<Detection>,
}

impl PaperDetector {
    pub fn detect(classes: &Classes, steps: &[f32]) -> Vec<Detection> {
        let width = classes.labels().len();
        let mut detector = Self { classes: classes.clone(), results: VecDeque::new(), now: Duration::ZERO, last: None };
        (1..=steps.len() / width)
            .filter_map(|end| detector.push(&steps[end.saturating_sub(STEPS_POOLED) * width..end * width]))
            .filter(|detection| detection.class != Classes::SILENCE)
            .collect()
    }

    fn push(&mut self, window: &[f32]) -> Option<Detection> {
        self.now += STEP;
        self.results.push_back(Pool::of(&self.classes, window).scores());
        if STEP * (self.results.len() as u32 - 1) > AVERAGED {
            self.results.pop_front();
        }
        let count = self.results.len();
        let average = |class| self.results.iter().map(|result: &Vec<f32>| result[class]).sum::<f32>() / count as f32;
        let Guess { class, score } = Guess::best((0..self.classes.labels().len()).map(average));
        let is_new = match self.last {
            Some(last) if last.class != Classes::SILENCE => class != last.class && self.now - last.time > SUPPRESSION,
            _ => class != Classes::SILENCE,
        };
        if count < FEWEST_RESULTS || score <= THRESHOLD || !is_new {
            return None;
        }
        self.last = Some(Detection { class, time: self.now, score });
        self.last
    }
}
