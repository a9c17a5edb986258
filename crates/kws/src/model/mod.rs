//! The ONNX file, and the choice of the engine that runs it. `docs/model-format.md` describes the file.

mod layers;
mod metadata;
mod onnx;
mod run;
#[cfg(feature = "tract")]
pub(crate) mod tract;

use std::sync::Arc;

use prost::Message;
use sayso_audio::SampleRate;
use sayso_layers::{Network, Stream};

use crate::{Classes, STEP};
use metadata::Metadata;
use run::Engine;
pub(crate) use run::{Outputs, Run, normalise};

const FRAMES_PER_STEP: usize = 4;
pub(crate) const EMBEDDING: usize = 64;
/// In values. The shipped model's largest has a few thousand.
const LARGEST_STATE: f64 = 1e6;

/// What one step sounds like, whatever the word. It has a length of 1.
pub(crate) type Embedding = [f32; EMBEDDING];

/// Why a model cannot be loaded or run. Each message can be shown as it is.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    /// The bytes hold no ONNX graph.
    #[error("the file is not ONNX, or is damaged")]
    NotOnnx,
    /// It is someone else's model, which `window::Classifier` may be able to run.
    #[error("the ONNX file has no `sayso` metadata, so it is not a Sayso model; any other needs its labels")]
    NoMetadata,
    /// The `sayso` entry is malformed or out of range, or names another front end.
    #[error("the model's metadata is wrong: {0}")]
    Metadata(String),
    /// The file's `format_version`, which this crate does not read.
    #[error("the model has format version {0}, which needs a newer Sayso")]
    Version(u32),
    /// The file is over [`Model::LARGEST_FILE`].
    #[error("the model is over the limit of 16 MiB")]
    TooLarge,
    /// Its inputs, outputs or weights cannot be used, or a run has failed.
    #[error("the model's graph is wrong: {0}")]
    Graph(String),
    /// The name of an ONNX operator that tract lacks.
    #[error("the model uses the operator `{0}`, which tract cannot run")]
    Operator(String),
    /// The labels that came with a classifier cannot be used.
    #[cfg(feature = "tract")]
    #[error("the labels are wrong: {0}")]
    Labels(#[from] crate::LabelsError),
    /// A classifier's output and its labels differ in length.
    #[error("the model gives {scores} scores, but there are {labels} labels; each needs a line of its own")]
    LabelCount {
        /// The values in the model's first output.
        scores: usize,
        /// The names that were given for them.
        labels: usize,
    },
    /// A classifier's file of features is malformed, or does not fit its input.
    #[error("the features are wrong: {0}")]
    Features(String),
    /// Only without the feature `tract`.
    #[error("the model's graph is not of Sayso's own shape, so it needs the tract engine")]
    NeedsTract,
}

/// How much audio tract takes at a time. The scores are the same either way, and Sayso's own engine always takes one step.
#[derive(Clone, Copy, Debug)]
pub enum Batching {
    /// One step, for the least delay.
    Live,
    /// Many steps, for speed on recordings. A one-second clip and its tail just fill one run.
    Bulk,
}

impl Batching {
    fn steps(self) -> usize {
        match self {
            Self::Live => 1,
            Self::Bulk => 36,
        }
    }

    /// In one run, at the rate of speech.
    pub fn samples(self) -> usize {
        self.steps() * SampleRate::SPEECH.samples_in(STEP)
    }
}

/// A graph that is ready for one of the engines.
#[derive(Clone)]
enum Plan {
    Layers(Arc<Network>),
    #[cfg(feature = "tract")]
    Tract(Arc<tract::Streaming>),
}

impl Plan {
    fn start(&self) -> Result<Box<dyn Engine>, ModelError> {
        Ok(match self {
            Self::Layers(network) => Box::new(Stream::new(network.clone())),
            #[cfg(feature = "tract")]
            Self::Tract(streaming) => Box::new(tract::Stream::new(streaming.clone())?),
        })
    }
}

/// A loaded model. Clones share it, so each thread can have one.
#[derive(Clone)]
pub struct Model {
    plan: Plan,
    metadata: Metadata,
    fingerprint: u64,
}

impl Model {
    /// In bytes. A larger file is refused before it is parsed.
    pub const LARGEST_FILE: usize = 16 << 20;

    /// A graph of Sayso's own shape runs on `sayso-layers`, and any other on tract.
    pub fn load(file: &[u8], batching: Batching) -> Result<Self, ModelError> {
        let (graph, metadata) = read(file)?;
        match layers::network(&graph, metadata.labels.labels().len()) {
            Some(network) => Ok(Self { plan: Plan::Layers(network.into()), metadata, fingerprint: fingerprint(file) }),
            None => Self::load_on_tract(file, batching),
        }
    }

    /// Whatever its shape. tract is the oracle that Sayso's own engine is held to.
    #[cfg(feature = "tract")]
    pub fn load_on_tract(file: &[u8], batching: Batching) -> Result<Self, ModelError> {
        let (_, metadata) = read(file)?;
        let streaming = tract::Streaming::load(file, batching.steps(), metadata.labels.labels().len())?;
        Ok(Self { plan: Plan::Tract(streaming.into()), metadata, fingerprint: fingerprint(file) })
    }

    #[cfg(not(feature = "tract"))]
    fn load_on_tract(_: &[u8], _: Batching) -> Result<Self, ModelError> {
        Err(ModelError::NeedsTract)
    }

    /// If not, it runs on Sayso's own engine.
    pub fn runs_on_tract(&self) -> bool {
        !matches!(self.plan, Plan::Layers(_))
    }

    /// What each value in a row of its scores stands for.
    pub fn classes(&self) -> &Classes {
        &self.metadata.labels
    }

    /// The length of a row of [`Scorer::fresh_phonemes`](crate::Scorer::fresh_phonemes): 0 for a model without them.
    pub fn phonemes_per_step(&self) -> usize {
        match &self.plan {
            Plan::Layers(network) => network.phonemes.as_ref().map_or(0, |head| head.layer.width()),
            #[cfg(feature = "tract")]
            Plan::Tract(streaming) => streaming.phonemes,
        }
    }

    /// Every shipped model has the same, and each fine-tuned one its own.
    pub fn id(&self) -> &str {
        &self.metadata.id
    }

    /// Unlike the id, it differs between any two files.
    pub(crate) fn fingerprint(&self) -> String {
        format!("{:016x}", self.fingerprint)
    }

    /// The detector's default, chosen in training on validation speakers.
    pub fn threshold(&self) -> f32 {
        self.metadata.threshold
    }
}

/// FNV-1a, four bytes at a time.
fn fingerprint(file: &[u8]) -> u64 {
    let words = file.as_chunks().0.iter().map(|&word| u64::from(u32::from_le_bytes(word)));
    words.fold(0xcbf2_9ce4_8422_2325, |hash, word| (hash ^ word).wrapping_mul(0x100_0000_01b3))
}

fn read(file: &[u8]) -> Result<(onnx::Graph, Metadata), ModelError> {
    if file.len() > Model::LARGEST_FILE {
        return Err(ModelError::TooLarge);
    }
    let Ok(onnx::File { graph: Some(graph), metadata }) = Message::decode(file) else {
        return Err(ModelError::NotOnnx);
    };
    let entry = metadata.iter().find(|entry| entry.key == "sayso").ok_or(ModelError::NoMetadata)?;
    graph.check_weights()?;
    Ok((graph, Metadata::parse(&entry.value)?))
}
