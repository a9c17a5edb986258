//! Cutting one spoken word out of a recording, and judging it while the volunteer can still redo it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::speech::{ABOVE_ROOM, FRAME, Levels};
use crate::{Sound, level, loudest};

/// Frames kept around a word, for the soft sounds at its edges.
const MARGIN: usize = 12;
const FULL_SCALE: f32 = 0.99;
/// A stray peak does no harm; this long at full scale can be heard.
const MOST_CLIPPING: Duration = Duration::from_millis(3);
/// No room is this still for this long.
const DEAD_AIR: Duration = Duration::from_millis(100);
/// Against the loudest frame, the last millisecond of a word that was still going on; and of one that did not even fade.
const STILL_SPEAKING: f32 = 0.05;
const UNFADED: f32 = 0.2;
/// Opus and resampling to 16 kHz take a little off the level before the server measures it.
const LEVEL_TO_SPARE: f32 = 1.1;

/// Why a take is worth recording again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// Its loudest second is under [`Rules::min_level`], or barely over it.
    TooQuiet,
    /// The speech stands no more than 12 dB above the room.
    Noisy,
    /// Over 3 ms of it are at full scale.
    Clipped,
    /// The speech reaches an end of the recording, or goes on past the end of the take.
    CutOff,
    /// The take holds all of the speech, but a dataset's clip will not.
    TooLong,
}

impl Fault {
    /// In snake case, as it is serialised.
    pub fn name(self) -> &'static str {
        match self {
            Self::TooQuiet => "too_quiet",
            Self::Noisy => "noisy",
            Self::Clipped => "clipped",
            Self::CutOff => "cut_off",
            Self::TooLong => "too_long",
        }
    }
}

/// How [`cut`] places a take in its recording, and what it asks of it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Rules {
    /// How much was recorded before the prompt appeared.
    pub lead: Duration,
    /// Of the take. A long phrase may add to it.
    pub length: Duration,
    /// The least mean |x| of the loudest second.
    pub min_level: f32,
    /// Where speech may be slow or have pauses: the most of it that a dataset's clip holds.
    pub longest_phrase: Option<Duration>,
}

/// What [`cut`] makes of a recording.
pub struct Checked {
    /// The take, at the recording's rate. It is there even if it has a fault.
    pub sound: Sound,
    /// Only the first that is found; `None` for a good take.
    pub fault: Option<Fault>,
}

/// Keeps the time that the prompt was shown, moved no further than an early or late word needs.
/// A phrase is kept whole, even if that makes the take longer.
pub fn cut(recording: &Sound, rules: Rules) -> Checked {
    let rate = recording.rate;
    let frame = rate.samples_in(FRAME);
    let total = recording.samples.len();
    let levels = Levels::of(recording);
    let (frames, room) = match rules.longest_phrase {
        Some(_) => (levels.phrase(), levels.room_around_a_phrase()),
        None => (levels.word(), levels.room_around_a_word()),
    };
    let word = frames.start * frame..(frames.end * frame).min(total);
    let needed = rules.longest_phrase.map_or(0, |_| word.len() + 2 * MARGIN * frame);
    let length = rate.samples_in(rules.length).max(needed).min(total);

    let start = rate
        .samples_in(rules.lead)
        .max((word.end + MARGIN * frame).saturating_sub(length))
        .min(word.start.saturating_sub(MARGIN * frame))
        .min(total - length);
    let samples = recording.samples[start..start + length].to_vec();

    let second = loudest(&samples, rate.samples_in(Duration::from_secs(1)));
    let clipped = samples.iter().filter(|x| x.abs() >= FULL_SCALE).count();
    let fault = if level::mean(&samples[second]) < rules.min_level * LEVEL_TO_SPARE {
        Some(Fault::TooQuiet)
    } else if clipped > rate.samples_in(MOST_CLIPPING) {
        Some(Fault::Clipped)
    } else if levels.peak() <= room * ABOVE_ROOM {
        Some(Fault::Noisy)
    } else if word.start == 0 || word.end == total || word.end > start + length {
        Some(Fault::CutOff)
    } else if rules.longest_phrase.is_some_and(|longest| word.len() > rate.samples_in(longest)) {
        Some(Fault::TooLong)
    } else {
        None
    };
    Checked { sound: Sound { rate, samples }, fault }
}

/// Whether the microphone gave only exact zeros, or went over to them in the middle of a word. Zeros between words are
/// no sign of it: that is what a headset's noise gate gives.
pub fn was_muted(recording: &Sound) -> bool {
    let (rate, peak) = (recording.rate, Levels::of(recording).peak());
    let (mut start, mut least) = (0usize, STILL_SPEAKING);
    for run in recording.samples.chunk_by(|a, b| (*a == 0.0) == (*b == 0.0)) {
        if run[0] == 0.0 && run.len() >= rate.samples_in(DEAD_AIR) {
            let before = &recording.samples[start.saturating_sub(rate.samples_in(Duration::from_millis(1)))..start];
            if run.len() == recording.samples.len() || level::rms(before) > peak * least {
                return true;
            }
            least = UNFADED;
        }
        start += run.len();
    }
    false
}
