//! The labelled clips in a folder: a ready test set, or one split of a whole dataset.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use sayso_campaign::normalised;
use sayso_kws::{Classes, Labels, SILENCE};
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::files;
use crate::output::count;
use crate::system::Audio;

pub const SECOND: usize = 16_000;
const BACKGROUND: &str = "_background_noise_";
/// The `fingerprint` of the Speech Commands v0.02 test set.
const OFFICIAL: &str = "44a888302b47e183963a1addb593d2c97138e879576adfc4d334f24ee45c8804";
/// That of the same dataset's testing list.
const OFFICIAL_LIST: &str = "afd7d8a7efbcd0c736b1d645209f0df335b9c8371a1fadd2e2145ce4be88c45f";

#[derive(Clone, Copy, ValueEnum)]
enum Split {
    Testing,
    Validation,
}

#[derive(Args)]
pub struct Selection {
    /// Which list of a whole dataset to take clips from
    #[arg(long, default_value = "testing")]
    split: Split,
    /// Seeds all that is drawn at random
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl Selection {
    pub fn random(&self) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(self.seed)
    }
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Official,
    OfficialList,
    Listed,
    Rebuilt,
    Custom,
}

#[derive(Clone)]
pub struct Clip {
    /// Its path below the folder, with `/` and no extension.
    pub name: String,
    pub class: usize,
    pub audio: Audio,
}

pub struct TestSet {
    pub origin: Origin,
    pub clips: Vec<Clip>,
    /// What the folder offers as background noise.
    pub noise: Vec<PathBuf>,
}

impl TestSet {
    /// A word that is not among `classes` is unknown.
    pub fn list(folder: &Path, classes: &Classes, selection: &Selection) -> Result<Self> {
        ensure!(folder.is_dir(), "{} is not a folder", folder.display());
        let [testing, validation] = ["testing_list.txt", "validation_list.txt"].map(|name| folder.join(name));
        let is_dataset = [&testing, &validation, &folder.join(BACKGROUND)].iter().any(|path| path.exists());
        let list = match selection.split {
            Split::Testing => testing,
            Split::Validation if is_dataset => validation,
            Split::Validation => bail!("{} has no lists, so it has no validation split", folder.display()),
        };
        let files = if is_dataset { listed(folder, &list)? } else { files::find_in(folder)? };
        let clip = |file: PathBuf| {
            let name = clip_name(&file.strip_prefix(folder)?.to_string_lossy());
            let (word, _) =
                name.split_once('/').with_context(|| format!("{} is not in a word's folder", file.display()))?;
            Ok(Clip { class: class_named(classes, word).unwrap_or(Classes::UNKNOWN), name, audio: Audio::File(file) })
        };
        let clips: Vec<Clip> = files.into_iter().map(clip).collect::<Result<_>>()?;
        ensure!(
            clips.iter().any(|clip| clip.class >= Classes::FIRST_COMMAND),
            "{} has no clips of the words to measure; expected folders named {}",
            folder.display(),
            classes.commands().join(", "),
        );
        let (origin, noise) = match is_dataset {
            true => (Origin::Rebuilt, folder.join(BACKGROUND)),
            false if fingerprint(&clips) == OFFICIAL => (Origin::Official, folder.join(SILENCE)),
            false => (Origin::Custom, folder.join(SILENCE)),
        };
        Ok(Self { origin, clips, noise: if noise.is_dir() { files::find_in(&noise)? } else { Vec::new() } })
    }

    /// The clips of the task's classes. From a whole dataset that is every command and, as in the paper, a tenth as
    /// many unknown words and as many stretches of noise, where the task has those classes.
    pub fn balanced(folder: &Path, task: &Labels, selection: &Selection) -> Result<Self> {
        let mut set = Self::list(folder, task.classes(), selection)?;
        let left_out = set.clips.extract_if(.., |clip| !task.has(clip.class)).count();
        if left_out > 0 {
            let clips = count(left_out, "clip");
            eprintln!("warning: left out {clips} of classes that are not measured; --task 12 measures the paper's");
        }
        if set.origin != Origin::Rebuilt {
            set.origin = if left_out > 0 { Origin::Custom } else { set.origin };
        } else if task.has(Classes::SILENCE) || task.has(Classes::UNKNOWN) {
            set.rebuild(task, selection)?;
        } else {
            set.origin = if fingerprint(&set.clips) == OFFICIAL_LIST { Origin::OfficialList } else { Origin::Listed };
        }
        Ok(set)
    }

