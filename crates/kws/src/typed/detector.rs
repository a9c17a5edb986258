use std::sync::Arc;
use std::time::Duration;

use super::Keywords;
use super::decoder::{Decoder, Match};
use crate::detector::SHORTEST_GAP;
use crate::{Detection, Guess};

/// Reports one keyword for one utterance, whether that is a typed word, a command or a taught word.
pub struct KeywordDetector {
    pub keywords: Arc<Keywords>,
    decoder: Decoder,
    /// The keyword of each typed pronunciation. The commands' pronunciations follow those in the decoder.
    places: Vec<usize>,
    last: Option<Duration>,
}

impl KeywordDetector {
    pub fn new(keywords: Arc<Keywords>) -> Self {
        let typed = || keywords.typed().flat_map(|(place, all)| all.iter().map(move |said| (place, said.phonemes())));
        let places: Vec<usize> = typed().map(|(place, _)| place).collect();
        let rivals = keywords.commands.iter().map(|(_, said)| said.phonemes()).filter(|_| !places.is_empty());
        let decoder = Decoder::new(typed().map(|(_, phonemes)| phonemes).chain(rivals));
        Self { keywords, decoder, places, last: None }
    }

    /// `known` is the command or taught word that fired in this step, with its score. A class is a place in the keywords.
    pub fn step(
        &mut self,
        phonemes: Option<&[f32]>,
        known: Option<(&str, f32)>,
        time: Duration,
        threshold: f32,
    ) -> Option<Detection> {
        // "Goal" may set off the command "go" before its own end is marked.
        let known = known.filter(|_| self.accepted(self.decoder.best(), threshold).is_none());
        let known = known.and_then(|(word, score)| Some(Guess { class: self.keywords.place_of(word)?, score }));
        let ended = phonemes.and_then(|row| self.decoder.step(row));
        let Guess { class, score } = self.accepted(ended, threshold).or(known)?;
        if self.last.is_some_and(|last| time - last < SHORTEST_GAP) {
            return None;
        }
        self.last = Some(time);
        Some(Detection { class, time, score })
    }

    pub fn reset(&mut self) {
        self.decoder.reset();
        self.last = None;
    }

    /// The score is scaled so that the model's own threshold suits typed words too.
    fn accepted(&self, found: Option<Match>, threshold: f32) -> Option<Guess> {
        let Match { which, mismatch } = found?;
        let score = self.keywords.default_threshold.powf(mismatch);
        (score >= threshold && mismatch.is_finite()).then_some(Guess { class: *self.places.get(which)?, score })
    }
}
