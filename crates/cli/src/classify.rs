use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use sayso_kws::Guess;
use serde_json::json;

use crate::output::rounded;
use crate::recognizer::print_for_each;
use crate::system::{Audio, SystemChoice};

#[derive(Args)]
pub struct Classify {
    /// Audio files, or folders to search in depth
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also give the score of every class
    #[arg(long)]
    scores: bool,
    /// Print a line of JSON for each clip
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    system: SystemChoice,
}

impl Classify {
    pub fn run(self) -> Result<()> {
        let system = self.system.load()?;
        let (labels, names) = (system.labels(), system.classes().labels());
        print_for_each(&self.paths, |path| {
            let scores = system.classify(&Audio::File(path.into()))?;
            let Guess { class, score } = Guess::best(scores.iter().copied());
            let (file, label) = (path.to_string_lossy(), &names[class]);
            let all = labels.outputs().iter().filter(|_| self.scores).map(|&class| (&names[class], scores[class]));
            Ok(vec![if self.json {
                let mut line = json!({"file": file, "label": label, "score": rounded(score)});
                all.for_each(|(name, score)| line["scores"][name] = json!(rounded(score)));
                line.to_string()
            } else {
                let all: String = all.map(|(name, score)| format!("\t{name}={score:.4}")).collect();
                format!("{file}\t{label}\t{score:.2}{all}")
            }])
        })
    }
}