    fn rebuild(&mut self, task: &Labels, selection: &Selection) -> Result<()> {
        let mut random = selection.random();
        let others: Vec<Clip> = self.clips.extract_if(.., |clip| clip.class < Classes::FIRST_COMMAND).collect();
        let tenth = self.clips.len().div_ceil(10);
        self.clips.extend(others.sample(&mut random, tenth).cloned());
        if task.has(Classes::SILENCE) {
            let noise =
                Noise::read(&self.noise).with_context(|| format!("no silence can be made from {BACKGROUND}"))?;
            self.clips.extend((0..tenth).map(|number| {
                let audio = Audio::Made(noise.piece(SECOND, 1.0, &mut random));
                Clip { name: format!("{SILENCE}/{number}"), class: Classes::SILENCE, audio }
            }));
        }
        Ok(())
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Official => "the official Speech Commands v0.02 test set",
            Self::OfficialList => "the official Speech Commands v0.02 testing list",
            Self::Listed => "clips from the dataset's list, not the whole official one",
            Self::Rebuilt => "a test set rebuilt from the dataset's list, not the official one",
            Self::Custom => "a custom test set, not the official one",
        })
    }
}

/// Recordings of noise, end to end.
pub struct Noise(Vec<f32>);

impl Noise {
    pub fn read(files: &[PathBuf]) -> Result<Self> {
        let samples = files.iter().map(|file| files::read(file)).collect::<Result<Vec<_>>>()?.concat();
        ensure!(samples.len() >= 2 * SECOND, "there are under two seconds of noise");
        Ok(Self(samples))
    }

    /// From anywhere, at any gain up to `loudest`.
    pub fn piece(&self, length: usize, loudest: f32, random: &mut impl RngExt) -> Vec<f32> {
        sayso_audio::noise::piece(&self.0, length, loudest, random)
    }
}

/// Other systems, and copies of the dataset, convert the audio and so change or stack extensions.
pub fn clip_name(path: &str) -> String {
    let mut name = normalised(path).replace('\\', "/");
    while files::has_audio_extension(Path::new(&name)) {
        name.truncate(name.rfind('.').expect("it has an extension"));
    }
    name
}

/// In any case, and with `silence` and `unknown` for the two reserved labels.
pub fn class_named(classes: &Classes, label: &str) -> Option<usize> {
    let label = normalised(label).to_lowercase();
    let find = |label: &str| classes.labels().iter().position(|known| known.to_lowercase() == label);
    find(&label).or_else(|| find(&format!("_{label}_")))
}

fn listed(folder: &Path, list: &Path) -> Result<Vec<PathBuf>> {
    let text = files::read_text(list).with_context(|| list.display().to_string())?;
    let mut names: Vec<String> = text.lines().map(clip_name).filter(|name| !name.is_empty()).collect();
    ensure!(!names.is_empty(), "{} is empty; --split chooses the other list", list.display());
    names.sort();
    names.dedup();
    let named = |file: PathBuf| Some((clip_name(&file.strip_prefix(folder).ok()?.to_string_lossy()), file));
    let mut present: std::collections::HashMap<_, _> = files::find_in(folder)?.into_iter().filter_map(named).collect();
    let file =
        |name| present.remove(name).with_context(|| format!("{} names {name}, which is not there", list.display()));
    names.iter().map(file).collect()
}

/// Of the names of the spoken clips, and the number of silent ones, which copies name differently.
fn fingerprint(clips: &[Clip]) -> String {
    let mut names: Vec<&str> =
        clips.iter().filter(|clip| clip.class != Classes::SILENCE).map(|clip| &*clip.name).collect();
    names.sort_unstable();
    hex::encode(Sha256::digest(format!("{}\n{}", clips.len(), names.join("\n"))))
}
