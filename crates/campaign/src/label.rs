//! The forms in which words are stored and compared.

use unicode_normalization::UnicodeNormalization;

/// What Windows forbids in a name.
const FORBIDDEN: &str = r#"/\:*?"<>|"#;
/// `.` hides a folder, `_` marks a dataset's own, and the rest start a spreadsheet's formulas.
const FORBIDDEN_FIRST: [char; 6] = ['.', '_', '=', '+', '-', '@'];
const DEVICES: [&str; 4] = ["con", "prn", "aux", "nul"];
/// The files that stand beside the words' folders in a dataset.
const DATASET_FILES: [&str; 7] = [
    "license",
    "readme.md",
    "manifest.csv",
    "dataset.json",
    "metadata.jsonl",
    "testing_list.txt",
    "validation_list.txt",
];
const LONGEST_BYTES: usize = 120;

/// The one form that a word is stored and compared in, however it was typed.
pub fn normalised(word: &str) -> String {
    word.trim().nfc().collect()
}

/// Labels that agree in this form would share a folder on a disk that ignores case.
pub fn caseless(label: &str) -> String {
    label.to_uppercase().to_lowercase()
}

/// What is left of a reviewer's answer without case, spacing, punctuation and Unicode form.
/// Accents stay: `sí` is not `si`.
pub fn essence(typed: &str) -> String {
    let is_noise = |c: &char| {
        c.is_whitespace()
            || c.is_ascii_punctuation()
            || "¿¡،؟।。、‘’“”«»ـ".contains(*c)
            || matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
    };
    // Turkish ı is a letter of its own, and İ keeps its dot as a sign of its own in lower case.
    let parts: Vec<_> = typed.nfkc().collect::<String>().split('ı').map(caseless).collect();
    let lower = parts.join("ı").replace("i\u{307}", "i");
    lower.chars().filter(|c| !is_noise(c)).nfc().collect()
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
    let spaced = normalised(text).replace(is_forbidden, " ");
    let plain = spaced.split_whitespace().collect::<Vec<_>>().join(" ");
    let plain = plain.trim_start_matches(|c| c == ' ' || FORBIDDEN_FIRST.contains(&c));
    let plain = plain[..plain.floor_char_boundary(LONGEST_BYTES)].trim_end_matches(['.', ' ']);
    // "con" is Spanish for "with", and "license" is a word too.
    [plain.to_owned(), format!("{}_", plain.replace('.', " "))].into_iter().find(|label| is_label(label))
}

fn is_forbidden(c: char) -> bool {
    c.is_control() || FORBIDDEN.contains(c) || matches!(c, '\u{2028}' | '\u{2029}')
}
