use std::time::Duration;

use serde::Serialize;

use crate::{SILENCE, UNKNOWN};

/// The paper dates a detection at the start of the window that gave it, this long before it fired.
pub const WINDOW: Duration = Duration::from_secs(1);
const TOLERANCE: Duration = Duration::from_millis(750);

/// A label, at the start of its one-second clip; or a detection, at the moment that it fired.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub word: String,
    pub time: Duration,
}

/// Counts, each of which the paper gives as a share of `labels`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct StreamScore {
    pub labels: usize,
    pub matched: usize,
    pub correct: usize,
    pub wrong: usize,
    pub false_positives: usize,
}

impl StreamScore {
    /// The paper's figures, in which `_unknown_` counts both as a label and as a detection.
    pub fn paper(labels: &[Event], detections: &[Event]) -> Self {
        Self::over(labels, detections, |word| word != SILENCE)
    }

    /// The command score: only commands count, and one that is heard in an unknown word is wrong.
    pub fn commands(labels: &[Event], detections: &[Event]) -> Self {
        Self::over(labels, detections, |word| word != SILENCE && word != UNKNOWN)
    }

    pub fn share(&self, count: usize) -> f64 {
        count as f64 / self.labels.max(1) as f64
    }

    fn over(labels: &[Event], detections: &[Event], counts: impl Fn(&str) -> bool) -> Self {
        let labels = in_order(labels, |word| word != SILENCE);
        let mut taken = vec![false; labels.len()];
        let mut score = Self { labels: labels.iter().filter(|label| counts(&label.word)).count(), ..Self::default() };
        for detection in in_order(detections, &counts) {
            let earliest = labels.partition_point(|label| label.time + WINDOW + TOLERANCE < detection.time);
            let Some(label) = labels.get(earliest).filter(|label| label.time + WINDOW <= detection.time + TOLERANCE)
            else {
                score.false_positives += 1;
                continue;
            };
            let is_first = !std::mem::replace(&mut taken[earliest], true);
            score.matched += usize::from(is_first && counts(&label.word));
            if is_first && label.word == detection.word {
                score.correct += 1;
            } else {
                score.wrong += 1;
            }
        }
        score
    }
}

fn in_order(events: &[Event], keep: impl Fn(&str) -> bool) -> Vec<&Event> {
    let mut events: Vec<_> = events.iter().filter(|event| keep(&event.word)).collect();
    events.sort_by_key(|event| event.time);
    events
}
