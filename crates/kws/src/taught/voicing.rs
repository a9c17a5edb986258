//! Whether an example holds a voice, and not just the clatter of a room where no one spoke.

use sayso_audio::{SampleRate, Sound, level};
use sayso_pronounce::Phoneme;

use super::{Example, ExampleFault};
use crate::{Classes, Model, ModelError, Scorer};

/// A voice's pitch lies well below half of this, and the ring of a plate above.
const RATE: u32 = 4000;
/// In samples at that rate: 25 ms, every 10 ms.
const WINDOW: usize = 100;
const HOP: usize = 40;
/// From 500 Hz down to 65 Hz.
const PERIODS: std::ops::RangeInclusive<usize> = 8..=62;
/// These two were chosen on training speakers' words against the dataset's kitchen noise.
const PERIODIC: f32 = 0.6;
const SHORTEST_VOWEL: usize = 4;
/// A vowel is within this (-17 dB) of the loudest window; a hum behind the noise is not.
const FAINTEST: f32 = 0.14;
const FEWEST_PHONEMES: usize = 2;

impl Example {
    /// It must hold a vowel; or, as a whisper has no pitch, the model must take it for some word.
    pub fn spoken(self, model: &Model) -> Result<Self, ExampleFault> {
        let is_spoken =
            has_a_vowel(&self.samples[self.speech.clone()]) || is_a_word(&self.samples, model).unwrap_or(false);
        if is_spoken { Ok(self) } else { Err(ExampleFault::NoWord) }
    }
}

fn has_a_vowel(speech: &[f32]) -> bool {
    let offset = speech.iter().sum::<f32>() / speech.len() as f32;
    let sound = Sound { rate: SampleRate::SPEECH, samples: speech.iter().map(|sample| sample - offset).collect() };
    let low = sound.resampled(RATE.try_into().expect("it is the lowest rate")).samples;
    let loudest = speech_levels(&sound.samples).fold(0.0, f32::max);
    let stretches = low.windows(WINDOW + PERIODS.end()).step_by(HOP);
    let voiced: Vec<bool> = stretches
        .zip(speech_levels(&sound.samples))
        .map(|(stretch, level)| level > FAINTEST * loudest && periodicity(stretch) > PERIODIC)
        .collect();
    voiced.split(|is_voiced| !is_voiced).any(|run| run.len() >= SHORTEST_VOWEL)
}

/// Of the same windows, with all their frequencies.
fn speech_levels(samples: &[f32]) -> impl Iterator<Item = f32> {
    let ratio = (SampleRate::SPEECH.hz() / RATE) as usize;
    samples.windows(WINDOW * ratio).step_by(HOP * ratio).map(level::rms)
}

/// The best normalised correlation of its first window with one a period later.
fn periodicity(stretch: &[f32]) -> f32 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let first = &stretch[..WINDOW];
    let likeness = |later: &[f32]| dot(first, later) / (dot(first, first) * dot(later, later)).sqrt();
    PERIODS.map(|period| likeness(&stretch[period..period + WINDOW])).fold(0.0, f32::max)
}

fn is_a_word(samples: &[f32], model: &Model) -> Result<bool, ModelError> {
    let classes = model.classes().labels().len();
    let names_one = |steps: &[f32]| steps.chunks(classes).any(|scores| scores[Classes::SILENCE] < 0.5);
    // A row begins with the blank, and a model without phonemes has empty rows.
    let is_phoneme = |row: &[f32]| row.is_empty() || row[1..].iter().take(Phoneme::ALL.len()).sum::<f32>() > 0.5;
    let phonemes = |scorer: &Scorer| scorer.fresh_sounds().filter(|(_, row)| is_phoneme(row)).count();
    let mut scorer = Scorer::new(model)?;
    let early = (names_one(scorer.push(samples, SampleRate::SPEECH)?), phonemes(&scorer));
    let late = (names_one(scorer.finish()?), phonemes(&scorer));
    Ok((early.0 || late.0) && early.1 + late.1 >= FEWEST_PHONEMES)
}
