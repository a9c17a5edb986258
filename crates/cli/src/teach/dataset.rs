//! Teaches words for any voice from a dataset in the paper's layout, and measures them on its test speakers.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use indicatif::ParallelProgressIterator;
use rayon::prelude::*;
use sayso_campaign::Split;
use sayso_kws::taught::fit::{Take, fit};
use sayso_kws::taught::{Lessons, Vocabulary};
use sayso_kws::{Model, Spotter};
use serde::Deserialize;

use super::{by_word, example};
use crate::files;
use crate::output::{count, progress};
use crate::recognizer::spot_file;

/// With fewer, an average would fit no one else, and would be too much like one person's voice.
const LEAST_SPEAKERS: usize = 3;
/// As many as a word that is taught in one voice may have.
const FEW_EXAMPLES: usize = 10;
/// Of one word in one split. More add time, and next to no accuracy.
const MOST_TAKES: usize = 120;
const SPEEDS: [f32; 3] = [1.0, 0.9, 1.1];

#[derive(Clone, Copy, PartialEq)]
pub enum Naming {
    Labels,
    /// As volunteers saw them.
    Prompts,
}

/// An export's `dataset.json`.
#[derive(Default, Deserialize)]
struct Description {
    #[serde(default)]
    words: Vec<Described>,
}

#[derive(Deserialize)]
struct Described {
    label: String,
    prompt: String,
    distractor: bool,
}

struct Clip<'a> {
    file: &'a Path,
    word: usize,
    speaker: usize,
}

pub fn is_one(folder: &Path, words: &BTreeMap<String, Vec<PathBuf>>) -> bool {
    let is_large = folder.join("testing_list.txt").exists() || words.values().any(|files| files.len() > FEW_EXAMPLES);
    is_large
        && words.values().flatten().filter_map(|file| speaker_of(file)).collect::<BTreeSet<_>>().len() >= LEAST_SPEAKERS
}

/// Also gives how it went, in sentences.
pub fn teach(model: &Model, folder: &Path, naming: Naming) -> Result<(Lessons, String)> {
    let (mut folders, described) = (by_word(folder)?, description(folder)?.words);
    folders.retain(|label, _| !described.iter().any(|word| word.distractor && word.label == *label));
    let split_of = splits(folder)?;
    let is_training = |file: &PathBuf| split_of(speaker_of(file).unwrap_or_default()) == Split::Training;
    let untaught: Vec<_> =
        folders.extract_if(.., |_, files| !files.iter().any(is_training)).map(|(label, _)| label).collect();
    let [training, validation, testing] =
        Split::ALL.map(|split| clips_in(&folders, |speaker| split_of(speaker) == split));
    ensure!(
        speakers(&training) >= LEAST_SPEAKERS,
        "teaching needs {LEAST_SPEAKERS} speakers in the training split, and it has {}",
        speakers(&training)
    );

    let name = |label: &String| {
        let described = described.iter().find(|word| naming == Naming::Prompts && word.label == *label);
        described.map_or(label, |word| &word.prompt).clone()
    };
    let words: Vec<String> = folders.keys().map(name).collect();
    let (takes, usable) = listen(model, &training, &SPEEDS)?;
    if let Some(word) = (0..words.len()).find(|word| !usable.contains(word)) {
        anyhow::bail!("no clip of {:?} holds one word of up to two seconds", words[word]);
    }
    let lessons = fit(model, &words, &takes, &listen(model, &validation, &SPEEDS[..1])?.0)?;

    let mut report =
        vec![format!("Learnt from {} by {}.", count(training.len(), "clip"), count(speakers(&training), "speaker"))];
    report.extend((!untaught.is_empty()).then(|| format!("No training speaker says these: {}.", untaught.join(", "))));
    report.push(measure(model, &lessons, &words, &testing)?);
    Ok((lessons, report.join("\n")))
}

fn description(folder: &Path) -> Result<Description> {
    let path = folder.join("dataset.json");
    let read = || anyhow::Ok(serde_json::from_str(&files::read_text(&path)?)?);
    if path.exists() { read().with_context(|| path.display().to_string()) } else { Ok(Description::default()) }
}

