//! The paper's streaming test audio: a word every three seconds, over drifting noise.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use indicatif::ProgressIterator;
use rand::RngExt;
use rand::seq::IndexedRandom;
use sayso_audio::loudest;
use sayso_kws::Classes;

use super::task::TaskChoice;
use super::test_set::{Noise, SECOND, Selection, TestSet};
use crate::files;
use crate::output::progress;

// All from TensorFlow's `generate_streaming_test_wav.py`.
const SLOT: usize = 3 * SECOND;
const UNKNOWN_SHARE: f64 = 0.3;
const WORD_RAMP: usize = 500;
const NOISE_PIECE: usize = SECOND * 3 / 2;
const NOISE_RAMP: usize = SECOND / 4;
const NOISE_GAIN: f32 = 0.1;

#[derive(Args)]
pub struct MakeStream {
    /// A folder of clips for each label, or a whole dataset with its lists
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The WAV file to write
    audio: PathBuf,
    /// The label file to write
    labels: PathBuf,
    /// How long it lasts, up to a day
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u16).range(1..=1440))]
    minutes: u16,
    /// Recordings of noise [default: DIR/_background_noise_, or DIR/_silence_]
    #[arg(long, value_name = "PATH")]
    noise: Vec<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    task: TaskChoice,
}

impl MakeStream {
    pub fn run(self) -> Result<()> {
        for path in [&self.audio, &self.labels] {
            ensure!(!path.exists(), "{} already exists; remove it, or name another file", path.display());
        }
        let task = self.task.labels()?;
        let set = TestSet::list(&self.folder, task.classes(), &self.selection)?;
        let noise_files = if self.noise.is_empty() { set.noise } else { files::find(&self.noise)? };
        let noise = Noise::read(&noise_files).context("the stream needs noise, which --noise names")?;
        let unknown: Vec<_> = set.clips.iter().filter(|clip| clip.class == Classes::UNKNOWN).collect();
        let commands: Vec<_> = set.clips.iter().filter(|clip| clip.class >= Classes::FIRST_COMMAND).collect();

        let mut random = self.selection.random();
        let mut labels = String::new();
        // The last piece of noise in a slot runs on into the next.
        let mut overhang = vec![0.0; NOISE_PIECE - SECOND];
        let slots = usize::from(self.minutes) * 60 * SECOND / SLOT;
        let slot = |number: usize| {
            let mut samples = overhang.clone();
            samples.resize(SLOT + overhang.len(), 0.0);
            for start in (0..SLOT).step_by(SECOND) {
                mix(&mut samples[start..], &noise.piece(NOISE_PIECE, NOISE_GAIN, &mut random), NOISE_RAMP);
            }
            let pool = if random.random_bool(UNKNOWN_SHARE) && !unknown.is_empty() { &unknown } else { &commands };
            let clip = pool.choose(&mut random).expect("a test set has commands");
            let (word, start) = (clip.audio.samples()?, random.random_range(0..SLOT - SECOND));
            mix(&mut samples[start..], &word[loudest(&word, SECOND)], WORD_RAMP);
            let milliseconds = (number * SLOT + start) as f64 * 1000.0 / SECOND as f64;
            writeln!(labels, "{}, {milliseconds:.6}", task.classes().labels()[clip.class])?;
            overhang = samples.split_off(SLOT);
            Ok(samples)
        };
        files::write(&self.audio, (0..slots).progress_with(progress(slots, "words")).map(slot))?;
        std::fs::write(&self.labels, labels).with_context(|| format!("cannot write {}", self.labels.display()))?;
        eprintln!(
            "Wrote {slots} words in {}, from {}",
            crate::output::count(self.minutes.into(), "minute"),
            self.folder.display()
        );
        Ok(())
    }
}

/// Adds `sound`, fading it in and out over `ramp` samples.
fn mix(track: &mut [f32], sound: &[f32], ramp: usize) {
    for (index, (mixed, sample)) in track.iter_mut().zip(sound).enumerate() {
        *mixed += sample * index.min(sound.len() - index).min(ramp) as f32 / ramp as f32;
    }
}
