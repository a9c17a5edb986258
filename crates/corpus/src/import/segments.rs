//! Cuts a long recording into clips: by Audacity's or Praat's labels, or at its pauses.

use std::ops::Range;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex_lite::Regex;
use sayso_audio::{Sound, speech};
use sayso_campaign::{Word, table};

/// In Praat's long and short formats alike, the values are the numbers and the quoted texts that stand alone.
static PRAAT_VALUE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""((?:[^"]|"")*)"|\[\d*\]|(-?[0-9.]+(?:e[-+]?\d+)?)"#).expect("it is valid"));

pub struct Segment {
    pub word: String,
    /// In seconds.
    pub time: Range<f64>,
}

pub fn by_labels(text: &str) -> Result<Vec<Segment>> {
    let text = table::with_plain_lines(text);
    let segments = if text.contains("\"TextGrid\"") { praat(&text)? } else { audacity(&text)? };
    let labelled: Vec<_> = segments.into_iter().filter(|segment| !segment.word.is_empty()).collect();
    ensure!(!labelled.is_empty(), "it has no labels");
    if let Some(point) = labelled.iter().find(|segment| segment.time.is_empty()) {
        bail!("the label {:?} at {:.2} s marks a point, and a clip needs a stretch", point.word, point.time.start);
    }
    Ok(labelled)
}

/// The words must be said in the campaign's order: each once, or each as often in a row as it has takes.
pub fn at_pauses(sound: &Sound, words: &[Word]) -> Result<Vec<Segment>> {
    let stretches = speech::stretches(sound);
    let takes: usize = words.iter().map(|word| usize::from(word.takes)).sum();
    ensure!(
        [words.len(), takes].contains(&stretches.len()),
        "it has {} stretches of speech between pauses, and the campaign has {} words in {takes} takes; cut out slips \
         and other talk, or label the words",
        stretches.len(),
        words.len(),
    );
    let is_once_each = stretches.len() == words.len();
    let said =
        words.iter().flat_map(|word| std::iter::repeat_n(word, if is_once_each { 1 } else { word.takes.into() }));
    let seconds = |sample: usize| sound.rate.duration_of(sample as u64).as_secs_f64();
    let segment = |(word, at): (&Word, Range<usize>)| Segment {
        word: word.label.clone(),
        time: seconds(at.start)..seconds(at.end),
    };
    Ok(said.zip(stretches).map(segment).collect())
}

/// A line that starts with `\` gives the frequencies of the label above it.
fn audacity(text: &str) -> Result<Vec<Segment>> {
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty() && !line.starts_with('\\'));
    let segment = |line: &str| {
        let (start, rest) = line.trim_start().split_once(char::is_whitespace)?;
        let (end, word) = rest.trim_start().split_once(char::is_whitespace).unwrap_or((rest, ""));
        let [start, end] = [start, end].map(|time| time.trim().replace(',', ".").parse().ok());
        Some(Segment { word: word.trim().into(), time: start?..end? })
    };
    lines
        .map(|(number, line)| {
            segment(line).with_context(|| format!("line {number} is not a start, an end and a label"))
        })
        .collect()
}

/// The tier called "words", or else the only one with intervals.
fn praat(text: &str) -> Result<Vec<Segment>> {
    let values = PRAAT_VALUE.captures_iter(text).filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()));
    let mut values = values.skip_while(|&value| value != "TextGrid").skip(4);
    let mut tiers = Vec::new();
    while let Some(kind) = values.next() {
        let mut next = || values.next().context("the TextGrid is cut short");
        let (name, _, _, count) = (next()?, next()?, next()?, next()?.parse::<usize>()?);
        if kind == "IntervalTier" {
            let interval = |_| {
                Ok(Segment {
                    time: next()?.parse()?..next()?.parse()?,
                    word: next()?.replace("\"\"", "\"").trim().into(),
                })
            };
            tiers.push((name, (0..count).map(interval).collect::<Result<Vec<_>>>()?));
        } else {
            (0..2 * count).try_for_each(|_| next().map(drop))?;
        }
    }
    let is_of_words = |(name, _): &(&str, _)| ["word", "words"].contains(&name.to_lowercase().as_str());
    let place = tiers.iter().position(is_of_words).or((tiers.len() == 1).then_some(0));
    Ok(tiers.swap_remove(place.context("it needs one tier of intervals, or one that is called \"words\"")?).1)
}
