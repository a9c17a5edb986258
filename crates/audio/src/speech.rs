//! Where in a recording someone speaks.

use std::ops::Range;
use std::time::Duration;

use crate::loudest::furthest_from;
use crate::{Sound, level};

pub(crate) const FRAME: Duration = Duration::from_millis(10);
/// Longer than the silence inside a word, such as before the "t" of "left".
const LONGEST_GAP: usize = 15;
/// Between the words of a list that is read out, and longer than any within a phrase.
const SHORTEST_PAUSE: usize = 40;
/// A word reaches this far below its loudest frame (-26 dB).
const WORD_RANGE: f32 = 0.05;
/// A word has to stand this far (12 dB) above the room.
pub(crate) const ABOVE_ROOM: f32 = 4.0;
/// A key or a button clicks for fewer frames than this.
const SHORTEST_WORD: usize = 8;
/// A phrase's first or last word may be this far (-22 dB) below its loudest.
const SOFTEST_WORD: f32 = 0.08;
/// A breath stays further than this (-16 dB) below the loudest word.
const LOUDEST_BREATH: f32 = 0.15;

/// From the start of the first word to the end of the last.
pub fn length(sound: &Sound) -> Duration {
    FRAME * Levels::of(sound).phrase().len() as u32
}

/// The samples from the first word to the last, without breaths; `None` if nothing stands out from the room.
pub fn span(sound: &Sound) -> Option<Range<usize>> {
    let (levels, frame) = (Levels::of(sound), sound.rate.samples_in(FRAME));
    let frames = Some(levels.words_above(LOUDEST_BREATH));
    let frames = frames.filter(|_| levels.peak() > levels.room_around_a_phrase() * ABOVE_ROOM)?;
    Some(frames.start * frame..sound.samples.len().min(frames.end * frame))
}

/// The samples of each thing that is said between pauses, with a little of the pause on either side.
pub fn stretches(sound: &Sound) -> Vec<Range<usize>> {
    let (levels, frame) = (Levels::of(sound), sound.rate.samples_in(FRAME));
    // Not the peak itself, since one cough in a long recording would then hide the quiet words.
    let peak = levels.ranked(|frames| frames - 1 - frames / 200);
    let edge = edge(peak, levels.room_around_a_phrase());
    let loud: Vec<usize> = (0..levels.0.len()).filter(|&frame| levels.0[frame] > edge).collect();
    let is_word = |frames: &&[usize]| {
        frames.len() >= SHORTEST_WORD && frames.iter().any(|&frame| levels.0[frame] > peak * LOUDEST_BREATH)
    };
    let samples = |frames: &[usize]| {
        let end = frames[frames.len() - 1] + SHORTEST_PAUSE / 2;
        frames[0].saturating_sub(SHORTEST_PAUSE / 2) * frame..sound.samples.len().min(end * frame)
    };
    loud.chunk_by(|a, b| b - a < SHORTEST_PAUSE).filter(is_word).map(samples).collect()
}

/// The RMS of each frame.
pub(crate) struct Levels(Vec<f32>);

impl Levels {
    pub fn of(sound: &Sound) -> Self {
        Self(sound.samples.chunks(sound.rate.samples_in(FRAME)).map(rms_about_the_mean).collect())
    }

    pub fn peak(&self) -> f32 {
        level::peak(&self.0)
    }

    /// A word fills well under four fifths of its recording, so the quietest fifth is the room.
    pub fn room_around_a_word(&self) -> f32 {
        self.quietest(5)
    }

    pub fn room_around_a_phrase(&self) -> f32 {
        self.quietest(12)
    }

    /// Grows outwards from the loudest stretch, so that a click elsewhere is not taken for the word.
    pub fn word(&self) -> Range<usize> {
        let core = self.core();
        let edge = edge(level::peak(&self.0[core.clone()]), self.room_around_a_word());
        let reach = |outwards: &mut dyn Iterator<Item = &f32>| {
            let mut reach = 0;
            for (distance, &level) in outwards.enumerate() {
                if distance - reach > LONGEST_GAP {
                    break;
                } else if level > edge {
                    reach = distance + 1;
                }
            }
            reach
        };
        core.start - reach(&mut self.0[..core.start].iter().rev())..core.end + reach(&mut self.0[core.end..].iter())
    }

    /// Every word, however long the pauses between them.
    pub fn phrase(&self) -> Range<usize> {
        self.words_above(SOFTEST_WORD)
    }

    fn words_above(&self, share_of_the_peak: f32) -> Range<usize> {
        let core = self.core();
        let peak = level::peak(&self.0[core.clone()]);
        let edge = edge(peak, self.room_around_a_phrase());
        let loud: Vec<usize> = (0..self.0.len()).filter(|&frame| self.0[frame] > edge).collect();
        let is_word = |frames: &&[usize]| {
            frames.len() >= SHORTEST_WORD && frames.iter().any(|&frame| self.0[frame] > peak * share_of_the_peak)
        };
        let words = loud.chunk_by(|a, b| b - a <= LONGEST_GAP).filter(is_word);
        words.map(|frames| frames[0]..frames[frames.len() - 1] + 1).reduce(|a, b| a.start..b.end).unwrap_or(core)
    }

    fn core(&self) -> Range<usize> {
        furthest_from(0.0, &self.0, LONGEST_GAP)
    }

    fn quietest(&self, one_in: usize) -> f32 {
        self.ranked(|frames| frames / one_in)
    }

    /// The level at that place among all, from the quietest up.
    fn ranked(&self, place: impl Fn(usize) -> usize) -> f32 {
        let mut sorted = self.0.clone();
        sorted.sort_unstable_by(f32::total_cmp);
        sorted.get(place(sorted.len().max(1))).copied().unwrap_or_default()
    }
}

/// The level at which speech ends.
fn edge(peak: f32, room: f32) -> f32 {
    (peak * WORD_RANGE).max(room * 2.5)
}

/// Cheap microphones add a constant offset, which is not sound.
fn rms_about_the_mean(frame: &[f32]) -> f32 {
    let offset = frame.iter().sum::<f32>() / frame.len() as f32;
    (level::rms(frame).powi(2) - offset.powi(2)).max(0.0).sqrt()
}
