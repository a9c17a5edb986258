//! CTC's forward algorithm, run on a stream: how likely it is that all since the last pause was one pronunciation.

use sayso_pronounce::Phoneme;

/// A row of the model's `phonemes` holds the blank, each phoneme, and the marks of an utterance's start and end.
pub const TOKENS: usize = Phoneme::ALL.len() + 3;
const BLANK: usize = 0;
const START: usize = TOKENS - 2;
const END: usize = TOKENS - 1;

// These were chosen on validation speakers.
/// No phoneme is held to be less likely than this, so that one odd sound does not rule a word out.
const FLOOR: f32 = 1e-3;
/// What is left of a path after each step, so that one which stalls in a pause dies away.
const DECAY: f32 = 0.95;
/// An utterance has ended when its mark adds up to this. The model may spread the mark over a few steps.
const LEAST_END: f32 = 0.45;
const END_KEPT_A_STEP: f32 = 0.7;
/// A step with less of the mark than this is no end, whatever came before.
const FAINTEST_END: f32 = 0.05;
/// In nats: how unlikely a word may be at the default threshold, for each phoneme after its first.
const ALLOWED_A_PHONEME: f32 = 1.9;
/// Arithmetic on denormal numbers is slow.
const NEGLIGIBLE: f32 = 1e-30;

/// The paths that have come as far as one token: those that are still on it, and those in a blank after it.
struct State {
    token: usize,
    on_it: f32,
    after_it: f32,
}

/// One pronunciation, after the start of an utterance.
struct Chain(Vec<State>);

impl Chain {
    fn step(&mut self, row: &[f32; TOKENS], entry: f32) {
        let mut before = State { token: BLANK, on_it: 0.0, after_it: entry };
        for state in &mut self.0 {
            // The same token twice needs a blank between.
            let arriving = before.after_it + if before.token == state.token { 0.0 } else { before.on_it };
            let on_it = flushed((state.on_it + arriving) * row[state.token]);
            let after_it = flushed((state.on_it + state.after_it) * row[BLANK]);
            before = std::mem::replace(state, State { token: state.token, on_it, after_it });
        }
    }

    /// 0 for a perfect match, and 1 for the worst that is accepted by default.
    fn mismatch(&self) -> f32 {
        let likelihood = self.0.last().map_or(0.0, |last| last.on_it + last.after_it);
        let later_phonemes = self.0.len().saturating_sub(2).max(1);
        (-likelihood.ln()).max(0.0) / (ALLOWED_A_PHONEME * later_phonemes as f32)
    }
}

fn flushed(likelihood: f32) -> f32 {
    if likelihood < NEGLIGIBLE { 0.0 } else { likelihood }
}

#[derive(Clone, Copy, Debug)]
pub struct Match {
    /// A place among the pronunciations.
    pub which: usize,
    pub mismatch: f32,
}

pub struct Decoder {
    chains: Vec<Chain>,
    last_start: f32,
    end: f32,
}

