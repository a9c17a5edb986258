//! Cuts a table as spreadsheets and people save it into cells.

use anyhow::{Result, bail};

pub struct Record {
    pub line: usize,
    pub cells: Vec<String>,
}

/// With any system's line endings made `\n`.
pub fn with_plain_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The one that most lines have. A comma comes last, because it also stands in decimals and in sentences.
pub fn separator(text: &str) -> u8 {
    let lines_with = |separator: u8| text.lines().filter(|line| line.contains(char::from(separator))).count();
    b"\t;|".iter().copied().find(|&other| 2 * lines_with(other) > lines_with(b',')).unwrap_or(b',')
}

/// Trimmed, without empty rows, and without Excel's `sep=` line.
pub fn records(text: &str, separator: u8) -> Result<Vec<Record>> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.delimiter(separator).has_headers(false).flexible(true);
    let (mut records, mut counted, mut line) = (Vec::new(), 0, 1);
    let (mut reader, mut record) = (reader.from_reader(text.as_bytes()), csv::StringRecord::new());
    while reader.read_record(&mut record)? {
        // The reader's own position is that of the empty lines before a record.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let start = start + text.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count();
        line += text.as_bytes()[counted..start].iter().filter(|&&byte| byte == b'\n').count();
        counted = start;
        let cells: Vec<String> = record.iter().map(|cell| cell.trim().to_owned()).collect();
        let written = &text[start..reader.position().byte() as usize];
        if written.matches('"').count() % 2 == 1 && record.iter().any(|cell| cell.contains('\n')) {
            bail!("line {line}: a quotation mark is never closed");
        }
        if cells.iter().any(|cell| !cell.is_empty()) && !(records.is_empty() && cells[0].starts_with("sep=")) {
            records.push(Record { line, cells });
        }
    }
    Ok(records)
}

/// A header's cell, in the form that our names for columns have.
pub fn column_name(cell: &str) -> String {
    cell.trim().to_lowercase().replace([' ', '-', '\u{a0}'], "_")
}
