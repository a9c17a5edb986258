//! English spelling to phonemes, also for names and made-up words. It knows no browser, file or network.
//!
//! A small network says a word letter by letter, and a list holds the common words that it gets wrong. Both are in
//! `assets/pronunciations.bin`, which `python -m sayso_train.spelling` makes from the CMU Pronouncing Dictionary.
//!
//! ```
//! use sayso_pronounce::{Pronouncer, Pronunciation};
//!
//! let pronouncer = Pronouncer::load(include_bytes!("../../../assets/pronunciations.bin"))?;
//! let likeliest = &pronouncer.pronounce("start timer")?[0];
//! assert_eq!(likeliest.to_string(), "S T AA R T | T AY M ER");
//! assert_eq!(likeliest.respelling(), "start ty-mer");
//! assert_eq!(*likeliest, "/stɑːrt ˈtaɪmər/".parse::<Pronunciation>()?);
//! # Ok::<(), sayso_pronounce::Error>(())
//! ```

#![warn(missing_docs)]

mod error;
mod file;
mod ipa;
mod latin;
mod lexicon;
mod likeliest;
mod network;
mod numbers;
mod phoneme;
mod pronouncer;
mod pronunciation;
mod respelling;
mod text;

pub use error::Error;
pub use phoneme::Phoneme;
pub use pronouncer::Pronouncer;
pub use pronunciation::Pronunciation;

/// The longest text that is pronounced.
pub const MAX_CHARACTERS: usize = 64;
/// The longest pronunciation.
pub const MAX_PHONEMES: usize = 128;
/// The most pronunciations that one text is given.
pub const MAX_PRONUNCIATIONS: usize = 4;
