//! Cutting one spoken word out of a recording, and judging it while the volunteer can still redo it.

use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Sound, level, loudest};

const FRAME: Duration = Duration::from_millis(10);
/// Longer than the silence inside a word, such as before the "t" of "left".
const LONGEST_GAP: usize = 15;
/// Frames kept around a word, for the soft sounds at its edges.
const MARGIN: usize = 12;
/// A word reaches this far below its loudest frame (-26 dB).
const WORD_RANGE: f32 = 0.05;
/// A word has to stand this far (12 dB) above the room.
const ABOVE_ROOM: f32 = 4.0;
const FULL_SCALE: f32 = 0.99;
/// A stray peak does no harm; this long at full scale can be heard.
const MOST_CLIPPING: Duration = Duration::from_millis(3);
/// Opus and resampling to 16 kHz take a little off the level before the server measures it.
const LEVEL_TO_SPARE: f32 = 1.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    TooQuiet,
    Noisy,
    Clipped,
    CutOff,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Rules {
    /// How much was recorded before the prompt appeared.
    pub lead: Duration,
    pub length: Duration,
    /// The least mean |x| of the loudest second.
    pub min_level: f32,
}

pub struct Take {
    pub sound: Sound,
    pub fault: Option<Fault>,
}

/// Keeps the time that the prompt was shown, moved no further than an early or late word needs.
pub fn cut(recording: &Sound, rules: Rules) -> Take {
    let rate = recording.rate;
    let frame = rate.samples_in(FRAME);
    let total = recording.samples.len();
    let length = rate.samples_in(rules.length).min(total);

    let levels: Vec<f32> = recording.samples.chunks(frame).map(rms_about_the_mean).collect();
    let room = room_level(&levels);
    let frames = word_frames(&levels, room);
    let word = frames.start * frame..(frames.end * frame).min(total);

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
    } else if level::peak(&levels) <= room * ABOVE_ROOM {
        Some(Fault::Noisy)
    } else if word.start == 0 || word.end == total || word.end > start + length {
        Some(Fault::CutOff)
    } else {
        None
    };
    Take { sound: Sound { rate, samples }, fault }
}

/// Cheap microphones add a constant offset, which is not sound.
fn rms_about_the_mean(frame: &[f32]) -> f32 {
    let offset = frame.iter().sum::<f32>() / frame.len() as f32;
    (level::rms(frame).powi(2) - offset.powi(2)).max(0.0).sqrt()
}

/// A word fills well under four fifths of its recording, so the quietest fifth is the room.
fn room_level(levels: &[f32]) -> f32 {
    let mut sorted = levels.to_vec();
    sorted.sort_unstable_by(f32::total_cmp);
    sorted.get(sorted.len() / 5).copied().unwrap_or_default()
}

/// Grows outwards from the loudest stretch, so that a click elsewhere is not taken for the word.
fn word_frames(levels: &[f32], room: f32) -> Range<usize> {
    let core = loudest(levels, LONGEST_GAP);
    let edge = (level::peak(&levels[core.clone()]) * WORD_RANGE).max(room * 2.5);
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
    core.start - reach(&mut levels[..core.start].iter().rev())..core.end + reach(&mut levels[core.end..].iter())
}
