//! The forms in which words are stored and compared.

use icu_normalizer::ComposingNormalizerBorrowed;

use crate::without_invisibles;

/// What Windows forbids in a name.
const FORBIDDEN: &str = r#"/\:*?"<>|"#;
/// `.` hides a folder, `_` marks a dataset's own, and the rest start a spreadsheet's formulas.
const FORBIDDEN_FIRST: [char; 6] = ['.', '_', '=', '+', '-', '@'];
const DEVICES: [&str; 4] = ["con", "prn", "aux", "nul"];
/// The files that stand beside the words' folders in a dataset.
const DATASET_FILES: [&str; 8] = [
    "license",
    "readme.md",
    "manifest.csv",
    "speakers.csv",
    "dataset.json",
    "metadata.jsonl",
    "testing_list.txt",
    "validation_list.txt",
];
const LONGEST_BYTES: usize = 120;

/// The one form that a word is stored and compared in, however it was typed.
pub fn normalised(word: &str) -> String {
    ComposingNormalizerBorrowed::new_nfc().normalize(word.trim()).into_owned()
}

/// Labels that agree in this form would share a folder on a disk that ignores case.
pub fn caseless(label: &str) -> String {
    label.to_uppercase().to_lowercase()
}

/// Whether it can name a word's folder on every system, and is plain text to a spreadsheet.
pub fn is_label(label: &str) -> bool {
    let lower = caseless(label);
    let stem = lower.split('.').next().unwrap_or_default().trim_end();
    let is_port = matches!(stem.as_bytes(), [b'c', b'o', b'm', n] | [b'l', b'p', b't', n] if n.is_ascii_digit());
    let is_reserved = is_port || DEVICES.contains(&stem) || DATASET_FILES.contains(&lower.as_str());
    let is_misread = label.starts_with(FORBIDDEN_FIRST) || label.ends_with('.') || label.contains(is_forbidden);
    (1..=LONGEST_BYTES).contains(&label.len()) && !is_reserved && !is_misread
}

/// The nearest thing to `text` that is a label, if anything of it can be kept.
pub fn label_for(text: &str) -> Option<String> {
    let spaced = normalised(&without_invisibles(text)).replace(is_forbidden, " ");
    let plain = spaced.split_whitespace().collect::<Vec<_>>().join(" ");
    let plain = plain.trim_start_matches(|c| c == ' ' || FORBIDDEN_FIRST.contains(&c));
    let plain = plain[..plain.floor_char_boundary(LONGEST_BYTES)].trim_end_matches(['.', ' ']);
    // "con" is Spanish for "with", and "license" is a word too.
    [plain.to_owned(), format!("{}_", plain.replace('.', " "))].into_iter().find(|label| is_label(label))
}

fn is_forbidden(c: char) -> bool {
    c.is_control() || FORBIDDEN.contains(c) || matches!(c, '\u{2028}' | '\u{2029}')
}
