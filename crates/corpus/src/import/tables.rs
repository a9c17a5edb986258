//! The tables that come with a corpus: of its clips, and of its speakers.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use sayso_campaign::table::{self, Record};
use sayso_campaign::{caseless, normalised};

use super::names::Said;
use super::pattern::without_extension;

/// The names that Common Voice, Hugging Face and others give these columns. The first that a table has counts.
const FILE: &[&str] = &["file", "file_name", "filename", "path", "audio", "clip"];
const WORD: &[&str] = &["word", "label", "sentence", "text", "transcription", "transcript", "prompt"];
const SPEAKER: &[&str] = &["speaker", "speaker_id", "client_id"];
/// Whatever stands above the header is a title.
const MOST_TITLE_ROWS: usize = 10;

pub struct Table {
    pub path: String,
    columns: Vec<String>,
    rows: Vec<Record>,
}

impl Table {
    pub fn of_clips(path: String, text: &str) -> Result<Self> {
        Self::read(path, text, &[FILE, WORD])
    }

    pub fn of_speakers(path: String, text: &str) -> Result<Self> {
        Self::read(path, text, &[SPEAKER])
    }

    fn read(path: String, text: &str, needed: &[&[&str]]) -> Result<Self> {
        let mut text = table::with_plain_lines(text);
        // Common Voice never quotes a cell, and its sentences have stray quotation marks.
        if text.starts_with("client_id\t") {
            text = text.replace('"', "");
        }
        let names = |record: &Record| record.cells.iter().map(|cell| table::column_name(cell)).collect::<Vec<_>>();
        let is_header =
            |record: &Record| needed.iter().all(|any| names(record).iter().any(|name| any.contains(&&**name)));
        let start = text.lines().filter(|line| !line.trim().is_empty()).take(MOST_TITLE_ROWS);
        let heads = |separator: &u8| {
            start.clone().flat_map(|line| table::records(line, *separator)).flatten().any(|row| is_header(&row))
        };
        let wanted: Vec<_> = needed.iter().map(|any| format!("`{}`", any[0])).collect();
        let advice = || format!("{path} needs a first row that names its columns, with {}", wanted.join(" and "));
        let separator = b",;\t|".iter().copied().find(heads).with_context(advice)?;
        let mut rows = table::records(&text, separator).with_context(|| path.clone())?;
        let header = rows.iter().position(is_header).with_context(advice)?;
        let columns = names(&rows[header]);
        rows.drain(..=header);
        if let Some(row) = rows.iter().find(|row| row.cells.iter().skip(columns.len()).any(|cell| !cell.is_empty())) {
            bail!(
                "{path}: line {} has more cells than the header; put a cell that holds {:?} in quotes",
                row.line,
                char::from(separator)
            );
        }
        Ok(Self { path, columns, rows })
    }

    pub fn has(&self, column: &str) -> bool {
        self.columns.iter().any(|name| name == column)
    }

    /// Those that say something of a speaker, for all that Sayso knows.
    pub fn other_columns(&self) -> impl Iterator<Item = &str> {
        let is_known =
            |name: &str| [FILE, WORD, SPEAKER, &["", "split", "clips"]].iter().any(|any| any.contains(&name));
        self.columns.iter().map(String::as_str).filter(move |name| !is_known(name))
    }

    /// By each file's [`key`].
    pub(super) fn clips(&self) -> Result<HashMap<String, Said>> {
        let folder = self.path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let mut clips = HashMap::new();
        for row in &self.rows {
            let Some(file) = self.cell(row, FILE).map(|file| file.replace('\\', "/")) else { continue };
            let path = if file.starts_with('/') {
                file.clone()
            } else {
                format!("{folder}/{}", file.trim_start_matches("./"))
            };
            let said = Said { word: Some(self.cell(row, WORD).unwrap_or_default()), speaker: self.cell(row, SPEAKER) };
            if clips.insert(key(&path), said.clone()).is_some_and(|earlier| earlier != said) {
                bail!("{}: line {} says something else of {file} than an earlier line", self.path, row.line);
            }
        }
        Ok(clips)
    }

    /// Each speaker's value in that column, where they have one.
    pub fn values(&self, column: &str) -> impl Iterator<Item = (String, String)> {
        self.rows.iter().filter_map(move |row| Some((self.cell(row, SPEAKER)?, self.cell(row, &[column])?)))
    }

    fn cell(&self, row: &Record, names: &[&str]) -> Option<String> {
        let place = names.iter().find_map(|name| self.columns.iter().position(|column| column == name))?;
        row.cells.get(place).map(|cell| normalised(cell)).filter(|cell| !cell.is_empty())
    }
}

/// The form in which a table's paths are matched. Audio is often converted after its table is written, and Common
/// Voice leaves out the folder `clips`.
pub fn key(path: &str) -> String {
    let path = caseless(&normalised(path));
    let path = if crate::files::has_audio_extension(path.as_ref()) { without_extension(&path) } else { &path };
    match path.rsplit_once('/') {
        Some((folder, name)) => format!("{}/{name}", folder.strip_suffix("/clips").unwrap_or(folder)),
        None => path.into(),
    }
}
