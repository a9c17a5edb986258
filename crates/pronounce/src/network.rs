//! Says any word, a letter at a time from its end, with a beam search. A letter says none, one or two phonemes.

use crate::{Phoneme, likeliest::Likeliest};

const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyz'";
/// The letters that the network sees on each side.
const REACH: usize = 6;
/// The letters after this one whose sounds it sees.
const HISTORY: usize = 5;
const EMBEDDING: usize = 16;

const BEAM: usize = 6;
/// A path under this share of the best one's probability is given up.
const HOPELESS: f32 = 0.02;
/// A runner-up needs this share. Training lists each common word that might have one.
const CLOSE: f32 = 0.25;

pub struct Network {
    sounds: Vec<Vec<Phoneme>>,
    /// Row 0 is what lies past the word's ends. The letters follow, and then the sounds.
    embedding: Vec<f32>,
    layers: Vec<Layer>,
}

struct Layer {
    weights: Vec<f32>,
    biases: Vec<f32>,
}

impl Network {
    /// None unless the matrices' sizes fit together.
    pub fn new(sounds: Vec<Vec<Phoneme>>, matrices: Vec<Vec<f32>>) -> Option<Self> {
        let mut matrices = matrices.into_iter();
        let embedding = matrices.next().filter(|rows| rows.len() == (1 + LETTERS.len() + sounds.len()) * EMBEDDING)?;
        let (mut layers, mut width) = (Vec::new(), (2 * REACH + 1 + HISTORY) * EMBEDDING);
        while let Some(weights) = matrices.next() {
            let biases = matrices.next().filter(|biases| width.checked_mul(biases.len()) == Some(weights.len()))?;
            width = Some(biases.len()).filter(|&width| width > 0)?;
            layers.push(Layer { weights, biases });
        }
        (width == sounds.len()).then_some(Self { sounds, embedding, layers })
    }

    /// The likeliest way to say a word in lower case, and then its close runners-up.
    pub fn say(&self, word: &str) -> Vec<Vec<Phoneme>> {
        let letters: Vec<usize> =
            word.bytes().filter_map(|byte| LETTERS.iter().position(|&each| each == byte)).collect();
        // A path holds the sounds of the word's last letters, in the word's order.
        let mut paths = Likeliest::<Vec<usize>, BEAM>::only(Vec::new());
        for at in (0..letters.len()).rev() {
            let mut longer = Likeliest::new();
            for (path, so_far) in &paths.0 {
                let probabilities = self.probabilities(&letters, at, path);
                for (sound, probability) in probabilities.into_iter().enumerate() {
                    if probability >= HOPELESS / 2.0 {
                        longer.offer([&[sound], &path[..]].concat(), so_far * probability);
                    }
                }
            }
            longer.prune(HOPELESS);
            paths = longer;
        }
        paths.prune(CLOSE);
        let phonemes = |path: &[usize]| path.iter().flat_map(|&sound| &self.sounds[sound]).copied().collect::<Vec<_>>();
        paths.0.iter().map(|(path, _)| phonemes(path)).filter(|said| !said.is_empty()).collect()
    }

    fn probabilities(&self, letters: &[usize], at: usize, path: &[usize]) -> Vec<f32> {
        let window = (at..=at + 2 * REACH).map(|place| Some(1 + letters.get(place.checked_sub(REACH)?)?));
        let history = (0..HISTORY).map(|place| Some(1 + LETTERS.len() + path.get(place)?));
        let mut values = Vec::new();
        for row in window.chain(history) {
            values.extend_from_slice(&self.embedding[row.unwrap_or(0) * EMBEDDING..][..EMBEDDING]);
        }
        for (depth, layer) in self.layers.iter().enumerate() {
            values = layer.apply(&values, depth > 0);
        }
        let top = values.iter().copied().fold(f32::MIN, f32::max);
        values.iter_mut().for_each(|value| *value = (*value - top).exp());
        let total: f32 = values.iter().sum();
        values.iter_mut().for_each(|value| *value /= total);
        values
    }
}

impl Layer {
    /// Rectifying here lets it skip the rows of negative inputs, which are most of them.
    fn apply(&self, inputs: &[f32], rectify: bool) -> Vec<f32> {
        let mut outputs = self.biases.clone();
        for (&input, row) in inputs.iter().zip(self.weights.chunks_exact(outputs.len())) {
            if input > 0.0 || !rectify {
                for (output, weight) in outputs.iter_mut().zip(row) {
                    *output += input * weight;
                }
            }
        }
        outputs
    }
}
