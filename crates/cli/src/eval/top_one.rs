use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use indicatif::ParallelProgressIterator;
use rayon::prelude::*;
use sayso_audio::SampleRate;
use sayso_kws::metrics::Confusion;
use sayso_kws::{Classes, Detector, Model, Pool, Scorer};
use serde_json::json;

use super::chart::{Chart, sweep};
use super::report::{Output, Report, cells};
use super::test_set::{Audio, Clip, Origin, Selection, TestSet};
use super::{predictions, wav};
use crate::output::{percent, progress};
use crate::recognizer::{ModelChoice, Threshold, score_file};

#[derive(Args)]
pub struct TopOne {
    /// A folder of clips for each label, or a whole dataset with its lists
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Score another system: its CSV or JSON lines, with a `file` and a `label` for each clip
    #[arg(long, value_name = "FILE")]
    predictions: Option<PathBuf>,
    /// Write the test set to this new folder, so that another system can hear the same clips
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    model: ModelChoice,
    #[command(flatten)]
    threshold: Threshold,
    #[command(flatten)]
    output: Output,
}

impl TopOne {
    pub fn run(self) -> Result<()> {
        let model = self.model.load()?;
        let (classes, threshold) = (model.classes(), self.threshold.of(&model));
        let set = TestSet::balanced(&self.folder, classes, &self.selection)?;
        if let Some(folder) = &self.save {
            save(&set.clips, classes, folder)?;
        }
        let (system, guesses, curve) = if let Some(path) = &self.predictions {
            let advice = "write it out with --save, and run the other system and this command on that folder";
            ensure!(set.origin != Origin::Rebuilt, "a rebuilt test set has clips that are in no file; {advice}");
            let name = path.display().to_string();
            (name.clone(), predictions::read(path, &set.clips, classes).context(name)?, None)
        } else {
            let scored = ScoredClips::new(&model, &set.clips)?;
            let curve = sweep(threshold, |threshold| (Some(scored.missed(threshold)), scored.set_off(threshold)));
            (self.model.name(), scored.guesses(), Some((scored.missed(threshold), scored.set_off(threshold), curve)))
        };

        let confusion = Confusion::new(classes.labels(), set.clips.iter().map(|clip| clip.class).zip(guesses));
        let mut rows = vec![cells!["class", "clips", "top-one"]];
        let mut accuracies = BTreeMap::new();
        for (class, label) in classes.labels().iter().enumerate() {
            let Some(accuracy) = confusion.accuracy_of(class) else { continue };
            rows.push(cells![label, confusion.clips_of(class), percent(accuracy)]);
            accuracies.insert(label, accuracy);
        }
        rows.push(cells!["all", confusion.clips(), percent(confusion.accuracy())]);
        let mut figures = json!({
            "test_set": set.origin,
            "clips": confusion.clips(),
            "correct": confusion.correct(),
            "accuracy": confusion.accuracy(),
            "classes": accuracies,
            "confusion": confusion,
        });
        let subject = format!("{system} on {}, {}", self.folder.display(), set.origin);
        let mut report = Report { title: "Top-one accuracy", subject, tables: vec![rows], confusion: Some(confusion), chart: None };
        if let Some((missed, set_off, curve)) = curve {
            report.tables.push(vec![
                cells!["through the detector", format!("threshold {threshold}")],
                cells!["commands heard", percent(1.0 - missed)],
                cells!["other clips that set off a command", percent(set_off)],
            ]);
            report.chart = Some(Chart::new(&curve, threshold, "other clips that set off a command, %", 100.0));
            figures["detector"] = json!({"heard": 1.0 - missed, "set_off": set_off, "curve": curve});
        }
        self.output.show(&report, &figures)
    }
}

/// Each clip's true class and its rows of scores.
pub struct ScoredClips<'a> {
    classes: &'a Classes,
    clips: Vec<(usize, Vec<f32>)>,
}

impl<'a> ScoredClips<'a> {
    pub fn new(model: &'a Model, clips: &[Clip]) -> Result<Self> {
        let score = |clip: &Clip| {
            let mut steps = Vec::new();
            match &clip.audio {
                Audio::File(path) => _ = score_file(model, path, |scores| steps.extend_from_slice(scores))?,
                Audio::Made(samples) => {
                    let mut scorer = Scorer::new(model)?;
                    steps.extend(scorer.push(samples, SampleRate::SPEECH)?);
                    steps.extend(scorer.finish()?);
                }
            }
            Ok((clip.class, steps))
        };
        let clips = clips.par_iter().progress_with(progress(clips.len(), "clips")).map(score).collect::<Result<_>>()?;
        Ok(Self { classes: model.classes(), clips })
    }

    fn guesses(&self) -> Vec<usize> {
        self.clips.iter().map(|(_, steps)| Pool::of(self.classes, steps).top_one().class).collect()
    }

    /// The share of commands for which the detector does not report just that word.
    pub fn missed(&self, threshold: f32) -> f64 {
        self.share(true, threshold, |class, fired| fired != [class])
    }

    /// The share of other clips in which it reports anything.
    fn set_off(&self, threshold: f32) -> f64 {
        self.share(false, threshold, |_, fired| !fired.is_empty())
    }

    fn share(&self, of_commands: bool, threshold: f32, counts: impl Fn(usize, &[usize]) -> bool) -> f64 {
        let clips = self.clips.iter().filter(|(class, _)| (*class >= Classes::FIRST_COMMAND) == of_commands);
        let counted = clips.clone().filter(|(class, steps)| {
            let detections = Detector::new(self.classes, threshold).push(steps);
            counts(*class, &detections.iter().map(|detection| detection.class).collect::<Vec<_>>())
        });
        counted.count() as f64 / clips.count().max(1) as f64
    }
}

fn save(clips: &[Clip], classes: &Classes, folder: &Path) -> Result<()> {
    ensure!(!folder.exists(), "{} already exists; --save writes a new folder", folder.display());
    clips.iter().try_for_each(|clip| {
        let label = &classes.labels()[clip.class];
        let name = clip.name.strip_prefix(&format!("{label}/")).unwrap_or(&clip.name).replace('/', "_");
        ensure!(Path::new(label).file_name() == Some(label.as_ref()), "the label {label:?} cannot name a folder");
        std::fs::create_dir_all(folder.join(label))?;
        wav::write(&folder.join(label).join(format!("{name}.wav")), [clip.audio.samples()])
    })
}