fn speaker_of(file: &Path) -> Option<&str> {
    Some(file.file_name()?.to_str()?.split_once("_nohash_")?.0)
}

/// Each speaker's split: by the dataset's lists, which `eval` goes by, or without them by the paper's hash.
fn splits(folder: &Path) -> Result<impl Fn(&str) -> Split> {
    let mut listed = HashMap::new();
    for (name, split) in [("validation_list.txt", Split::Validation), ("testing_list.txt", Split::Testing)] {
        let list = folder.join(name);
        if list.exists() {
            let text = files::read_text(&list).with_context(|| list.display().to_string())?.replace('\\', "/");
            let speakers = text.lines().filter_map(|line| speaker_of(Path::new(line.trim())));
            listed.extend(speakers.map(|speaker| (speaker.to_owned(), split)));
        }
    }
    Ok(move |speaker: &str| match listed.get(speaker) {
        Some(&split) => split,
        None if listed.is_empty() => Split::of(speaker),
        None => Split::Training,
    })
}

fn speakers(clips: &[Clip]) -> usize {
    clips.iter().map(|clip| clip.speaker).collect::<BTreeSet<_>>().len()
}

/// Every speaker's first take of a word comes before anyone's second.
fn clips_in(folders: &BTreeMap<String, Vec<PathBuf>>, is_wanted: impl Fn(&str) -> bool) -> Vec<Clip<'_>> {
    let (mut speakers, mut clips) = (HashMap::new(), Vec::new());
    for (word, files) in folders.values().enumerate() {
        let (mut takes, mut ranked) = (HashMap::<usize, usize>::new(), Vec::new());
        for file in files {
            let (name, next) = (speaker_of(file).unwrap_or_default(), speakers.len());
            if is_wanted(name) {
                let speaker = *speakers.entry(name).or_insert(next);
                ranked.push((
                    *takes.entry(speaker).and_modify(|take| *take += 1).or_default(),
                    Clip { file, word, speaker },
                ));
            }
        }
        ranked.sort_by_key(|(take, _)| *take);
        clips.extend(ranked.into_iter().take(MOST_TAKES).map(|(_, clip)| clip));
    }
    clips
}

/// A clip in which no word stands out teaches nothing. Also gives the words that have a take.
fn listen(model: &Model, clips: &[Clip], speeds: &[f32]) -> Result<(Vec<Take>, BTreeSet<usize>)> {
    let takes_of = |&Clip { file, word, speaker }: &Clip| {
        let Ok(example) = example(file) else { return Vec::new() };
        speeds.iter().map(|&speed| Take::new(model, &example, word, speaker, speed).map(|take| (take, word))).collect()
    };
    let takes = clips.par_iter().progress_with(progress(clips.len(), "clips")).flat_map_iter(takes_of);
    Ok(takes.collect::<Result<Vec<_>, _>>()?.into_iter().unzip())
}

fn measure(model: &Model, lessons: &Lessons, words: &[String], testing: &[Clip]) -> Result<String> {
    if testing.is_empty() {
        return Ok("No speaker falls in the testing split, so how well it hears new voices is not measured.".into());
    }
    let vocabulary = Arc::new(Vocabulary::new(model, lessons)?);
    let outcome = |clip: &Clip| {
        let mut spotter = Spotter::new(model)?;
        spotter.teach(vocabulary.clone());
        let found = spot_file(&mut spotter, clip.file)?.0;
        let heard: Vec<_> = found.iter().map(|found| spotter.word(found.class)).collect();
        let is_another = |word: &&str| *word != words[clip.word] && words.iter().any(|taught| taught == word);
        Ok([heard == [&words[clip.word]], heard.iter().any(is_another)])
    };
    let outcomes: Vec<[bool; 2]> = testing.par_iter().map(outcome).collect::<Result<_>>()?;
    let [heard, mistaken] = [0, 1].map(|which| outcomes.iter().filter(|outcome| outcome[which]).count());
    Ok(format!(
        "Of {} by {} that it never met, it heard {heard} ({:.1}%), and took {mistaken} for another of the words.",
        count(testing.len(), "clip"),
        count(speakers(testing), "test speaker"),
        100.0 * heard as f64 / testing.len() as f64,
    ))
}
