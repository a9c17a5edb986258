//! Sayso's network, of any width and depth, run step by step in SIMD. It knows no tract and no ONNX.
//!
//! It is a crate of its own so that browsers get it compiled for speed, and the code around it for size.

mod dense;
mod float_dense;
mod network;
mod residual;
mod stem;

pub use dense::Dense;
pub use float_dense::FloatDense;
pub use network::{Head, Network, Step, Stream, softmax};
pub use residual::Residual;
pub use stem::Stem;

/// The outputs that are summed together: as many as stay in SIMD registers.
const TILE: usize = 32;

fn relu(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}
