use crate::ascii_digit;

/// In the digits of any script. Spreadsheets write 5 as 5.0 or 5,00, and 1000 as 1,000, 1.000 or 1 000.
pub fn number(cell: &str) -> Option<u32> {
    let cell = cell.chars().map(ascii_digit).collect::<String>().replace(['٫', '٬'], ",");
    let whole = [".0", ",0", ".00", ",00"].iter().find_map(|zeros| cell.strip_suffix(zeros)).unwrap_or(&cell);
    let groups: Vec<&str> = whole.split([',', '.', ' ', '\'', '’', '\u{a0}', '\u{202f}']).collect();
    groups[1..].iter().all(|group| group.len() == 3).then(|| groups.concat().parse().ok())?
}
