//! Each speaker teaches some of their words by their first takes, and then says everything else.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use indicatif::ParallelProgressIterator;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use sayso_audio::SampleRate;
use sayso_kws::Spotter;
use sayso_kws::taught::{Lesson, Lessons, Vocabulary};
use serde_json::json;

use crate::output::{percent, print, print_json, progress, table};
use crate::recognizer::{Threshold, spot_file};
use crate::system::SystemChoice;
use crate::{files, teach};

/// After each take. A word fires within it, so each detection belongs to one take.
const PAUSE: Duration = Duration::from_millis(600);

#[derive(Args)]
pub struct Teach {
    /// A folder of <word>/<speaker>_nohash_<n> files, with more takes of each word than are taught
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// How many of the words each speaker teaches; the rest must be ignored
    #[arg(long, default_value_t = 10)]
    taught: usize,
    /// How many examples teach a word
    #[arg(long, default_value_t = 5)]
    examples: usize,
    /// Speech that holds none of the words, to count false alarms in
    #[arg(long, value_name = "PATH")]
    speech: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    system: SystemChoice,
    #[command(flatten)]
    threshold: Threshold,
}

/// One speaker's takes of each word.
type Takes = BTreeMap<String, Vec<PathBuf>>;

#[derive(Default)]
struct Counts {
    /// Each is how often, and out of how many takes or hours.
    heard: (f64, f64),
    mistaken: (f64, f64),
    others_heard: (f64, f64),
    alarms: (f64, f64),
}

impl Teach {
    pub fn run(self) -> Result<()> {
        let model = self.system.load()?.for_other_words()?.clone();
        let speakers = self.speakers()?;
        let speech = files::find(&self.speech)?;
        let measure = |place: usize| {
            let mut spotter = Spotter::new(&model)?;
            spotter.detector.threshold = self.threshold.of(&model);
            let lessons = self.lessons(&speakers[place], place)?;
            spotter.teach(Arc::new(Vocabulary::new(&model, &lessons)?));
            let is_taught = |word: &str| lessons.all().iter().any(|lesson| lesson.word == word);

            let mut counts = Counts::default();
            for (word, takes) in &speakers[place] {
                for take in takes.iter().skip(if is_taught(word) { self.examples } else { 0 }) {
                    let fired = say(&mut spotter, take)?;
                    match is_taught(word) {
                        true => add(&mut counts.heard, fired == [word.clone()]),
                        false => add(&mut counts.mistaken, !fired.is_empty()),
                    }
                }
            }
            let next =
                speakers[(place + 1) % speakers.len()].iter().filter(|(word, _)| speakers.len() > 1 && is_taught(word));
            for (word, take) in
                next.flat_map(|(word, takes)| takes.iter().take(self.examples).map(move |take| (word, take)))
            {
                add(&mut counts.others_heard, say(&mut spotter, take)? == [word.clone()]);
            }
            spotter.finish()?;
            // The speakers share the speech out, so that each hour of it is heard once.
            for file in speech.iter().skip(place).step_by(speakers.len()) {
                let (detections, length) = spot_file(&mut spotter, file)?;
                counts.alarms.0 +=
                    detections.iter().filter(|detection| spotter.is_taught(detection.class)).count() as f64;
                counts.alarms.1 += length.as_secs_f64() / 3600.0;
            }
            Ok(counts)
        };
        let bar = progress(speakers.len(), "speakers");
        self.report(&(0..speakers.len()).into_par_iter().map(measure).progress_with(bar).collect::<Result<Vec<_>>>()?)
    }

    fn speakers(&self) -> Result<Vec<Takes>> {
        let mut speakers = BTreeMap::<String, Takes>::new();
        for (word, files) in teach::by_word(&self.folder)? {
            for file in files {
                let name = file.file_name().unwrap_or_default().to_string_lossy();
                let speaker = name.split_once("_nohash_").map_or("", |(speaker, _)| speaker).to_owned();
                speakers.entry(speaker).or_default().entry(word.clone()).or_default().push(file);
            }
        }
        speakers.retain(|_, words| words.values().any(|takes| takes.len() > self.examples));
        ensure!(
            !speakers.is_empty(),
            "no speaker in {} has more than {} takes of a word",
            self.folder.display(),
            self.examples
        );
        Ok(speakers.into_values().collect())
    }

    /// Other words for each speaker. One that cannot be taught is an error: leaving it out would flatter the figures.
    fn lessons(&self, takes: &Takes, seed: usize) -> Result<Lessons> {
        let mut words: Vec<_> = takes.iter().filter(|(_, takes)| takes.len() > self.examples).collect();
        words.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed as u64));
        let mut lessons = Lessons::default();
        for (word, takes) in words.into_iter().take(self.taught) {
            let usable = |take: &PathBuf| teach::example(take).inspect_err(|error| eprintln!("skipped {error:#}")).ok();
            lessons.add(Lesson {
                word: word.clone(),
                examples: takes[..self.examples].iter().filter_map(usable).collect(),
            })?;
        }
        Ok(lessons)
    }

    fn report(&self, speakers: &[Counts]) -> Result<()> {
        let rate = |of: fn(&Counts) -> (f64, f64)| {
            let (count, whole) = speakers.iter().map(of).fold((0.0, 0.0), |sum, part| (sum.0 + part.0, sum.1 + part.1));
            (whole > 0.0).then(|| count / whole)
        };
        let [heard, mistaken, others, alarms] =
            [rate(|c| c.heard), rate(|c| c.mistaken), rate(|c| c.others_heard), rate(|c| c.alarms)];
        if self.json {
            return print_json(&json!({
                "speakers": speakers.len(), "heard": heard, "other_words_taken": mistaken,
                "other_speakers_heard": others, "false_alarms_per_hour": alarms,
            }));
        }
        let rows = [
            ("speakers", Some(speakers.len().to_string())),
            ("the speaker's other takes that are heard", heard.map(percent)),
            ("their other words taken for a taught one", mistaken.map(percent)),
            ("another speaker's takes that are heard", others.map(percent)),
            ("false alarms an hour", alarms.map(|rate| format!("{rate:.1}"))),
        ];
        print(table(rows.into_iter().filter_map(|(name, figure)| Some(vec![name.to_owned(), figure?]))))
    }
}

fn add(share: &mut (f64, f64), holds: bool) {
    *share = (share.0 + f64::from(u8::from(holds)), share.1 + 1.0);
}

/// Adds the take and a pause to the stream, and gives the taught words that fire.
fn say(spotter: &mut Spotter, take: &Path) -> Result<Vec<String>> {
    let mut samples = files::read(take)?;
    samples.resize(
        (samples.len() + SampleRate::SPEECH.samples_in(PAUSE)).next_multiple_of(sayso_kws::Batching::Bulk.samples()),
        0.0,
    );
    let detections = spotter.push(&samples, SampleRate::SPEECH)?;
    Ok(detections
        .iter()
        .filter(|found| spotter.is_taught(found.class))
        .map(|found| spotter.word(found.class).into())
        .collect())
}
