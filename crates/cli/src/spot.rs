use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use sayso_kws::taught::Vocabulary;
use sayso_kws::{Detection, Spotter};
use serde_json::json;

use crate::output::rounded;
use crate::recognizer::{ModelChoice, Threshold, print_for_each, spot_file};
use crate::teach;

#[derive(Args)]
pub struct Spot {
    /// Audio files, or folders to search in depth
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also listen for these taught words: a file from `sayso teach` or the page
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// Print a line of JSON for each detection
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    model: ModelChoice,
    #[command(flatten)]
    threshold: Threshold,
}

impl Spot {
    pub fn run(self) -> Result<()> {
        let model = self.model.load()?;
        let lessons = self.words.as_ref().map(|path| teach::read(path, Some(model.id()))).transpose()?;
        let vocabulary = Arc::new(Vocabulary::new(&model, &lessons.unwrap_or_default())?);
        print_for_each(&self.paths, |path| {
            let mut spotter = Spotter::new(&model)?;
            spotter.detector.threshold = self.threshold.of(&model);
            spotter.teach(vocabulary.clone());
            let (detections, length) = spot_file(&mut spotter, path)?;
            let line = |Detection { class, time, score }| {
                // A word at the very end fires in the pause that the scorer adds.
                let (file, word, time) = (path.to_string_lossy(), spotter.word(class), length.min(time));
                if self.json {
                    json!({"file": file, "word": word, "time_ms": time.as_millis(), "score": rounded(score)})
                        .to_string()
                } else {
                    format!("{file}\t{:.2} s\t{word}\t{score:.2}", time.as_secs_f64())
                }
            };
            Ok(detections.into_iter().map(line).collect())
        })
    }
}
