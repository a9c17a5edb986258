//! Reads an organiser's words: one a line, or a spreadsheet with or without a header.

use std::collections::HashMap;

use crate::{caseless, is_label, label_for, normalised, without_invisibles};
use anyhow::{Context, Result, bail, ensure};

use super::number::number;
use super::separators::{self, is_separator};
use super::unknown_header::sign_of_header;
use crate::table::{self, Record};

/// In the order that a table without a header has them. The first name is the one that messages use.
const COLUMNS: [&[&str]; 6] = [
    &["prompt", "prompts", "word", "words", "phrase", "phrases", "command", "commands", "text"],
    &["label", "labels", "folder"],
    &["spellings", "spelling", "other_spellings", "also", "alternatives", "aliases"],
    &["takes", "repetitions"],
    &["goal", "target"],
    &["distractor", "distractors", "is_distractor"],
];
const PROMPT: usize = 0;
const LABEL: usize = 1;
const SPELLINGS: usize = 2;
const TAKES: usize = 3;
const GOAL: usize = 4;
const DISTRACTOR: usize = 5;
const NAME_THEM: &str = "name the columns in a first row: prompt, label, spellings, takes, goal, distractor";

/// Where each of the columns is.
type Places = [Option<usize>; COLUMNS.len()];

pub struct Entry {
    pub prompt: String,
    pub label: String,
    pub spellings: Vec<String>,
    pub takes: Option<u16>,
    pub goal: Option<u32>,
    pub distractor: bool,
}

pub struct WordList {
    pub entries: Vec<Entry>,
    /// The titles, comments and columns that were passed over.
    pub ignored: Vec<String>,
}

pub fn read(text: &str) -> Result<WordList> {
    let text = without_invisibles(&table::with_plain_lines(text));
    let text = separators::made_plain(&text, |line| separator_of_header(line).is_some());
    let of_header = separator_of_header(&text);
    let separator = of_header.unwrap_or_else(|| table::separator(&text));
    let mut records = table::records(&text, separator)?;
    if of_header.is_none() && is_a_list(&text, &records) {
        records = table::records(&text, b'\0')?;
    }
    let mut passed_over: Vec<Record> =
        records.extract_if(.., |record| ["# ", "```"].iter().any(|mark| record.cells[0].starts_with(mark))).collect();
    let mut ignored = Vec::new();
    let places = match header_in(&records) {
        Some((index, places)) => {
            passed_over.extend(records.drain(..index));
            let header = records.remove(0);
            if let Some(record) = records.iter().find(|record| width(record) > header.cells.len()) {
                bail!(
                    "line {} has more cells than the header; put a cell that holds {:?} in quotes",
                    record.line,
                    char::from(separator)
                );
            }
            separators::require_whole_cells(&records, Some(header.cells.len()))?;
            let others = header
                .cells
                .into_iter()
                .enumerate()
                .filter(|(place, name)| !places.contains(&Some(*place)) && !name.is_empty());
            ignored = others.map(|(_, name)| format!("the column {name:?}")).collect();
            places
        }
        None => {
            separators::require_whole_cells(&records, None)?;
            let places = places_by_content(&records)?;
            if let Some(sign) = sign_of_header(&records) {
                let Record { line, cells } = &records[0];
                bail!(
                    "line {line}: {:?} may be a header, since {sign}; {NAME_THEM}. \
                     Put that row in its place, or above it if it is one of the words",
                    cells.join(", ")
                );
            }
            places
        }
    };
    if ends_with_a_total(&records, &places) {
        passed_over.extend(records.pop());
    }
    ignored.extend(passed_over.iter().map(|record| format!("line {}, {:?}", record.line, record.cells.concat())));
    if records.iter().all(|record| without_marker(&record.cells[0]).is_some()) {
        records
            .iter_mut()
            .for_each(|record| record.cells[0] = without_marker(&record.cells[0]).unwrap_or_default().into());
    }
    ensure!(!records.is_empty(), "there are no words in it");

    let mut folders = HashMap::new();
    let checked = |record: &Record| {
        let entry = entry(record, &places).with_context(|| format!("line {}", record.line))?;
        if let Some((line, other)) = folders.insert(caseless(&entry.label), (record.line, entry.label.clone())) {
            let advice = "remove one of them, or give one its own label";
            bail!(
                "line {}: {:?} would share a folder with {other:?} on line {line}; {advice}",
                record.line,
                entry.label
            );
        }
        Ok(entry)
    };
    Ok(WordList { entries: records.iter().map(checked).collect::<Result<_>>()?, ignored })
}

