use std::sync::Arc;

use crate::dense::Rounded;
use crate::{Dense, FloatDense, Residual, Stem};

/// Whoever builds one sees to it that each layer takes as many values as the one before it gives.
pub struct Network {
    pub stem: Stem,
    pub blocks: Vec<Residual>,
    /// Reads the last block.
    pub classes: FloatDense,
    pub embedding: Head,
    pub phonemes: Option<Head>,
}

/// An output that reads the channels as they are after so many blocks.
pub struct Head {
    pub depth: usize,
    pub layer: Dense,
}

/// What the network makes of one step.
#[derive(Default)]
pub struct Step {
    /// Probabilities.
    pub classes: Vec<f32>,
    pub embedding: Vec<f32>,
    /// Probabilities, or none.
    pub phonemes: Vec<f32>,
}

/// Room that the layers use in turn.
#[derive(Default)]
pub(crate) struct Scratch {
    pub narrow: Vec<f32>,
    pub wide: Vec<f32>,
    pub rounded: Rounded,
}

/// A network in the middle of one stream. It allocates nothing after its first step.
pub struct Stream {
    network: Arc<Network>,
    /// The stem's, and then each block's.
    histories: Vec<Vec<f32>>,
    now: u64,
    x: Vec<f32>,
    scratch: Scratch,
    step: Step,
}

impl Stream {
    pub fn new(network: Arc<Network>) -> Self {
        let lengths = [network.stem.history()].into_iter().chain(network.blocks.iter().map(Residual::history));
        let histories = lengths.map(|length| vec![0.0; length]).collect();
        Self { network, histories, now: 0, x: Vec::new(), scratch: Scratch::default(), step: Step::default() }
    }

    pub fn reset(&mut self) {
        self.histories.iter_mut().for_each(|history| history.fill(0.0));
    }

    /// Takes the step's frames, one after another.
    pub fn step(&mut self, features: &[f32]) -> &Step {
        let Self { network, histories, now, x, scratch, step } = self;
        for (depth, history) in histories.iter_mut().enumerate() {
            match depth.checked_sub(1) {
                None => network.stem.step(features, history, scratch, x),
                Some(block) => network.blocks[block].step(x, history, *now, scratch),
            }
            let heads =
                [(Some(&network.embedding), &mut step.embedding), (network.phonemes.as_ref(), &mut step.phonemes)];
            for (head, outputs) in heads {
                if let Some(head) = head.filter(|head| head.depth == depth) {
                    head.layer.apply(x, &mut scratch.rounded, outputs);
                }
            }
        }
        network.classes.apply([&x[..]].into_iter(), &mut step.classes);
        softmax(&mut step.classes);
        softmax(&mut step.phonemes);
        *now += 1;
        step
    }
}

pub fn softmax(logits: &mut [f32]) {
    let most = logits.iter().fold(f32::MIN, |most, &logit| if logit > most { logit } else { most });
    logits.iter_mut().for_each(|logit| *logit = (*logit - most).exp());
    let share = logits.iter().sum::<f32>().recip();
    logits.iter_mut().for_each(|odds| *odds *= share);
}
