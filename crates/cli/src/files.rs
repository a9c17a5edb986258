//! Finds and opens the files behind the paths that users give.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufWriter, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use sayso_audio::{Damage, Reader, SampleRate, Source, wav};
use walkdir::WalkDir;

/// Also of formats that Sayso cannot read, so that it says so.
const AUDIO_EXTENSIONS: [&str; 21] = [
    "3ga", "3gp", "aac", "aif", "aifc", "aiff", "amr", "awb", "caf", "flac", "m4a", "mka", "mp2", "mp3", "mp4", "oga",
    "ogg", "opus", "wav", "webm", "wma",
];
const LARGEST_TEXT: usize = 256 << 20;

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

pub fn find_in(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(walk(folder).filter(|file| file.as_ref().map_or(true, |file| is_audio(file))).collect::<Result<_, _>>()?)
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

/// At the recognizer's rate.
pub fn open(path: &Path) -> Result<Reader> {
    Ok(Reader::open(File::open(path)?, SampleRate::SPEECH)?)
}

pub fn read(path: &Path) -> Result<Vec<f32>> {
    let read = || anyhow::Ok(open(path)?.read_past_damage(Duration::MAX)?);
    let (sound, damage) = read().with_context(|| path.display().to_string())?;
    warn_of(damage, path);
    Ok(sound.samples)
}

/// For a job that goes on with what is left of the file.
pub fn warn_of(damage: Option<Damage>, path: &Path) {
    if let Some(damage) = damage {
        eprintln!("warning: {}: {damage}; what is lost counts as silence", path.display());
    }
}

/// As the paper's dataset has its WAV files, from pieces that are made as it goes.
pub fn write(path: &Path, pieces: impl IntoIterator<Item = Result<Vec<f32>>>) -> Result<()> {
    let file = File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
    wav::write(BufWriter::new(file), pieces)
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
    let bytes = read_up_to(File::open(path)?, LARGEST_TEXT)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(
        !malformed && !text.contains('\0'),
        "this is not Unicode text; save it as UTF-8, or from a spreadsheet as \"CSV UTF-8\""
    );
    Ok(text.into_owned())
}
