//! Another system's scores for each window of a recording: a time, and a column for each class.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use sayso_kws::{Detection, Labels, PaperDetector};
use serde_json::Value;

use super::predictions::FILE;
use super::rows::{self, is_named};
use super::timeline::OVERRUN;
use super::times::{self, Cell, TIME};

pub struct WindowScores {
    pub labels: Labels,
    /// In order of time.
    windows: Vec<(Duration, Vec<f32>)>,
}

/// The names of the columns, and each line's number and cells.
type Table = (Vec<String>, Vec<(usize, Vec<String>)>);

impl WindowScores {
    pub fn read(path: &Path, length: Duration) -> Result<Self> {
        let text = rows::text(path)?;
        let (names, rows) = if rows::is_json(&text) { json_lines(&text)? } else { csv(&text)? };
        if let Some((line, cells)) = rows.iter().find(|(_, cells)| cells.len() != names.len()) {
            bail!("line {line} has {} cells for {} columns", cells.len(), names.len());
        }
        let time = names.iter().position(|name| is_named(TIME, name)).context("there is no `time_ms`")?;
        // pandas writes its index as a column with no name.
        let is_a_class =
            |&column: &usize| column != time && !names[column].is_empty() && !is_named(FILE, &names[column]);
        let columns: Vec<_> = (0..names.len()).filter(is_a_class).collect();
        let labels = Labels::new(columns.iter().map(|&column| &*names[column])).context("the classes are wrong")?;

        let cells = rows.iter().map(|(line, cells)| Cell { line: *line, text: &cells[time], latest: length + OVERRUN });
        let times = times::read(&cells.collect::<Vec<_>>())?;
        let outputs = |(line, cells): &(usize, Vec<String>)| {
            let score = |cell: &String| {
                let score = cell.replace(',', ".").parse().ok().filter(|&score| score < f32::INFINITY);
                score.with_context(|| format!("line {line}: {cell:?} is not a score"))
            };
            columns.iter().map(|&column| score(&cells[column])).collect()
        };
        let outputs: Vec<Vec<f32>> = rows.iter().map(outputs).collect::<Result<_>>()?;
        let are_logits = outputs.iter().flatten().any(|score| !(0.0..=1.001).contains(score));
        let mut windows: Vec<_> =
            times.into_iter().zip(outputs.iter().map(|row| labels.scores(row, are_logits))).collect();
        windows.sort_by_key(|&(time, _)| time);

        let hops = windows.array_windows().map(|[(earlier, _), (later, _)]| (*later - *earlier, *later));
        match hops.min() {
            Some((Duration::ZERO, time)) => bail!("two rows have the time {} ms", time.as_millis()),
            Some((hop, _)) if hop <= PaperDetector::LONGEST_HOP => Ok(Self { labels, windows }),
            _ => bail!("the paper's detector needs a row at least every {} ms", PaperDetector::LONGEST_HOP.as_millis()),
        }
    }

    pub fn detect(&self, threshold: f32) -> Vec<Detection> {
        let mut detector = PaperDetector::new(threshold);
        self.windows.iter().filter_map(|(time, scores)| detector.push(*time, scores)).collect()
    }
}

fn csv(text: &str) -> Result<Table> {
    let records = rows::records(text)?.into_iter().map(|record| (record.line, record.cells));
    // Whatever stands above the header is a title.
    let mut records = records.skip_while(|(_, cells)| !cells.iter().any(|name| is_named(TIME, name)));
    let (_, names) = records.next().context("there is no header like `time_ms,_silence_,_unknown_,yes,no`")?;
    Ok((names, records.collect()))
}

/// The scores stand beside the time, or in an object named `scores`.
fn json_lines(text: &str) -> Result<Table> {
    let (mut names, mut rows) = (Vec::new(), Vec::new());
    for object in rows::objects(text) {
        let (line, mut object) = object?;
        if let Some(Value::Object(scores)) = object.remove("scores") {
            object.retain(|name, _| is_named(TIME, name));
            object.extend(scores);
        }
        if rows.is_empty() {
            names = object.keys().cloned().collect();
        }
        ensure!(object.len() == names.len(), "line {line} has other keys than the first");
        let cell = |name| object.get(name).and_then(rows::cell).with_context(|| format!("line {line} has no `{name}`"));
        rows.push((line, names.iter().map(cell).collect::<Result<_>>()?));
    }
    Ok((names, rows))
}
