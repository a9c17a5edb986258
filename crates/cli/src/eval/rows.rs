//! Reads the tables that other systems and people write: JSON lines, or CSV as it is really saved.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::{Map, Value};

use crate::files;

/// The names that a column may go by. The first is the one that messages use.
pub type Column = &'static [&'static str];

pub struct Row<const N: usize> {
    pub line: usize,
    pub cells: [String; N],
}

/// Without a header, the columns are taken in the order given.
pub fn read<const N: usize>(path: &Path, columns: [Column; N]) -> Result<Vec<Row<N>>> {
    let text = files::read_text(path)?.replace("\r\n", "\n").replace('\r', "\n");
    if text.trim_start().starts_with('{') { json_lines(&text, columns) } else { csv(&text, columns) }
}

fn is_named(column: Column, name: &str) -> bool {
    column.contains(&name.trim().to_lowercase().replace([' ', '-'], "_").as_str())
}

fn row<const N: usize>(line: usize, columns: [Column; N], cell: impl Fn(usize) -> Option<String>) -> Result<Row<N>> {
    let cells: [_; N] = std::array::from_fn(|column| cell(column).unwrap_or_default());
    match cells.iter().position(String::is_empty) {
        Some(column) => bail!("line {line} has no `{}`", columns[column][0]),
        None => Ok(Row { line, cells }),
    }
}

fn json_lines<const N: usize>(text: &str, columns: [Column; N]) -> Result<Vec<Row<N>>> {
    let lines = (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty());
    let parse = |(line, text)| {
        let object: Map<String, Value> =
            serde_json::from_str(text).with_context(|| format!("line {line} is not one JSON object"))?;
        row(line, columns, |column| match object.iter().find(|(name, _)| is_named(columns[column], name))? {
            (_, Value::String(text)) => Some(text.trim().to_owned()),
            (_, Value::Number(number)) => Some(number.to_string()),
            _ => None,
        })
    };
    lines.map(parse).collect()
}

fn csv<const N: usize>(text: &str, columns: [Column; N]) -> Result<Vec<Row<N>>> {
    // A comma comes last, because it also stands in decimals and in sentences.
    let lines_with = |separator: u8| text.lines().filter(|line| line.contains(char::from(separator))).count();
    let separator = b"\t;|".iter().copied().find(|&s| 2 * lines_with(s) > lines_with(b',')).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    let mut records: Vec<_> = reader.from_reader(text.as_bytes()).into_records().collect::<Result<_, _>>()?;
    records.retain(|record| record.iter().any(|cell| !cell.is_empty()));

    let places_in = |record: &csv::StringRecord| -> Option<Vec<usize>> {
        columns.iter().map(|column| record.iter().position(|name| is_named(column, name))).collect()
    };
    // Whatever stands above a header is a title.
    let header = records.iter().enumerate().find_map(|(index, record)| Some((index + 1, places_in(record)?)));
    let (first, places) = header.unwrap_or((0, (0..N).collect()));
    let parse = |record: &csv::StringRecord| {
        let line = record.position().map_or(0, |position| position.line() as usize);
        row(line, columns, |column| record.get(places[column]).map(str::to_owned))
    };
    records[first..].iter().map(parse).collect()
}
