//! Finds and reads people's own files.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use sayso_audio::{Reader, SampleRate, Source};
use walkdir::WalkDir;

/// Also of formats that Sayso cannot read, so that it says so.
const AUDIO_EXTENSIONS: [&str; 21] = [
    "3ga", "3gp", "aac", "aif", "aifc", "aiff", "amr", "awb", "caf", "flac", "m4a", "mka", "mp2", "mp3", "mp4", "oga",
    "ogg", "opus", "wav", "webm", "wma",
];
pub(crate) const LARGEST_TEXT: usize = 256 << 20;

pub fn has_audio_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| AUDIO_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// Every file at any depth that is not hidden, in order of name.
pub fn walk(folder: &Path) -> impl Iterator<Item = Result<PathBuf, walkdir::Error>> {
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let shown = entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name()));
    shown.filter_map(|entry| entry.map(|entry| entry.file_type().is_file().then(|| entry.into_path())).transpose())
}

/// Strays such as a README are not. A file that is named as audio is, even if it is damaged, so that it is reported.
pub fn is_audio(file: &Path) -> bool {
    has_audio_extension(file) || File::open(file).is_ok_and(holds_audio)
}

/// In a format that Sayso reads, or at least can name.
pub fn holds_audio(content: impl Source + 'static) -> bool {
    matches!(Reader::open(content, SampleRate::SPEECH), Ok(_) | Err(sayso_audio::Error::Unsupported(_)))
}

/// Counts what comes, since an archive may understate it.
pub fn read_up_to(reader: impl Read, largest: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(1 << 15);
    if reader.take(largest as u64 + 1).read_to_end(&mut bytes)? > largest {
        return Err(io::Error::other(format!("the file is over the limit of {} MiB", largest >> 20)));
    }
    Ok(bytes)
}

/// UTF-8, or UTF-16 with its mark, as Windows saves it.
pub fn read_text(path: &Path) -> Result<String> {
    text_of(&read_up_to(File::open(path)?, LARGEST_TEXT)?)
}

pub(crate) fn text_of(bytes: &[u8]) -> Result<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(
        !malformed && !text.contains('\0'),
        "this is not Unicode text; save it as UTF-8, or from a spreadsheet as \"CSV UTF-8\""
    );
    Ok(text.into_owned())
}
