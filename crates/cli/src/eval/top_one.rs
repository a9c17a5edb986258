use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use sayso_kws::metrics::Confusion;
use sayso_kws::{Classes, SILENCE, UNKNOWN};
use serde_json::json;

use super::chart::{Chart, sweep};
use super::groups::Groups;
use super::listener::ListenerChoice;
use super::predictions;
use super::report::{Output, Report, cells};
use super::scored_clips::ScoredClips;
use super::test_set::{Clip, Selection, TestSet};
use crate::output::percent;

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
    /// Also give the accuracy for each group of speakers, by this column of the dataset's speakers.csv
    #[arg(long, value_name = "FIELD")]
    by: Option<String>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    listener: ListenerChoice,
    #[command(flatten)]
    output: Output,
}

impl TopOne {
    pub fn run(self) -> Result<()> {
        let groups = self.by.as_ref().map(|field| Groups::read(&self.folder, field)).transpose()?;
        let listener = self.predictions.is_none().then(|| self.listener.load()).transpose()?;
        let task = listener.as_ref().map_or_else(|| self.listener.task.labels(), |model| Ok(model.task.clone()))?;
        let (classes, set) = (task.classes(), TestSet::balanced(&self.folder, &task, &self.selection)?);
        if let Some(folder) = &self.save {
            save(&set.clips, classes, folder)?;
        }
        let (system, guesses, scored) = match (&listener, &self.predictions) {
            (Some(listener), _) if listener.slides_a_window() => {
                (listener.name.clone(), listener.classify(&set.clips)?, None)
            }
            (Some(listener), _) => {
                let scored = ScoredClips::new(listener, &set.clips)?;
                (listener.name.clone(), scored.guesses(), Some((scored, listener.threshold)))
            }
            (None, path) => {
                let path = path.as_ref().expect("no model is loaded only when there are predictions");
                let name = path.display().to_string();
                (name.clone(), predictions::read(path, &set, classes).context(name)?, None)
            }
        };

        let groups = groups.as_ref().map(|groups| groups.measure(&set.clips, &guesses));
        let confusion = Confusion::new(classes.labels(), set.clips.iter().map(|clip| clip.class).zip(guesses));
        let confusion = confusion.trimmed(|class| task.has(class));
        let mut rows = vec![cells!["class", "clips", "top-one"]];
        let mut accuracies = BTreeMap::new();
        for (class, label) in confusion.labels.iter().enumerate() {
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
        let mut report =
            Report { title: "Top-one accuracy", subject, tables: vec![rows], confusion: Some(confusion), chart: None };
        if let Some((field, groups)) = self.by.as_ref().zip(groups) {
            let rows =
                groups.iter().map(|(value, group)| cells![value, group.speakers, group.clips, percent(group.accuracy)]);
            report.tables.push(std::iter::once(cells![field, "speakers", "clips", "top-one"]).chain(rows).collect());
            figures["groups"] = json!(groups);
        }
        if let Some((scored, threshold)) = scored {
            let curve = sweep(threshold, |threshold| {
                (Some(scored.missed(threshold)), scored.set_off(..Classes::FIRST_COMMAND, threshold))
            });
            let heard = 1.0 - scored.missed(threshold);
            let [silence, unknown] =
                [Classes::SILENCE, Classes::UNKNOWN].map(|class| scored.set_off(class..=class, threshold));
            report.tables.push(vec![
                cells!["through the detector", format!("threshold {threshold}")],
                cells!["commands heard", percent(heard)],
                cells!["other words that set off a command", percent(unknown)],
                cells!["silences that set off a command", percent(silence)],
            ]);
            let curve = self.listener.has_a_curve().then_some(curve);
            report.chart = curve
                .as_ref()
                .map(|curve| Chart::new(curve, threshold, "other clips that set off a command, %", 100.0));
            figures["detector"] =
                json!({"heard": heard, "set_off": {SILENCE: silence, UNKNOWN: unknown}, "curve": curve});
        }
        self.output.show(&report, &figures)
    }
}

fn save(clips: &[Clip], classes: &Classes, folder: &Path) -> Result<()> {
    ensure!(!folder.exists(), "{} already exists; --save writes a new folder", folder.display());
    clips.iter().try_for_each(|clip| {
        let label = &classes.labels()[clip.class];
        let name = clip.name.strip_prefix(&format!("{label}/")).unwrap_or(&clip.name).replace('/', "_");
        ensure!(Path::new(label).file_name() == Some(label.as_ref()), "the label {label:?} cannot name a folder");
        std::fs::create_dir_all(folder.join(label))?;
        crate::files::write(&folder.join(label).join(format!("{name}.wav")), [clip.audio.samples()])
    })
}
