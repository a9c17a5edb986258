use std::time::Duration;

use serde::Serialize;

use crate::{SILENCE, UNKNOWN};

/// The paper dates a detection at the start of the window that gave it, this long before it fired.
pub const WINDOW: Duration = Duration::from_secs(1);
const TOLERANCE: Duration = Duration::from_millis(750);

/// A label, at the start of its one-second clip; or a detection, at the moment that it fired.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// A command, [`UNKNOWN`] or [`SILENCE`].
    pub word: String,
    /// From the start of the stream.
    pub time: Duration,
}

/// Counts, each of which the paper gives as a share of `labels`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct StreamScore {
    /// The words that were said.
    pub labels: usize,
    /// Labels that have a detection within 750 ms, right or wrong.
    pub matched: usize,
    /// Detections that are the first at their label, and name its word.
    pub correct: usize,
    /// Detections that name another word than their label, or are not the first at it.
    pub wrong: usize,
    /// Detections with no label within 750 ms.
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

    /// Divides one of the counts by `labels`, or by 1 if there are none.
    pub fn share(&self, count: usize) -> f64 {
        count as f64 / self.labels.max(1) as f64
    }

    fn over(labels: &[Event], detections: &[Event], counts: impl Fn(&str) -> bool) -> Self {
        let mut taken = vec![false; labels.len()];
        let mut score = Self { labels: labels.iter().filter(|label| counts(&label.word)).count(), ..Self::default() };
        for (detection, label) in pair(labels, detections).filter(|(detection, _)| counts(&detection.word)) {
            let Some(label) = label else {
                score.false_positives += 1;
                continue;
            };
            let is_first = !std::mem::replace(&mut taken[label], true);
            score.matched += usize::from(is_first && counts(&labels[label].word));
            if is_first && labels[label].word == detection.word {
                score.correct += 1;
            } else {
                score.wrong += 1;
            }
        }
        score
    }
}

/// Each detection in order of time, with the index of the earliest label within the tolerance.
pub fn pair<'a>(labels: &[Event], detections: &'a [Event]) -> impl Iterator<Item = (&'a Event, Option<usize>)> {
    let mut spoken: Vec<usize> = (0..labels.len()).filter(|&label| labels[label].word != SILENCE).collect();
    spoken.sort_by_key(|&label| labels[label].time);
    let mut detections: Vec<_> = detections.iter().collect();
    detections.sort_by_key(|detection| detection.time);
    detections.into_iter().map(move |detection| {
        let due = |label: usize| labels[label].time + WINDOW;
        let earliest = spoken.partition_point(|&label| due(label) + TOLERANCE < detection.time);
        (detection, spoken.get(earliest).copied().filter(|&label| due(label) <= detection.time + TOLERANCE))
    })
}
