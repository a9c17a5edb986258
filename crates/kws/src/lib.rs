//! The keyword spotter: samples become log-mel frames, the model scores each step of them, and the
//! detector turns scores into words. The metrics that judge it are here too.
//!
//! This crate knows no browser, network, file or database, and builds for native and wasm32.
//!
//! ```
//! # #[cfg(feature = "model")] {
//! use std::fs::{self, File};
//! use std::time::Duration;
//! use sayso_audio::{Reader, SampleRate};
//! use sayso_kws::{Batching, Model, Spotter};
//!
//! let model = Model::load(&fs::read("../../assets/model.onnx")?, Batching::Live)?;
//! let reader = Reader::open(File::open("../../fixtures/left.wav")?, SampleRate::SPEECH)?;
//! let sound = reader.read_all(Duration::from_secs(10))?;
//!
//! let mut spotter = Spotter::new(&model)?;
//! let mut detections = spotter.push(&sound.samples, sound.rate)?;
//! detections.extend(spotter.finish()?);
//! assert_eq!(spotter.word(detections[0].class), "left");
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | feature | adds |
//! | --- | --- |
//! | `model` | `Model` and `Spotter`, for models of Sayso's own shape, and `taught` and `typed` words |
//! | `fit` | that, and `taught::fit`, which learns words from a whole dataset |
//! | `tract` | `model`, for any other graph too, and `window`, for other people's classifiers |
//!
//! `examples/spot.rs` streams a file of any length.

#![warn(missing_docs)]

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
