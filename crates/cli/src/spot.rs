use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use sayso_audio::SampleRate;
use sayso_kws::taught::Vocabulary;
use sayso_kws::window::{self, Classifier};
use sayso_kws::{Detection, Model, Spotter};
use serde_json::json;

use crate::keywords::KeywordChoice;
use crate::output::rounded;
use crate::recognizer::{Threshold, print_for_each, spot_file, stream};
use crate::system::{System, SystemChoice};
use crate::teach;

#[derive(Args)]
pub struct Spot {
    /// Audio files, or folders to search in depth
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    keywords: KeywordChoice,
    /// Also listen for these taught words: a file from `sayso teach` or the page
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// Print a line of JSON for each detection
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    system: SystemChoice,
    #[command(flatten)]
    threshold: Threshold,
}

impl Spot {
    pub fn run(self) -> Result<()> {
        match self.system.load()? {
            System::Window(classifier) if self.words.is_none() && !self.keywords.is_given() => self.slide(&classifier),
            system => self.listen(system.for_other_words()?),
        }
    }

    fn listen(&self, model: &Model) -> Result<()> {
        let lessons = self.words.as_ref().map(|path| teach::read(path, Some(model))).transpose()?;
        let vocabulary = Arc::new(Vocabulary::new(model, &lessons.unwrap_or_default())?);
        let keywords = self.keywords.load(model, &vocabulary)?;
        print_for_each(&self.paths, |path| {
            let mut spotter = Spotter::new(model)?;
            spotter.detector.threshold = self.threshold.of(model);
            spotter.teach(vocabulary.clone());
            spotter.listen_for(keywords.clone());
            let (detections, length) = spot_file(&mut spotter, path)?;
            Ok(detections.iter().map(|found| self.line(path, length, spotter.word(found.class), found)).collect())
        })
    }

    fn slide(&self, classifier: &Classifier) -> Result<()> {
        print_for_each(&self.paths, |path| {
            let (mut spotter, mut detections) = (window::Spotter::new(classifier), Vec::new());
            spotter.detector.threshold = self.threshold.or(spotter.detector.threshold);
            let length =
                stream(path, |chunk| spotter.push(chunk, SampleRate::SPEECH).map(|found| detections.extend(found)))?;
            detections.extend(spotter.finish()?);
            Ok(detections.iter().map(|found| self.line(path, length, spotter.word(found.class), found)).collect())
        })
    }

    fn line(&self, path: &Path, length: Duration, word: &str, &Detection { time, score, .. }: &Detection) -> String {
        // A word at the very end fires in the pause that the scorer adds.
        let (file, time) = (path.to_string_lossy(), length.min(time));
        if self.json {
            json!({"file": file, "word": word, "time_ms": time.as_millis(), "score": rounded(score)}).to_string()
        } else {
            format!("{file}\t{:.2} s\t{word}\t{score:.2}", time.as_secs_f64())
        }
    }
}