/// `None` without a header of several cells.
fn separator_of_header(text: &str) -> Option<u8> {
    b"\t;|,".iter().copied().find(|&separator| {
        let records = table::records(text, separator).unwrap_or_default();
        header_in(&records).is_some_and(|(index, _)| records[index].cells.len() > 1)
    })
}

/// Whatever stands above it is a title. In a single column, "word" further down is one of the words.
fn header_in(records: &[Record]) -> Option<(usize, Places)> {
    records.iter().enumerate().take(10).find_map(|(index, record)| {
        let places =
            COLUMNS.map(|names| record.cells.iter().position(|cell| names.contains(&&*table::column_name(cell))));
        let is_header = match places.iter().flatten().count() {
            1 if width(record) == 1 => {
                let follows_a_title = index == 1 && record.line > records[0].line + 1;
                places[PROMPT].is_some()
                    && !record.cells[0].eq_ignore_ascii_case("text")
                    && (index == 0 || follows_a_title)
            }
            1 => places[PROMPT].is_some() && records[..index].iter().all(|title| width(title) < width(record)),
            _ => places[PROMPT].or(places[LABEL]).is_some(),
        };
        is_header.then_some((index, places))
    })
}

/// In a list of phrases few lines have the separator, or a space and more words follow each comma.
fn is_a_list(text: &str, records: &[Record]) -> bool {
    let has_numbers = records.iter().flat_map(|record| &record.cells[1..]).any(|cell| number(cell).is_some());
    let is_rare = 2 * records.iter().filter(|record| record.cells.len() > 1).count() <= records.len();
    let is_prose = table::separator(text) == b',' && text.split(',').skip(1).all(|after| after.starts_with(' '));
    let is_one_row = matches!(records, [only] if width(only) > 2);
    !has_numbers && !is_one_row && !text.contains('\t') && (is_rare || is_prose)
}

/// A last row that is called "total", and whose takes or goal are the sum of the others'.
fn ends_with_a_total(records: &[Record], places: &Places) -> bool {
    let Some((last, others)) = records.split_last() else { return false };
    let value = |record: &Record, place: usize| record.cells.get(place).and_then(|cell| number(cell)).map(u64::from);
    let is_sum =
        |&place: &usize| value(last, place) == Some(others.iter().filter_map(|other| value(other, place)).sum());
    last.cells[0].to_lowercase().contains("total") && places[TAKES..=GOAL].iter().flatten().any(is_sum)
}

/// What follows a bullet, or a number with its full stop or bracket.
fn without_marker(item: &str) -> Option<&str> {
    let after_digits = item.trim_start_matches(char::is_numeric);
    let rest = if after_digits == item {
        item.strip_prefix(['-', '*', '•', '–'])
    } else {
        after_digits.strip_prefix(['.', ')'])
    };
    rest.filter(|rest| rest.starts_with(char::is_whitespace)).map(str::trim)
}

