//! Files of words and times: TensorFlow's label files, and other systems' detections.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use sayso_campaign::normalised;
use sayso_kws::Classes;
use sayso_kws::metrics::{Event, WINDOW};

use super::predictions::{FILE, FileNames};
use super::rows::{self, Column, Row};
use super::test_set::class_named;
use super::times::{self, Cell, TIME};

const WORD: Column = &["word", "label", "command", "keyword"];

/// A system may fire a little after the audio ends.
pub const OVERRUN: Duration = WINDOW.saturating_mul(2);

struct Entry {
    line: usize,
    recording: usize,
    word: String,
    time: String,
}

/// A word that is not among `classes` is unknown.
pub fn labels(path: &Path, classes: &Classes, length: Duration) -> Result<Vec<Event>> {
    let labels = of_one_recording(path, classes, length, Some(Classes::UNKNOWN))?;
    if !labels.iter().any(|label| classes.commands().contains(&label.word)) {
        bail!("{} has none of the words {}", path.display(), classes.commands().join(", "));
    }
    Ok(labels)
}

/// A word that is not among `classes` is an error: it would silently count for nothing.
pub fn detections(path: &Path, classes: &Classes, length: Duration) -> Result<Vec<Event>> {
    of_one_recording(path, classes, length + OVERRUN, None)
}

/// Those in each of `files`, from rows that also name the file.
pub fn detections_in(
    path: &Path,
    classes: &Classes,
    files: &[PathBuf],
    lengths: &[Duration],
) -> Result<Vec<Vec<Event>>> {
    let read = || {
        let names = FileNames::of(files)?;
        let entry = |Row { line, cells: [file, word, time] }: Row<3>| {
            Ok(Entry { line, recording: names.place_of(&file).with_context(|| format!("line {line}"))?, word, time })
        };
        let entries = rows::read(path, [FILE, WORD, TIME])?.into_iter().map(entry).collect::<Result<Vec<_>>>()?;
        events(&entries, classes, &lengths.iter().map(|&length| length + OVERRUN).collect::<Vec<_>>(), None)
    };
    read().with_context(|| path.display().to_string())
}

fn of_one_recording(path: &Path, classes: &Classes, latest: Duration, other: Option<usize>) -> Result<Vec<Event>> {
    let read = || {
        let entry = |Row { line, cells: [word, time] }: Row<2>| Entry { line, recording: 0, word, time };
        let entries: Vec<_> = rows::read(path, [WORD, TIME])?.into_iter().map(entry).collect();
        anyhow::Ok(events(&entries, classes, &[latest], other)?.remove(0))
    };
    read().with_context(|| path.display().to_string())
}

fn events(entries: &[Entry], classes: &Classes, latest: &[Duration], other: Option<usize>) -> Result<Vec<Vec<Event>>> {
    let cells =
        entries.iter().map(|entry| Cell { line: entry.line, text: &entry.time, latest: latest[entry.recording] });
    let (mut events, mut seen) = (vec![Vec::new(); latest.len()], HashMap::new());
    for (Entry { line, recording, word, .. }, time) in entries.iter().zip(times::read(&cells.collect::<Vec<_>>())?) {
        if let Some(earlier) = seen.insert((recording, normalised(word), time), line) {
            bail!("line {line} repeats line {earlier}");
        }
        // "yes." is a slip, not another word.
        let is_plain = !word.contains(|c: char| c.is_control() || (c.is_ascii_punctuation() && !"'-_".contains(c)));
        let class = class_named(classes, word).or(other.filter(|_| is_plain));
        let class =
            class.with_context(|| format!("line {line}: {word:?} is not one of {}", classes.labels().join(", ")))?;
        events[*recording].push(Event { word: classes.labels()[class].clone(), time });
    }
    Ok(events)
}
