//! The keyword spotter: samples become log-mel frames, the model scores each step of them, and the
//! detector turns scores into words. The metrics that judge it are here too.
//!
//! This crate knows no browser, network, file or database, and builds for native and wasm32.

#[cfg(all(target_arch = "wasm32", feature = "model", not(target_feature = "simd128")))]
compile_error!("the recognizer needs SIMD: a RUSTFLAGS variable has replaced the flags in .cargo/config.toml");

mod classes;
mod detector;
mod front_end;
#[cfg(feature = "model")]
mod intake;
#[cfg(feature = "tract")]
mod labels;
pub mod metrics;
#[cfg(feature = "model")]
mod model;
mod paper_detector;
mod pool;
#[cfg(feature = "model")]
mod scorer;
#[cfg(feature = "model")]
mod spotter;
#[cfg(feature = "model")]
pub mod taught;
#[cfg(feature = "model")]
pub mod typed;
#[cfg(feature = "tract")]
pub mod window;

pub use classes::{Classes, Guess, SILENCE, UNKNOWN};
pub use detector::{Detection, Detector, STEP};
pub use front_end::{BANDS, Frame, FrontEnd, FrontEndSettings};
#[cfg(feature = "tract")]
pub use labels::{Labels, LabelsError};
#[cfg(feature = "model")]
pub use model::{Batching, Model, ModelError};
pub use paper_detector::PaperDetector;
pub use pool::Pool;
#[cfg(feature = "model")]
pub use scorer::Scorer;
#[cfg(feature = "model")]
pub use spotter::Spotter;
