//! Rows that each speak of one clip, matched to the clips by their paths.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use sayso_kws::Classes;

use super::rows::{self, Column, Row};
use super::test_set::{TestSet, class_named, clip_name};
use crate::system::Audio;

pub const FILE: Column = &["file", "path", "file_name", "filename", "fname", "clip"];
const LABEL: Column = &["label", "prediction", "predicted", "word", "class"];

/// The class that another system gave each clip.
pub fn read(path: &Path, TestSet { clips, .. }: &TestSet, classes: &Classes) -> Result<Vec<usize>> {
    let advice = "write it out with `eval top-one --save`, and run the other system and this command on that folder";
    let are_files = clips.iter().all(|clip| matches!(clip.audio, Audio::File(_)));
    ensure!(are_files, "a rebuilt test set has clips that are in no file; {advice}");
    let places: HashMap<&str, usize> = clips.iter().enumerate().map(|(place, clip)| (&*clip.name, place)).collect();
    let mut guesses = vec![None; clips.len()];
    for Row { line, cells: [file, label] } in rows::read(path, [FILE, LABEL])? {
        let &place = by_ending(&places, &file).with_context(|| {
            format!("line {line}: {file} is not in the test set; name clips like {}.wav", clips[0].name)
        })?;
        let class = class_named(classes, &label)
            .with_context(|| format!("line {line}: {label:?} is not one of {}", classes.labels().join(", ")))?;
        if let Some((earlier, _)) = guesses[place].replace((line, class)) {
            bail!("line {line}: {file} already has a row, on line {earlier}");
        }
    }
    let missing: Vec<_> = clips.iter().zip(&guesses).filter(|(_, guess)| guess.is_none()).collect();
    if let Some((first, _)) = missing.first() {
        bail!("{} of {} clips have no row; the first is {}", missing.len(), clips.len(), first.name);
    }
    Ok(guesses.into_iter().flatten().map(|(_, class)| class).collect())
}

/// Finds the longest name that `path` ends in, so it may be absolute or from any folder above.
pub fn by_ending<'a, K, V>(names: &'a HashMap<K, V>, path: &str) -> Option<&'a V>
where
    K: std::borrow::Borrow<str> + std::hash::Hash + Eq,
{
    endings(&clip_name(path)).find_map(|ending| names.get(ending))
}

/// The whole name, and then each without one more of its folders.
fn endings(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |rest| Some(rest.split_once('/')?.1))
}

/// Every ending of some files' paths, with the place of its file unless several have it.
pub struct FileNames(HashMap<String, Option<usize>>);

impl FileNames {
    pub fn of(files: &[PathBuf]) -> Result<Self> {
        let mut names = HashMap::new();
        for (place, file) in files.iter().enumerate() {
            for ending in endings(&clip_name(&std::path::absolute(file)?.to_string_lossy())) {
                names.entry(ending.to_owned()).and_modify(|place| *place = None).or_insert(Some(place));
            }
        }
        Ok(Self(names))
    }

    /// `path` may be from another folder or machine. If it has a folder, at least its last must be the file's.
    pub fn place_of(&self, path: &str) -> Result<usize> {
        let name = clip_name(path);
        let name = name.trim_start_matches("./");
        let found = endings(name)
            .filter(|&ending| ending == name || ending.contains('/'))
            .find_map(|ending| self.0.get(ending));
        let place = found.with_context(|| format!("{path} is not among the audio files"))?;
        place.with_context(|| format!("{path} could be any of several audio files; give more of its path"))
    }
}
