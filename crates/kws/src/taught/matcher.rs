//! Dynamic time warping of a stream against every template, a step at a time.

use std::sync::Arc;

use super::Vocabulary;
use super::prototypes::{Context, dot};
use crate::Guess;
use crate::model::Embedding;

/// The most misfit that is still the word. `docs/your-own-words.md` says how it was chosen.
pub const LIMIT: f32 = 0.74;
/// How fast the odds fall with the misfit.
const STEEPNESS: f32 = 20.0;
/// What it costs when the speech is quicker than the template.
pub const HURRY: f32 = 0.1;
/// A word's templates do not all end on the same step.
const RECENT_STEPS: usize = 4;
/// A match is reported after this many quiet steps in which it was not bettered. With the template's own pause,
/// that outlasts the silence before a long "t".
const PATIENCE: usize = 3;
/// It is dropped after this many steps of more speech: it was only the start of a longer word, or of a sentence.
const MORE_SPEECH: usize = 3;
/// The steps that speech is told from the room by.
const LEVELS: usize = 40;
/// Speech is within this (13 dB) of the recent peak, and nearer to that than to the room.
const SPEECH_RANGE: f32 = 3.0;

/// The cheapest ways to have got through each part of one template, ending now and a step ago.
pub struct Alignment {
    costs: Vec<[f32; 2]>,
    recent: [f32; RECENT_STEPS],
}

impl Alignment {
    pub fn new(steps: usize) -> Self {
        Self { costs: vec![[f32::INFINITY; 2]; steps], recent: [f32::INFINITY; RECENT_STEPS] }
    }

    /// Gives the mean distance of the best match that has just ended.
    pub fn advance(&mut self, template: &[Embedding], heard: &Embedding) -> f32 {
        // A match may begin at any moment.
        let mut way_here = 0.0;
        for (costs, expected) in self.costs.iter_mut().zip(template) {
            let [a_step_ago, two_steps_ago] = *costs;
            let cost = way_here + 1.0 - dot(expected, heard);
            *costs = [cost, a_step_ago];
            way_here = a_step_ago.min(two_steps_ago).min(cost + HURRY);
        }
        self.recent.rotate_right(1);
        self.recent[0] = self.costs[template.len() - 1][0] / template.len() as f32;
        self.recent.into_iter().fold(f32::INFINITY, f32::min)
    }

    /// How near the template comes, anywhere in the recording.
    pub fn nearest(template: &[Embedding], recording: &[Embedding]) -> f32 {
        let mut alignment = Self::new(template.len());
        recording.iter().map(|step| alignment.advance(template, step)).fold(f32::INFINITY, f32::min)
    }

    fn reset(&mut self) {
        self.costs.fill([f32::INFINITY; 2]);
        self.recent.fill(f32::INFINITY);
    }
}

/// Their mean: one example alone may fit by chance, or be a bad one.
pub fn nearest_two(distances: impl Iterator<Item = f32>) -> f32 {
    let keep = |[first, second]: [f32; 2], distance: f32| [first.min(distance), second.min(first.max(distance))];
    distances.fold([f32::INFINITY; 2], keep).iter().sum::<f32>() / 2.0
}

/// Someone whose examples vary is allowed more.
pub fn misfit(distances: impl Iterator<Item = f32>, spread: f32) -> f32 {
    nearest_two(distances) / spread.sqrt()
}

pub struct Matcher {
    pub vocabulary: Arc<Vocabulary>,
    alignments: Vec<Vec<Alignment>>,
    context: Context,
    /// The model's default threshold: a match at the limit gets this score, so one threshold serves all words.
    score_at_the_limit: f32,
    best: Option<Match>,
    levels: [f32; LEVELS],
}

#[derive(Clone, Copy)]
struct Match {
    guess: Guess,
    /// Steps since it was found.
    quiet: usize,
    loud: usize,
}

impl Matcher {
    pub fn new(vocabulary: Arc<Vocabulary>, score_at_the_limit: f32) -> Self {
        let alignments = vocabulary
            .words
            .iter()
            .map(|word| word.templates.iter().map(|template| Alignment::new(template.len())).collect());
        Self {
            alignments: alignments.collect(),
            context: Context::default(),
            vocabulary,
            score_at_the_limit,
            best: None,
            levels: [f32::NAN; LEVELS],
        }
    }

    /// Whether a word will be reported within a few steps.
    pub fn has_a_match(&self) -> bool {
        self.best.is_some()
    }

    /// A guess's class is the word's place in the vocabulary.
    pub fn step(&mut self, heard: &Embedding, phonemes: &[f32], level: f32, threshold: f32) -> Option<Guess> {
        self.levels.rotate_right(1);
        self.levels[0] = level;
        if let Some(best) = &mut self.best {
            let [peak, room] = [f32::max, f32::min].map(|extreme| self.levels.into_iter().fold(level, extreme));
            let is_speech = level > (peak - SPEECH_RANGE).max(peak.midpoint(room));
            (best.quiet, best.loud) = if is_speech { (0, best.loud + 1) } else { (best.quiet + 1, best.loud) };
        }
        self.best.take_if(|best| best.loud >= MORE_SPEECH);
        let projected = self.vocabulary.space.as_ref().map(|space| space.project(&self.context.step(heard, phonemes)));
        for (class, (word, alignments)) in self.vocabulary.words.iter().zip(&mut self.alignments).enumerate() {
            let misfit = match (word.limit, &projected) {
                (Some(limit), Some(heard)) => alignments[0].advance(&word.templates[0], heard) * LIMIT / limit,
                _ => {
                    let pairs = alignments.iter_mut().zip(&word.templates);
                    misfit(pairs.map(|(alignment, template)| alignment.advance(template, heard)), word.spread)
                }
            };
            let odds_against = (STEEPNESS * (misfit - LIMIT)).exp() * (1.0 / self.score_at_the_limit - 1.0).max(0.01);
            let score = 1.0 / (1.0 + odds_against);
            if score >= threshold && self.best.is_none_or(|best| score > best.guess.score) {
                self.best = Some(Match { guess: Guess { class, score }, quiet: 0, loud: 0 });
            }
        }
        let found = self.best.filter(|best| best.quiet >= PATIENCE)?.guess;
        self.start_over();
        Some(found)
    }

    pub fn reset(&mut self) {
        self.start_over();
        self.context = Context::default();
    }

    fn start_over(&mut self) {
        self.alignments.iter_mut().flatten().for_each(Alignment::reset);
        (self.best, self.levels) = (None, [f32::NAN; LEVELS]);
    }
}
