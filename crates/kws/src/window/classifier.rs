use std::sync::Arc;

use sayso_audio::loudest;
use tract_onnx::prelude::*;
use tract_onnx::tract_hir::infer::Factoid;

use super::features::{Features, Layout};
use crate::model::tract;
use crate::{Classes, Labels, ModelError};

/// A model that names the word in one window of audio. Clones share it, so each thread can have one.
#[derive(Clone)]
pub struct Classifier(Arc<Loaded>);

struct Loaded {
    plan: Arc<TypedRunnableModel>,
    labels: Labels,
    features: Features,
    layout: Layout,
    /// Then its outputs are probabilities, though they do not sum to 1.
    ends_in_sigmoid: bool,
}

impl Classifier {
    /// In bytes, for whoever reads the file: loading does not check it.
    pub const LARGEST_FILE: usize = 1 << 30;

    /// `labels` and `features` are the texts of those files. Without `features`, the model takes the waveform.
    pub fn load(onnx: &[u8], labels: &str, features: Option<&str>) -> Result<Self, ModelError> {
        Self::load_in(None, onnx, Labels::parse(labels)?, features)
    }

    /// `folder` is where the model's weights are, if they are in a file of their own.
    pub fn load_in(
        folder: Option<&str>,
        onnx: &[u8],
        labels: Labels,
        features: Option<&str>,
    ) -> Result<Self, ModelError> {
        let features = Features::new(features).map_err(ModelError::Features)?;
        tract::load(onnx, folder, |mut graph| {
            let (&[input], &[output, ..]) = (&graph.inputs[..], &graph.outputs[..]) else {
                return Err(ModelError::Graph(format!("a classifier has one input, not {}", graph.inputs.len())));
            };
            let length = |axis: TDim| axis.to_i64().map(|length| length as usize).ok();
            let axes = graph.outlet_fact(input)?.shape.dims().map(|axis| axis.concretize().and_then(length));
            let layout = features.layout(&axes.collect::<Vec<_>>()).map_err(ModelError::Features)?;
            let ends_in_sigmoid = graph.node(output.node).op.name() == "Sigmoid";
            graph.select_output_outlets(&[output])?;
            let graph = graph.with_input_fact(0, f32::fact(&*layout.shape).into())?.into_optimized()?;
            let loaded = Loaded { plan: graph.into_runnable()?, labels, features, layout, ends_in_sigmoid };
            // Faults that only a run shows are then found as it loads.
            loaded.scores(&[])?;
            Ok(Self(loaded.into()))
        })
    }

    /// The model's own outputs, and the class that each stands for.
    pub fn labels(&self) -> &Labels {
        &self.0.labels
    }

    /// What each score of [`Self::classify`] stands for.
    pub fn classes(&self) -> &Classes {
        self.labels().classes()
    }

    /// In samples at the rate of speech.
    pub(crate) fn window(&self) -> usize {
        self.0.features.window()
    }

    /// Each class's probability, for a clip at the rate of speech. Silence is added after a short clip, and of a
    /// long one the loudest window is taken.
    pub fn classify(&self, clip: &[f32]) -> Result<Vec<f32>, ModelError> {
        self.0.scores(&clip[loudest(clip, self.window())])
    }
}

impl Loaded {
    fn scores(&self, window: &[f32]) -> Result<Vec<f32>, ModelError> {
        let input = Tensor::from_shape(&self.layout.shape, &self.features.of(window, &self.layout))?;
        let outputs = self.plan.run(tvec![input.into()])?;
        let outputs = tract::floats(&outputs[0])?;
        let labels = self.labels.outputs().len();
        if outputs.len() != labels {
            return Err(ModelError::LabelCount { scores: outputs.len(), labels });
        }
        let sum_to_one = outputs.iter().all(|&score| score >= 0.0) && (outputs.iter().sum::<f32>() - 1.0).abs() < 0.01;
        let mut scores = self.labels.scores(outputs, !(sum_to_one || self.ends_in_sigmoid));
        if !scores.iter().all(|score| score.is_finite()) {
            // Many a model takes the logarithm of its input, or divides by its level.
            if window.iter().any(|&sample| sample != 0.0) {
                return Err(ModelError::Graph("it gives a score that is not a number".into()));
            }
            scores.fill(0.0);
            scores[Classes::SILENCE] = 1.0;
        }
        Ok(scores)
    }
}
