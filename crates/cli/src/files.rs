//! Finds and opens the files behind the paths that users give.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use sayso_audio::{Damage, Reader, SampleRate, wav};
pub use sayso_corpus::files::{has_audio_extension, read_text, read_up_to};
use sayso_corpus::files::{is_audio, walk};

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
