use std::time::Duration;

use crate::{Classes, Guess};

/// The audio that one row of scores stands for.
pub const STEP: Duration = Duration::from_millis(40);

/// No one says two words within this time, so a second peak is the same word again.
pub(crate) const SHORTEST_GAP: Duration = Duration::from_millis(400);
/// The last word's score has to fall this low before anything fires again.
const RELEASE: f32 = 0.15;

/// One word that was heard in a stream.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detection {
    /// Which word it is. A spotter's `word` gives its text.
    pub class: usize,
    /// How much audio had been heard when it fired.
    pub time: Duration,
    /// How sure it is, from 0 to 1.
    pub score: f32,
}

/// Reports each command once. It waits for the score to fall rather than for a fixed time, so the
/// same word can be said twice running.
pub struct Detector {
    /// A command fires when its score, averaged over two steps, reaches this. It may change in mid-stream.
    pub threshold: f32,
    previous: Vec<f32>,
    now: Duration,
    held: Option<Detection>,
}

impl Detector {
    /// For rows of scores that have one value for each of `classes`.
    pub fn new(classes: &Classes, threshold: f32) -> Self {
        Self { threshold, previous: vec![0.0; classes.labels().len()], now: Duration::ZERO, held: None }
    }

    /// Takes the next rows of scores, and gives what fires in them.
    pub fn push(&mut self, steps: &[f32]) -> Vec<Detection> {
        steps.chunks(self.previous.len()).filter_map(|scores| self.step(scores)).collect()
    }

    /// For a new stream: time starts at zero again, and the threshold stays.
    pub fn reset(&mut self) {
        self.previous.fill(0.0);
        self.now = Duration::ZERO;
        self.held = None;
    }

    #[cfg(feature = "model")]
    pub(crate) fn now(&self) -> Duration {
        self.now
    }

    pub(crate) fn step(&mut self, scores: &[f32]) -> Option<Detection> {
        self.now += STEP;
        // A one-step spike is not a word.
        let smoothed = |class: usize| (scores[class] + self.previous[class]) / 2.0;
        self.held.take_if(|held| self.now - held.time >= SHORTEST_GAP && smoothed(held.class) < RELEASE);
        let Guess { class, score } = Guess::best((Classes::FIRST_COMMAND..scores.len()).map(smoothed));
        self.previous.copy_from_slice(scores);
        if self.held.is_some() || score < self.threshold {
            return None;
        }
        // The smoothed score has only just crossed the threshold, so the newest says more.
        let class = Classes::FIRST_COMMAND + class;
        self.held = Some(Detection { class, time: self.now, score: score.max(scores[class]) });
        self.held
    }
}
