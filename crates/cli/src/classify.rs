use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use sayso_kws::{Guess, Pool};
use serde_json::json;

use crate::output::rounded;
use crate::recognizer::{ModelChoice, print_for_each, score_file};

#[derive(Args)]
pub struct Classify {
    /// Audio files, or folders to search in depth
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print a line of JSON for each clip
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    model: ModelChoice,
}

impl Classify {
    pub fn run(self) -> Result<()> {
        let model = self.model.load()?;
        print_for_each(&self.paths, |path| {
            let mut pool = Pool::of(model.classes(), &[]);
            score_file(&model, path, |steps| pool.push(steps))?;
            let Guess { class, score } = pool.top_one();
            let (file, label) = (path.to_string_lossy(), &model.classes().labels()[class]);
            Ok(vec![if self.json {
                json!({"file": file, "label": label, "score": rounded(score)}).to_string()
            } else {
                format!("{file}\t{label}\t{score:.2}")
            }])
        })
    }
}
