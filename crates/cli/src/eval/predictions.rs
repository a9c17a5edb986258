//! Rows that each speak of one clip, matched to the clips by their paths.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use sayso_kws::Classes;

use super::rows::{self, Column, Row};
use super::test_set::{Clip, class_named, clip_name};

pub const FILE: Column = &["file", "path", "file_name", "filename", "fname", "clip"];
const LABEL: Column = &["label", "prediction", "predicted", "word", "class"];

/// The class that another system gave each clip.
pub fn read(path: &Path, clips: &[Clip], classes: &Classes) -> Result<Vec<usize>> {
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
    let name = clip_name(path);
    std::iter::successors(Some(name.as_str()), |rest| Some(rest.split_once('/')?.1))
        .find_map(|ending| names.get(ending))
}
