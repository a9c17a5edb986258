//! `--by`: accuracy for each group of speakers.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use sayso_campaign::table::column_name;
use sayso_corpus::import::Table;
use serde::Serialize;

use super::test_set::Clip;
use crate::files;

const NOT_GIVEN: &str = "not given";

/// Each speaker's value.
pub struct Groups(HashMap<String, String>);

#[derive(Serialize)]
pub struct Group {
    pub speakers: usize,
    pub clips: usize,
    pub accuracy: f64,
}

impl Groups {
    pub fn read(dataset: &Path, field: &str) -> Result<Self> {
        let (path, column) = (dataset.join("speakers.csv"), column_name(field));
        let text = files::read_text(&path).with_context(|| format!("--by needs {}", path.display()))?;
        let table = Table::of_speakers(path.display().to_string(), &text)?;
        let others: Vec<_> = table.other_columns().collect();
        ensure!(table.has(&column), "{} has no column {field:?}; it has: {}", path.display(), others.join(", "));
        Ok(Self(table.values(&column).map(|(speaker, value)| (speaker.to_lowercase(), value)).collect()))
    }

    /// Silence has no speaker, and is in no group.
    pub fn measure(&self, clips: &[Clip], guesses: &[usize]) -> BTreeMap<&str, Group> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (clip, &guess) in clips.iter().zip(guesses) {
            let Some((name, _)) = clip.name.rsplit('/').next().and_then(|name| name.split_once("_nohash_")) else {
                continue;
            };
            // A test set puts an unknown word before its speaker.
            let speaker = if clip.name.starts_with('_') { name.rsplit('_').next().unwrap_or(name) } else { name };
            let value = self.0.get(&speaker.to_lowercase()).map_or(NOT_GIVEN, String::as_str);
            groups.entry(value).or_default().push((speaker, clip.class == guess));
        }
        let group = |clips: Vec<(&str, bool)>| Group {
            speakers: clips.iter().map(|(speaker, _)| speaker).collect::<HashSet<_>>().len(),
            clips: clips.len(),
            accuracy: clips.iter().filter(|(_, is_right)| *is_right).count() as f64 / clips.len() as f64,
        };
        groups.into_iter().map(|(value, clips)| (value, group(clips))).collect()
    }
}
