//! A column of times in milliseconds, as people and programs write them.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::rows::Column;

pub const TIME: Column = &["time_ms", "timems", "ms", "time_(ms)"];

/// No word is said and heard any sooner.
const SOONEST_WORD: Duration = Duration::from_millis(200);

pub struct Cell<'a> {
    pub line: usize,
    pub text: &'a str,
    /// The latest time that its audio allows.
    pub latest: Duration,
}

/// A cell may end in its unit, `ms` or `s`. Others are milliseconds, and are refused if they look like anything else.
pub fn read(cells: &[Cell]) -> Result<Vec<Duration>> {
    let time = |&Cell { line, text, latest }: &Cell| {
        let time = parse(text).with_context(|| format!("line {line}"))?;
        ensure!(time <= latest, "line {line}: {} ms is after the end of the audio", time.as_millis());
        Ok(time)
    };
    let times = cells.iter().map(time).collect::<Result<Vec<_>>>()?;
    let bare: Vec<_> = cells.iter().zip(times.iter().copied()).filter(|(cell, _)| !cell.text.ends_with('s')).collect();
    if let Some((Cell { line, text, .. }, time)) = misread(&bare) {
        bail!(
            "line {line}: {text:?} would be {} ms, but looks like seconds or thousands; \
             write milliseconds like `1360`, or give the unit, like `1.36 s` or `1.36 ms`",
            time.as_micros() as f64 / 1000.0
        );
    }
    Ok(times)
}

/// A cell that shows the column to be in seconds, or to have points between thousands.
fn misread<'a>(cells: &[(&'a Cell<'a>, Duration)]) -> Option<(&'a Cell<'a>, Duration)> {
    let with_a_point = || cells.iter().copied().filter(|(cell, _)| cell.text.contains('.'));
    if with_a_point().all(|(cell, _)| could_mark_thousands(cell.text, '.')) && with_a_point().count() > 0 {
        return with_a_point().next();
    }
    // As seconds, they would all lie in the first thousandth of the audio. In a long one, so may a single true time.
    let are_early = cells.iter().all(|(cell, time)| *time <= cell.latest / 1000);
    let could_be_true = matches!(cells, [(cell, time)] if *time >= SOONEST_WORD && !cell.text.contains(['.', ',']));
    cells.iter().copied().find(|(_, time)| are_early && !could_be_true && !time.is_zero())
}

fn could_mark_thousands(text: &str, mark: char) -> bool {
    text.split_once(mark).is_some_and(|(whole, fraction)| whole.len() <= 3 && fraction.len() == 3)
}

fn parse(text: &str) -> Result<Duration> {
    let (number, in_a_second) = match (text.strip_suffix("ms"), text.strip_suffix('s')) {
        (None, Some(seconds)) => (seconds.trim_end(), 1.0),
        (milliseconds, _) => (milliseconds.unwrap_or(text).trim_end(), 1000.0),
    };
    let is_ambiguous = in_a_second > 1.0 && could_mark_thousands(number, ',');
    ensure!(!is_ambiguous, "the comma in {text:?} could mark thousands or decimals; write it without");
    let number = number.replace(',', ".").parse::<f64>().ok();
    let time = number.and_then(|number| Duration::try_from_secs_f64(number / in_a_second).ok());
    time.with_context(|| format!("{text:?} is not a time in milliseconds; expected rows like `yes, 3417.5`"))
}
