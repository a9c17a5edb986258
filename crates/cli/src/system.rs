//! Either kind of model that `--model` may name, behind one way to score audio with it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use sayso_audio::SampleRate;
use sayso_kws::window::{self, Classifier};
use sayso_kws::{Batching, Classes, Labels, Model, ModelError, Pool, Scorer};

use crate::files;
use crate::recognizer::{SHIPPED, read_model, stream};

/// A classifier takes the loudest window of a clip, so all of it is held at once.
const LONGEST_CLIP: Duration = Duration::from_secs(600);

#[derive(Args, Clone)]
pub struct SystemChoice {
    /// An ONNX model to use in place of the shipped one: one of Sayso's, or with --labels any classifier
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
    /// A classifier's labels, one on each line in the order of its scores; in `eval`, also the classes to measure
    #[arg(long = "labels", id = "label_names", value_name = "FILE")]
    pub labels: Option<PathBuf>,
    /// JSON that describes the log-mels or MFCCs that a classifier takes [default: a second of 16 kHz waveform]
    #[arg(long, value_name = "FILE")]
    pub features: Option<PathBuf>,
    /// Run a Sayso model on tract, even if Sayso's own engine can run it
    #[arg(long)]
    tract: bool,
}

impl SystemChoice {
    pub fn load(&self) -> Result<System> {
        let system = self.load_whatever_the_labels()?;
        ensure!(
            matches!(system, System::Window(_)) || (self.labels.is_none() && self.features.is_none()),
            "{} is a Sayso model, which has its own labels and features; leave out --labels and --features",
            self.name()
        );
        Ok(system)
    }

    /// For a caller that has its own use for labels that come with a Sayso model.
    pub fn load_whatever_the_labels(&self) -> Result<System> {
        let streaming = |file: &[u8]| match self.tract {
            true => Model::load_on_tract(file, Batching::Bulk).map(System::Streaming),
            false => Model::load(file, Batching::Bulk).map(System::Streaming),
        };
        let Some(path) = &self.model else { return Ok(streaming(SHIPPED)?) };
        let (labels, features) = (self.labels()?, self.features.as_deref().map(text).transpose()?);
        let load = |file: &[u8]| match (streaming(file), labels) {
            (Err(ModelError::NoMetadata | ModelError::TooLarge), Some(labels)) => {
                let folder = std::path::absolute(path)?.with_file_name("");
                match Classifier::load_in(folder.to_str(), file, labels, features.as_deref()) {
                    Err(error @ ModelError::Features(_)) if features.is_none() => bail!("{error}; give --features"),
                    classifier => Ok(System::Window(classifier?)),
                }
            }
            (Err(error @ ModelError::NoMetadata), None) => bail!("{error}; give --labels"),
            (system, _) => Ok(system?),
        };
        let largest = if self.labels.is_some() { Classifier::LARGEST_FILE } else { Model::LARGEST_FILE };
        Ok(read_model(path, largest, load)?.0)
    }

    pub fn labels(&self) -> Result<Option<Labels>> {
        let read = |path: &Path| Labels::parse(&text(path)?).with_context(|| path.display().to_string());
        self.labels.as_deref().map(read).transpose()
    }

    pub fn name(&self) -> String {
        self.model.as_ref().map_or("the shipped model".into(), |path| path.display().to_string())
    }
}

fn text(path: &Path) -> Result<String> {
    files::read_text(path).with_context(|| path.display().to_string())
}

#[derive(Clone)]
pub enum Audio {
    File(PathBuf),
    Made(Vec<f32>),
}

impl Audio {
    pub fn samples(&self) -> Result<Vec<f32>> {
        match self {
            Self::File(path) => files::read(path),
            Self::Made(samples) => Ok(samples.clone()),
        }
    }

    /// Hands it over in pieces at the rate of speech, and gives its length.
    pub fn stream(&self, mut take: impl FnMut(&[f32]) -> Result<(), ModelError>) -> Result<Duration> {
        match self {
            Self::File(path) => stream(path, take),
            Self::Made(samples) => Ok(take(samples).map(|()| SampleRate::SPEECH.duration_of(samples.len() as u64))?),
        }
    }
}

pub enum System {
    Streaming(Model),
    Window(Classifier),
}

impl System {
    pub fn classes(&self) -> &Classes {
        match self {
            Self::Streaming(model) => model.classes(),
            Self::Window(classifier) => classifier.classes(),
        }
    }

    pub fn labels(&self) -> Labels {
        match self {
            Self::Streaming(model) => model.classes().clone().into(),
            Self::Window(classifier) => classifier.labels().clone(),
        }
    }

    /// Hands over each step's row of scores as they come, with its phonemes if it has any, and gives the audio's length.
    pub fn score(&self, audio: &Audio, mut take: impl FnMut(&[f32], &[f32])) -> Result<Duration> {
        let length;
        match self {
            Self::Streaming(model) => {
                let mut scorer = Scorer::new(model)?;
                length = audio.stream(|piece| {
                    scorer.push(piece, SampleRate::SPEECH)?;
                    take(scorer.fresh_scores(), scorer.fresh_phonemes());
                    Ok(())
                })?;
                scorer.finish()?;
                take(scorer.fresh_scores(), scorer.fresh_phonemes());
            }
            Self::Window(classifier) => {
                let mut scorer = window::Scorer::new(classifier);
                length = audio.stream(|piece| scorer.push(piece, SampleRate::SPEECH).map(|rows| take(rows, &[])))?;
                take(scorer.finish()?, &[]);
            }
        }
        Ok(length)
    }

    /// Each class's probability, for a clip of one word.
    pub fn classify(&self, clip: &Audio) -> Result<Vec<f32>> {
        let Self::Window(classifier) = self else {
            let mut pool = Pool::of(self.classes(), &[]);
            self.score(clip, |steps, _| pool.push(steps))?;
            return Ok(pool.scores());
        };
        match clip {
            Audio::Made(samples) => Ok(classifier.classify(samples)?),
            Audio::File(path) => {
                let classify = || {
                    let samples = files::open(path)?.read_all(LONGEST_CLIP)?.samples;
                    ensure!(!samples.is_empty(), "the file holds no audio");
                    Ok(classifier.classify(&samples)?)
                };
                classify().with_context(|| path.display().to_string())
            }
        }
    }

    pub fn for_other_words(&self) -> Result<&Model> {
        let Self::Streaming(model) = self else {
            bail!("only a Sayso model hears typed and taught words, not a classifier")
        };
        Ok(model)
    }
}
