//! Finds and opens the files behind the paths that users give.

use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use sayso_audio::{Reader, SampleRate};
use walkdir::WalkDir;

const AUDIO_EXTENSIONS: [&str; 9] = ["aac", "flac", "m4a", "mp3", "oga", "ogg", "opus", "wav", "webm"];

pub fn has_audio_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| AUDIO_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// Files as given, and the audio in folders at any depth, in order of name.
pub fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            let found = find_in(path)?;
            ensure!(!found.is_empty(), "{} holds no audio files", path.display());
            files.extend(found);
        } else {
            files.push(path.clone());
        }
    }
    Ok(files)
}

/// Strays such as a README are passed over. A file that is named as audio is kept even if it is
/// damaged, so that it is reported.
pub fn find_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().min_depth(1).into_iter();
    for entry in entries.filter_entry(|entry| !is_hidden(entry.file_name())) {
        let entry = entry?;
        if entry.file_type().is_file() && (has_audio_extension(entry.path()) || open(entry.path()).is_ok()) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// At the recognizer's rate.
pub fn open(path: &Path) -> Result<Reader> {
    Ok(Reader::open(File::open(path)?, SampleRate::SPEECH)?)
}

pub fn read(path: &Path) -> Result<Vec<f32>> {
    let read = || anyhow::Ok(open(path)?.read_all(Duration::MAX)?.samples);
    read().with_context(|| path.display().to_string())
}

/// UTF-8, or UTF-16 with its mark, as Windows saves it.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed, "the text is not Unicode; save the file as UTF-8");
    Ok(text.into_owned())
}
