//! The commas and semicolons of Arabic, Chinese and Japanese keyboards, which stand between cells and within phrases.

use crate::is_latin;
use anyhow::{Result, bail};

use super::number::number;
use crate::table::Record;

const PLAIN: [char; 4] = [',', ';', '|', '\t'];
/// Each with its counterpart in ASCII.
const OTHERS: [(char, char); 6] = [('،', ','), ('，', ','), ('、', ','), ('؛', ';'), ('；', ';'), ('｜', '|')];

pub fn is_separator(sign: char) -> bool {
    PLAIN.contains(&sign) || counterpart(sign).is_some()
}

/// Puts ASCII's where they can only stand between cells: wherever a header has them, or else before a number.
pub fn made_plain(text: &str, is_header: impl Fn(&str) -> bool) -> String {
    let header = text.lines().take(10).find(|line| !line.contains(PLAIN) && is_header(&replaced(line, |_| true)));
    if let Some(header) = header {
        return replaced(text, |sign| header.contains(sign));
    }
    let line = |line: &str| {
        let has_a_number = line.split(is_separator).skip(1).any(|cell| number(cell.trim()).is_some());
        replaced(line, |_| has_a_number && !line.contains(PLAIN))
    };
    text.split_inclusive('\n').map(line).collect()
}

/// Refuses a cell that looks like two, in a row that lacks cells or in a list where most rows look so.
pub fn require_whole_cells(records: &[Record], columns: Option<usize>) -> Result<()> {
    let doubtful: Vec<_> = records
        .iter()
        .filter_map(|record| Some((record, record.cells.iter().find(|cell| looks_like_two(cell))?)))
        .collect();
    let are_most = columns.is_none() && 2 * doubtful.len() > records.len();
    let columns = columns.or(records.iter().map(|record| record.cells.len()).max()).unwrap_or_default();
    if let Some((record, cell)) = doubtful.iter().find(|(record, _)| are_most || record.cells.len() < columns) {
        bail!(
            "line {}: {cell:?} may be one cell or two; for two, put the same plain comma or semicolon between all \
             cells; for one, name the columns in a first row (`prompt` is enough) and give each line all its cells",
            record.line
        );
    }
    Ok(())
}

/// A separator between a word and a number, or between two scripts.
fn looks_like_two(cell: &str) -> bool {
    let Some((first, second)) = cell.split_once(is_separator) else { return false };
    let is_other_script = |is_first_latin: bool| is_latin(second) == Some(!is_first_latin);
    is_latin(first).is_some_and(|is_first_latin| is_other_script(is_first_latin) || number(second.trim()).is_some())
}

fn counterpart(sign: char) -> Option<char> {
    OTHERS.iter().find(|(other, _)| *other == sign).map(|(_, plain)| *plain)
}

/// Outside quotation marks.
fn replaced(text: &str, is_chosen: impl Fn(char) -> bool) -> String {
    let mut is_quoted = false;
    let replace = |sign: char| {
        is_quoted ^= sign == '"';
        counterpart(sign).filter(|_| !is_quoted && is_chosen(sign)).unwrap_or(sign)
    };
    text.chars().map(replace).collect()
}
