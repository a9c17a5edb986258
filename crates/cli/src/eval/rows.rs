//! Reads the tables that other systems and people write: JSON lines, or CSV as it is really saved.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::{Map, Value};

use crate::files;
use sayso_campaign::table::{self, Record};

/// The names that a column may go by. The first is the one that messages use.
pub type Column = &'static [&'static str];

pub struct Row<const N: usize> {
    pub line: usize,
    pub cells: [String; N],
}

/// Without a header, the columns are taken in the order given.
pub fn read<const N: usize>(path: &Path, columns: [Column; N]) -> Result<Vec<Row<N>>> {
    let text = text(path)?;
    if is_json(&text) { json_lines(&text, columns) } else { csv(&text, columns) }
}

pub fn text(path: &Path) -> Result<String> {
    Ok(table::with_plain_lines(&files::read_text(path)?))
}

pub fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

pub fn is_named(column: Column, name: &str) -> bool {
    column.contains(&table::column_name(name).as_str())
}

/// Each line of JSON, with its number.
pub fn objects(text: &str) -> impl Iterator<Item = Result<(usize, Map<String, Value>)>> {
    let lines = (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty());
    lines.map(|(line, text)| {
        Ok((line, serde_json::from_str(text).with_context(|| format!("line {line} is not one JSON object"))?))
    })
}

pub fn cell(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

pub fn records(text: &str) -> Result<Vec<Record>> {
    table::records(text, table::separator(text))
}

fn row<const N: usize>(line: usize, columns: [Column; N], cell: impl Fn(usize) -> Option<String>) -> Result<Row<N>> {
    let cells: [_; N] = std::array::from_fn(|column| cell(column).unwrap_or_default());
    match cells.iter().position(String::is_empty) {
        Some(column) => bail!("line {line} has no `{}`", columns[column][0]),
        None => Ok(Row { line, cells }),
    }
}

fn json_lines<const N: usize>(text: &str, columns: [Column; N]) -> Result<Vec<Row<N>>> {
    let parse = |(line, object): (usize, Map<String, Value>)| {
        row(line, columns, |column| cell(object.iter().find(|(name, _)| is_named(columns[column], name))?.1))
    };
    objects(text).map(|object| parse(object?)).collect()
}

fn csv<const N: usize>(text: &str, columns: [Column; N]) -> Result<Vec<Row<N>>> {
    let records = records(text)?;
    let places_in = |record: &Record| -> Option<Vec<usize>> {
        columns.iter().map(|column| record.cells.iter().position(|name| is_named(column, name))).collect()
    };
    // Whatever stands above a header is a title.
    let header = records.iter().enumerate().find_map(|(index, record)| Some((index + 1, places_in(record)?)));
    let (first, places) = header.unwrap_or((0, (0..N).collect()));
    let parse = |record: &Record| row(record.line, columns, |column| record.cells.get(places[column]).cloned());
    records[first..].iter().map(parse).collect()
}
