//! Sound as Sayso handles it: mono `f32` samples, where full scale is 1.
//!
//! This crate knows no browser, network, database or model, and builds for native and wasm32.
//!
//! ```
//! use std::time::Duration;
//! use sayso_audio::{SampleRate, Sound, loudest};
//!
//! // Three seconds at 48 kHz, with a tone in the last.
//! let tone = (0..48_000).map(|at| (at as f32 / 20.0).sin() / 2.0);
//! let samples = std::iter::repeat_n(0.0, 96_000).chain(tone).collect();
//! let sound = Sound { rate: SampleRate::try_from(48_000)?, samples }.resampled(SampleRate::SPEECH);
//!
//! let second = loudest(&sound.samples, sound.rate.samples_in(Duration::from_secs(1)));
//! assert!(second.start.abs_diff(32_000) < 100);
//! # Ok::<(), sayso_audio::Error>(())
//! ```
//!
//! | feature | adds |
//! | --- | --- |
//! | `opus` | `opus`, which writes Ogg Opus |
//! | `read` | that, and `Reader`, which reads WAV, AIFF, CAF, FLAC, MP3, M4A, Ogg and WebM |
//! | `dataset` | `wav`, which writes a dataset's clips, and `noise`, which makes its background |
//!
//! `examples/loudest_second.rs` turns a file into a dataset's clip.

#![warn(missing_docs)]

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
