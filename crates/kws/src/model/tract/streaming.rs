use std::sync::Arc;

use tract_onnx::prelude::*;

use super::floats;
use crate::model::run::{Engine, Outputs};
use crate::model::{EMBEDDING, FRAMES_PER_STEP, LARGEST_STATE, ModelError};
use crate::{BANDS, Frame};

/// A graph in Sayso's streaming format. Its outputs are the next states, the scores, the embedding and any phonemes.
pub struct Streaming {
    plan: Arc<TypedRunnableModel>,
    steps: usize,
    initial_state: Vec<Arc<Tensor>>,
    /// In each step.
    pub phonemes: usize,
}

impl Streaming {
    pub fn load(file: &[u8], steps: usize, classes: usize) -> Result<Self, ModelError> {
        super::load(file, None, |graph| Self::new(graph, steps, classes))
    }

    fn new(graph: InferenceModel, steps: usize, classes: usize) -> Result<Self, ModelError> {
        let wrong = |what: &str| ModelError::Graph(what.into());
        let inputs: Vec<_> = graph.inputs.iter().map(|input| graph.node(input.node).name.as_str()).collect();
        let ["features", states @ ..] = inputs.as_slice() else {
            return Err(wrong("its first input is not `features`"));
        };
        let has_phonemes = graph.outputs.iter().any(|&output| graph.outlet_label(output) == Some("phonemes"));
        let rows = ["scores", "embedding"].into_iter().chain(has_phonemes.then_some("phonemes")).map(String::from);
        let outputs: Vec<_> = states.iter().map(|state| format!("next_{state}")).chain(rows).collect();
        let states = states.len();
        let graph = graph
            .with_input_fact(0, f32::fact([1, steps * FRAMES_PER_STEP, BANDS]).into())?
            .with_outputs_by_name(outputs)?
            .into_optimized()?;

        let width = |output| match graph.output_fact(states + output).ok()?.shape.as_concrete()? {
            &[1, rows, width] if rows == steps => Some(width),
            _ => None,
        };
        if [width(0), width(1)] != [Some(classes), Some(EMBEDDING)] {
            return Err(wrong("it does not give an embedding and each label's score every 40 ms"));
        }
        let phonemes = if has_phonemes { width(2) } else { Some(0) };
        let phonemes = phonemes.ok_or_else(|| wrong("it does not give its phonemes every 40 ms"))?;
        let zeros = |input| {
            let is_small =
                |shape: &&[usize]| shape.iter().map(|&length| length as f64).product::<f64>() <= LARGEST_STATE;
            let shape = graph.input_fact(input)?.shape.as_concrete().filter(is_small);
            Ok(Arc::new(Tensor::zero::<f32>(shape.ok_or_else(|| wrong("a state is not of a fixed, small shape"))?)?))
        };
        let initial_state = (1..=states).map(zeros).collect::<Result<_, ModelError>>()?;
        Ok(Self { plan: graph.into_runnable()?, steps, initial_state, phonemes })
    }
}

pub struct Stream {
    graph: Arc<Streaming>,
    session: TypedSimpleState,
    state: TVec<TValue>,
}

impl Stream {
    pub fn new(graph: Arc<Streaming>) -> Result<Self, ModelError> {
        let mut stream = Self { session: graph.plan.spawn()?, graph, state: TVec::new() };
        stream.reset();
        Ok(stream)
    }
}

impl Engine for Stream {
    fn frames_per_run(&self) -> usize {
        self.graph.steps * FRAMES_PER_STEP
    }

    fn run(&mut self, frames: &[Frame], outputs: &mut Outputs) -> Result<(), ModelError> {
        self.state.insert(0, Tensor::from_shape(&[1, frames.len(), BANDS], frames.as_flattened())?.into());
        self.state = self.session.run(std::mem::take(&mut self.state))?;
        let rows: TVec<_> = self.state.drain(self.graph.initial_state.len()..).collect();
        outputs.scores.extend_from_slice(floats(&rows[0])?);
        outputs.embeddings.extend_from_slice(floats(&rows[1])?.as_chunks().0);
        if let Some(phonemes) = rows.get(2) {
            outputs.phonemes.extend_from_slice(floats(phonemes)?);
        }
        Ok(())
    }

    fn reset(&mut self) {
        self.state = self.graph.initial_state.iter().map(|zeros| zeros.clone().into_tvalue()).collect();
    }
}
