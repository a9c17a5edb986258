//! Words for any voice: each is one template, averaged over many speakers, in a space where speakers differ least.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use wide::f32x16;

use crate::model::{EMBEDDING, Embedding, normalise};

/// The places kept for the model's phonemes.
const PHONEMES: usize = 48;
pub const FEATURES: usize = 2 * EMBEDDING + PHONEMES;
/// The model names a phoneme in one step, and not always the same one, so this share of it lasts into the next.
const LINGER: f32 = 0.75;
const MOST_STEPS: usize = 80;

/// The embedding, what it was two steps ago, and the phonemes that were named lately.
pub type Features = [f32; FEATURES];

#[derive(Clone)]
pub struct Context {
    earlier: [Embedding; 2],
    phonemes: [f32; PHONEMES],
}

impl Default for Context {
    fn default() -> Self {
        Self { earlier: [[0.0; EMBEDDING]; 2], phonemes: [0.0; PHONEMES] }
    }
}

impl Context {
    pub fn step(&mut self, heard: &Embedding, phonemes: &[f32]) -> Features {
        // The first is the blank.
        for (kept, named) in self.phonemes.iter_mut().zip(phonemes.iter().skip(1)) {
            *kept = (*kept * LINGER).max(named.max(1e-8).sqrt());
        }
        let mut features = [0.0; FEATURES];
        features
            .iter_mut()
            .zip(heard.iter().chain(&self.earlier[1]).chain(&self.phonemes))
            .for_each(|(to, from)| *to = *from);
        self.earlier = [*heard, self.earlier[0]];
        features
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Prototypes {
    /// Of the model's file. They mean nothing to other weights.
    pub weights: String,
    pub space: Space,
    /// The greatest distance that is still the word.
    pub limit: f32,
    pub words: Vec<Prototype>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Prototype {
    pub word: String,
    pub template: Rows<EMBEDDING>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Space {
    /// One row.
    pub centre: Rows<FEATURES>,
    pub axes: Rows<FEATURES>,
}

impl Space {
    pub fn project(&self, features: &Features) -> Embedding {
        let centred: Features = std::array::from_fn(|place| features[place] - self.centre.0[0][place]);
        let mut projected = std::array::from_fn(|axis| dot(&self.axes.0[axis], &centred));
        normalise(&mut projected);
        projected
    }
}

impl Prototypes {
    pub const MOST: usize = 100;

    pub fn is_sound(&self) -> bool {
        (self.space.centre.0.len(), self.space.axes.0.len()) == (1, EMBEDDING)
            && self.limit > 0.0
            && self.words.len() <= Self::MOST
            && self.words.iter().all(|word| (1..=MOST_STEPS).contains(&word.template.0.len()))
    }
}

pub fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let pairs = a.as_chunks().0.iter().zip(b.as_chunks().0);
    pairs.fold(f32x16::ZERO, |sums, (&a, &b)| sums + f32x16::from_array(a) * f32x16::from_array(b)).reduce_add()
}

/// In the file, base 64 of little-endian floats.
#[derive(Clone)]
pub struct Rows<const N: usize>(pub Vec<[f32; N]>);

impl<const N: usize> Serialize for Rows<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bytes: Vec<u8> = self.0.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
        serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
    }
}

impl<'de, const N: usize> Deserialize<'de> for Rows<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = BASE64_STANDARD.decode(String::deserialize(deserializer)?).unwrap_or_default();
        let values: Vec<f32> = bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect();
        match values.as_chunks() {
            (rows, []) if values.iter().all(|value| value.abs() < 1e6) => Ok(Self(rows.into())),
            _ => Err(de::Error::custom("not rows of numbers")),
        }
    }
}
