//! Files of words and times: TensorFlow's label files, and other systems' detections.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use sayso_campaign::normalised;
use sayso_kws::Classes;
use sayso_kws::metrics::{Event, WINDOW};

use super::rows::{self, Column, Row};
use super::test_set::class_named;

const WORD: Column = &["word", "label", "command", "keyword"];
const TIME: Column = &["time_ms", "timems", "ms", "time_(ms)"];

/// A word that is not among `classes` is unknown.
pub fn labels(path: &Path, classes: &Classes, length: Duration) -> Result<Vec<Event>> {
    read(path, classes, length, Some(Classes::UNKNOWN))
}

/// A word that is not among `classes` is an error: it would silently count for nothing.
pub fn detections(path: &Path, classes: &Classes, length: Duration) -> Result<Vec<Event>> {
    // A system may fire a little after the audio ends.
    read(path, classes, length + 2 * WINDOW, None)
}

fn read(path: &Path, classes: &Classes, latest: Duration, other: Option<usize>) -> Result<Vec<Event>> {
    let mut seen = HashMap::new();
    let event = |Row { line, cells: [word, time] }: Row<2>| {
        let time = milliseconds(&time).with_context(|| format!("line {line}"))?;
        ensure!(time <= latest, "line {line}: {} ms is after the end of the audio", time.as_millis());
        if let Some(earlier) = seen.insert((normalised(&word), time), line) {
            bail!("line {line} repeats line {earlier}");
        }
        // "yes." is a slip, not another word.
        let is_plain = !word.contains(|c: char| c.is_control() || (c.is_ascii_punctuation() && !"'-_".contains(c)));
        let class = class_named(classes, &word).or(other.filter(|_| is_plain));
        let class =
            class.with_context(|| format!("line {line}: {word:?} is not one of {}", classes.labels().join(", ")))?;
        Ok(Event { word: classes.labels()[class].clone(), time })
    };
    let events = rows::read(path, [WORD, TIME]).and_then(|rows| rows.into_iter().map(event).collect());
    events.with_context(|| path.display().to_string())
}

fn milliseconds(text: &str) -> Result<Duration> {
    if let Some((whole, fraction)) = text.split_once(',') {
        let could_be_thousands = whole.len() <= 3 && fraction.len() == 3;
        ensure!(!could_be_thousands, "the comma in {text:?} could mark thousands or decimals; write it without");
    }
    let number = text.replace(',', ".").parse::<f64>().ok();
    let time = number.and_then(|milliseconds| Duration::try_from_secs_f64(milliseconds / 1000.0).ok());
    time.with_context(|| format!("{text:?} is not a time in milliseconds; expected rows like `yes, 3417.5`"))
}
