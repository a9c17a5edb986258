use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use sayso_kws::{Detection, Detector};
use serde_json::json;

use crate::output::rounded;
use crate::recognizer::{ModelChoice, Threshold, print_for_each, score_file};

#[derive(Args)]
pub struct Spot {
    /// Audio files, or folders to search in depth
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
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
        print_for_each(&self.paths, |path| {
            let mut detector = Detector::new(model.classes(), self.threshold.of(&model));
            let mut detections = Vec::new();
            let length = score_file(&model, path, |steps| detections.extend(detector.push(steps)))?;
            let line = |Detection { class, time, score }| {
                // A word at the very end fires in the pause that the scorer adds.
                let (file, word, time) = (path.to_string_lossy(), &model.classes().labels()[class], length.min(time));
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