fn places_by_content(records: &[Record]) -> Result<Places> {
    let columns = records.iter().map(width).max().unwrap_or_default();
    let first = records
        .iter()
        .filter_map(|record| record.cells.iter().position(|cell| !cell.is_empty()))
        .min()
        .unwrap_or_default();
    let cells =
        |place: usize| records.iter().filter_map(move |record| record.cells.get(place)).filter(|cell| !cell.is_empty());
    let is_numbers = |place| cells(place).next().is_some() && cells(place).all(|cell| number(cell).is_some());
    let order: &[usize] = match records {
        [only] if only.cells[first].matches(|sign: char| is_separator(sign) && !sign.is_ascii()).count() > 1 => {
            bail!("line {} is the only one; put each word on a line of its own", only.line)
        }
        _ if columns <= first + 1 => &[PROMPT],
        [only] if !is_numbers(first + 1) => bail!(
            "line {} is the only one, and has several cells; put each word on a line of its own, or {NAME_THEM}",
            only.line
        ),
        [top, ..] if is_numbers(first) => {
            bail!("line {}: the first column is of numbers, which may or may not be the words; {NAME_THEM}", top.line)
        }
        [top, ..] if cells(first + 1).skip(1).any(|cell| number(cell).is_some()) && !is_numbers(first + 1) => {
            bail!("line {}: the second column mixes text and numbers; {NAME_THEM}", top.line)
        }
        _ if is_numbers(first + 1) => &[PROMPT, TAKES, GOAL, DISTRACTOR],
        _ if is_numbers(first + 2) && !is_numbers(first + 3) => &[PROMPT, LABEL, TAKES],
        _ => &[PROMPT, LABEL, SPELLINGS, TAKES, GOAL, DISTRACTOR],
    };
    if let Some(record) = records.iter().find(|record| width(record) > first + order.len()) {
        bail!("line {} has more cells than can be told apart; {NAME_THEM}", record.line);
    }
    Ok(std::array::from_fn(|column| Some(first + order.iter().position(|&given| given == column)?)))
}

fn entry(record: &Record, places: &Places) -> Result<Entry> {
    let cell = |column: usize| {
        places[column]
            .and_then(|place| record.cells.get(place))
            .map(|cell| normalised(cell))
            .filter(|cell| !cell.is_empty())
    };
    let whole = |column: usize, most: u32| {
        let within = |cell: String| {
            let name = COLUMNS[column][0];
            number(&cell)
                .filter(|value| (1..=most).contains(value))
                .with_context(|| format!("`{name}` is {cell:?}, not a whole number from 1 to {most}"))
        };
        cell(column).map(within).transpose()
    };
    let prompt =
        cell(PROMPT).or(cell(LABEL)).context("it has no word")?.split_whitespace().collect::<Vec<_>>().join(" ");
    let label = match cell(LABEL) {
        Some(label) if is_label(&label) => label,
        given => label_for(given.as_ref().unwrap_or(&prompt))
            .with_context(|| format!("{prompt:?} cannot name a folder; give it a `label`"))?,
    };
    let distractor = match cell(DISTRACTOR).unwrap_or_default().to_lowercase().as_str() {
        "" | "no" | "n" | "false" | "0" | "-" => false,
        "yes" | "y" | "true" | "1" | "x" | "distractor" => true,
        other => bail!("`distractor` is {other:?}; write yes or no"),
    };
    let spellings = cell(SPELLINGS).unwrap_or_default();
    let spellings = spellings
        .split(|sign| is_separator(sign) || matches!(sign, '/' | '\n'))
        .map(normalised)
        .filter(|other| !other.is_empty())
        .collect();
    Ok(Entry {
        prompt,
        label,
        spellings,
        takes: whole(TAKES, 100)?.map(|takes| takes as u16),
        goal: whole(GOAL, 100_000_000)?,
        distractor,
    })
}

fn width(record: &Record) -> usize {
    record.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const PIECES: &str = r#"([\n,;|\t" #.)•،，؛٣\u{200f}]|\r\n|word|label|takes|sep=|up|sí|[0-9]|\PC){0,40}"#;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_text_gives_words_that_can_name_folders_or_an_error(text in PIECES) {
            for entry in read(&text).map(|list| list.entries).unwrap_or_default() {
                prop_assert!(is_label(&entry.label) && !entry.prompt.is_empty());
            }
        }
    }
}
