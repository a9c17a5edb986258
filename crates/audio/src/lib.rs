//! Sound as Sayso handles it: mono `f32` samples, where full scale is 1.
//!
//! This crate knows no browser, network, database or model, and builds for native and wasm32.

mod error;
mod fft;
pub mod level;
mod loudest;
#[cfg(feature = "dataset")]
pub mod noise;
#[cfg(feature = "opus")]
pub mod opus;
pub mod pcm;
mod rate;
#[cfg(feature = "read")]
mod read;
mod resample;
mod sound;
pub mod speech;
pub mod take;
mod tape;
#[cfg(feature = "dataset")]
pub mod wav;

pub use error::{Damage, Error};
pub use fft::real_fft;
pub use loudest::loudest;
pub use rate::SampleRate;
#[cfg(feature = "read")]
pub use read::{Reader, Source};
pub use resample::Resampler;
pub use sound::Sound;
pub use tape::Tape;