impl Decoder {
    pub fn new<'a>(pronunciations: impl Iterator<Item = &'a [Phoneme]>) -> Self {
        let chain = |phonemes: &[Phoneme]| {
            let tokens = [START].into_iter().chain(phonemes.iter().map(|phoneme| 1 + phoneme.index()));
            Chain(tokens.map(|token| State { token, on_it: 0.0, after_it: 0.0 }).collect())
        };
        Self { chains: pronunciations.map(chain).collect(), last_start: 0.0, end: 0.0 }
    }

    /// Takes one row. If an utterance ends in it, gives the pronunciation that fits that best.
    pub fn step(&mut self, row: &[f32]) -> Option<Match> {
        self.end = flushed(row[END] + END_KEPT_A_STEP * self.end);
        let ended = (self.end >= LEAST_END && row[END] >= FAINTEST_END).then(|| self.best()).flatten();
        let mut softened = [0.0; TOKENS];
        // Where the model is sure of no token, as in noise, its doubt counts only half against a word.
        let scale = DECAY / row.iter().copied().fold(FLOOR, f32::max).sqrt();
        softened.iter_mut().zip(row).for_each(|(soft, given)| *soft = given.max(FLOOR) * scale);
        // Doubt about the pause before it counts twice, since most false alarms are the last words of a sentence.
        softened[START] = row[START].powi(2);
        // A mark that lasts two steps starts one utterance.
        let entry = 1.0 - std::mem::replace(&mut self.last_start, row[START]);
        self.chains.iter_mut().for_each(|chain| chain.step(&softened, entry));
        ended
    }

    /// Were the utterance to end now. Of two that fit alike, the first.
    pub fn best(&self) -> Option<Match> {
        let matches = self.chains.iter().enumerate().map(|(which, chain)| Match { which, mismatch: chain.mismatch() });
        matches.min_by(|a, b| a.mismatch.total_cmp(&b.mismatch))
    }

    pub fn reset(&mut self) {
        let states = self.chains.iter_mut().flat_map(|chain| &mut chain.0);
        states.for_each(|state| (state.on_it, state.after_it) = (0.0, 0.0));
        (self.last_start, self.end) = (0.0, 0.0);
    }
}

#[cfg(test)]
mod tests {
    use Phoneme::*;

    use super::*;

    /// The best match at each end of an utterance, for a model that is sure of every token.
    fn ends(pronunciations: &[&[Phoneme]], tokens: impl IntoIterator<Item = usize>) -> Vec<Match> {
        let mut decoder = Decoder::new(pronunciations.iter().copied());
        let row = |token| (0..TOKENS).map(|each| if each == token { 1.0 } else { 1e-7 }).collect::<Vec<_>>();
        tokens.into_iter().filter_map(|token| decoder.step(&row(token))).collect()
    }

    fn said(phonemes: &[Phoneme]) -> Vec<usize> {
        let inner = phonemes.iter().flat_map(|phoneme| [1 + phoneme.index(), BLANK]);
        [BLANK, START].into_iter().chain(inner).chain([BLANK, END, BLANK]).collect()
    }

    #[test]
    fn each_utterance_is_matched_with_its_own_pronunciation() {
        let words: [&[Phoneme]; 3] = [&[N, EH, K, S, T], &[N, EH, S, T], &[B, AE, K]];
        let found = ends(&words, [2, 0, 1, 1].into_iter().flat_map(|which| said(words[which])));
        assert_eq!(found.iter().map(|found| found.which).collect::<Vec<_>>(), [2, 0, 1, 1]);
        assert!(found.iter().all(|found| found.mismatch < 0.3), "{found:?}");
    }

    #[test]
    fn a_word_inside_other_speech_is_no_match() {
        for phrase in [[K, AH, M, B, AE, K], [B, AE, K, HH, OW, M]] {
            assert!(ends(&[&[B, AE, K]], said(&phrase))[0].mismatch > 1.0);
        }
    }

    #[test]
    fn a_long_phrase_survives_one_wrong_sound() {
        let found = ends(&[&[S, T, AA, R, T, T, AY, M, ER]], said(&[S, T, AA, R, T, T, AY, M, AH]));
        assert!(found[0].mismatch < 1.0, "{found:?}");
    }

    #[test]
    fn an_end_that_is_spread_over_two_steps_counts() {
        let mut decoder = Decoder::new([&[OW][..]].into_iter());
        let mut step = |token: usize, share: f32| {
            let mut row = [0.0; TOKENS];
            (row[BLANK], row[token]) = (1.0 - share, share);
            decoder.step(&row).map(|found| found.mismatch < 1.0)
        };
        let steps = [step(START, 1.0), step(1 + OW.index(), 1.0), step(END, 0.3), step(END, 0.3), step(END, 0.0)];
        assert_eq!(steps, [None, None, None, Some(true), None]);
    }

    #[test]
    fn an_hour_of_silence_adds_up_to_no_word() {
        let silence = [START].into_iter().chain([BLANK; 90_000]).chain([END]);
        assert!(ends(&[&[OW]], silence)[0].mismatch > 1.0);
    }
}
