//! The general engine: any graph that tract-onnx can run.

mod inspect;
mod streaming;

use std::panic::{AssertUnwindSafe, catch_unwind};

use tract_onnx::prelude::*;

use super::ModelError;
pub(super) use streaming::{Stream, Streaming};

impl From<TractError> for ModelError {
    fn from(error: TractError) -> Self {
        Self::Graph(format!("{error:#}"))
    }
}

/// Reads and checks the graph, and hands it to `prepare`. Weights that the file does not hold are in `folder`.
pub fn load<T>(
    file: &[u8],
    folder: Option<&str>,
    prepare: impl FnOnce(InferenceModel) -> Result<T, ModelError>,
) -> Result<T, ModelError> {
    let load = || {
        // The shapes that an exporter noted have free axes, which we fix.
        let onnx = tract_onnx::onnx().with_ignore_output_shapes(true).with_ignore_value_info(true);
        let proto = onnx.proto_model_for_read(&mut &*file).map_err(|_| ModelError::NotOnnx)?;
        let graph = proto.graph.as_ref().ok_or(ModelError::NotOnnx)?;
        inspect::inspect(graph).map_err(ModelError::Graph)?;
        if let Some(node) = graph.node.iter().find(|node| !onnx.op_register.0.contains_key(&node.op_type)) {
            return Err(ModelError::Operator(node.op_type.clone()));
        }
        if folder.is_none() && graph.initializer.iter().any(|constant| !constant.external_data.is_empty()) {
            return Err(ModelError::Graph("its weights are in another file; export it as a single one".into()));
        }
        prepare(onnx.parse(&proto, folder)?.model)
    };
    // tract asserts much of what a damaged graph makes false.
    catch_unwind(AssertUnwindSafe(load)).unwrap_or(Err(ModelError::NotOnnx))
}

pub fn floats(tensor: &Tensor) -> Result<&[f32], ModelError> {
    Ok(tensor.try_as_plain_ram()?.as_slice()?)
}
