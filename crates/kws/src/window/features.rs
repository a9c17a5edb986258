//! What a classifier takes, as its file of features describes it. The names and defaults are torchaudio's.

use sayso_audio::{SampleRate, Sound};
use serde::Deserialize;

use super::mel::MelSpectrogram;

const LONGEST_WINDOW_SECONDS: usize = 10;

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Waveform,
    LogMel,
    Mfcc,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Log {
    Natural,
    Decibels,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MelScale {
    Htk,
    Slaney,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Norm {
    Slaney,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PadMode {
    Reflect,
    Constant,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Description {
    pub kind: Kind,
    sample_rate: Option<SampleRate>,
    samples: Option<usize>,
    pub time_first: Option<bool>,
    pub n_fft: Option<usize>,
    pub win_length: Option<usize>,
    pub hop_length: Option<usize>,
    pub center: Option<bool>,
    pub pad_mode: Option<PadMode>,
    pub power: Option<f32>,
    pub n_mels: Option<usize>,
    pub f_min: Option<f64>,
    pub f_max: Option<f64>,
    pub mel_scale: Option<MelScale>,
    pub norm: Option<Norm>,
    pub log: Option<Log>,
    pub log_offset: Option<f32>,
    pub top_db: Option<f32>,
    pub n_mfcc: Option<usize>,
}

pub struct Features {
    rate: SampleRate,
    /// In a window, at that rate.
    samples: usize,
    time_first: Option<bool>,
    mel: Option<MelSpectrogram>,
}

/// How a window's features lie in the model's input.
pub struct Layout {
    pub shape: Vec<usize>,
    time_first: bool,
}

impl Features {
    /// Without a description, a second of the waveform at 16 kHz.
    pub fn new(json: Option<&str>) -> Result<Self, String> {
        let parse = |json: &str| serde_json::from_slice(json.trim_start_matches('\u{feff}').as_bytes());
        let given: Description = json.map(parse).transpose().map_err(|error| error.to_string())?.unwrap_or_default();
        let rate = given.sample_rate.unwrap_or(SampleRate::SPEECH);
        let second = rate.hz() as usize;
        let samples = given.samples.unwrap_or(second);
        if !(second / 10..=second * LONGEST_WINDOW_SECONDS).contains(&samples) {
            return Err(format!("`samples` must last from 0.1 to {LONGEST_WINDOW_SECONDS} seconds"));
        }
        let mel = (given.kind != Kind::Waveform).then(|| MelSpectrogram::new(&given, rate, samples)).transpose()?;
        Ok(Self { rate, samples, time_first: given.time_first, mel })
    }

    /// At the rate of speech.
    pub fn window(&self) -> usize {
        SampleRate::SPEECH.samples_in(self.rate.duration_of(self.samples as u64))
    }

    /// `declared` is the shape of the model's input, with `None` for a free axis.
    pub fn layout(&self, declared: &[Option<usize>]) -> Result<Layout, String> {
        let fit = |lengths: &[usize], time_first| {
            // The first axis is the batch, and any other of length 1 is the channel.
            let mut lengths = lengths.iter();
            let length = |(axis, &given): (usize, &Option<usize>)| {
                let length = if axis == 0 || given == Some(1) { 1 } else { *lengths.next()? };
                given.is_none_or(|given| given == length).then_some(length)
            };
            let shape = declared.iter().enumerate().map(length).collect::<Option<_>>()?;
            lengths.next().is_none().then_some(Layout { shape, time_first })
        };
        let (fits, offered) = match self.mel.as_ref().map(MelSpectrogram::shape) {
            None => ([fit(&[self.samples], true), None], format!("a waveform of {} samples", self.samples)),
            Some([frames, values]) => (
                [(true, [frames, values]), (false, [values, frames])].map(|(time_first, lengths)| {
                    fit(&lengths, time_first).filter(|_| self.time_first.is_none_or(|given| given == time_first))
                }),
                format!("{frames} frames of {values} values"),
            ),
        };
        let axes: Vec<_> = declared.iter().map(|length| length.map_or("any".into(), |n| n.to_string())).collect();
        let axes = axes.join(", ");
        match fits {
            [Some(layout), None] | [None, Some(layout)] => Ok(layout),
            [Some(_), Some(_)] => Err(format!("the model takes [{axes}], so `time_first` must say which axis is time")),
            [None, None] => Err(format!("the model takes [{axes}], which is not a batch of one with {offered}")),
        }
    }

    /// Of up to a window of samples at the rate of speech, which silence follows.
    pub fn of(&self, window: &[f32], layout: &Layout) -> Vec<f32> {
        let sound = Sound { rate: SampleRate::SPEECH, samples: window.to_vec() };
        let mut samples = if self.rate == sound.rate { sound.samples } else { sound.resampled(self.rate).samples };
        samples.resize(self.samples, 0.0);
        let Some(mel) = &self.mel else { return samples };
        let (rows, [frames, values]) = (mel.of(&samples), mel.shape());
        if layout.time_first {
            rows
        } else {
            (0..rows.len()).map(|at| rows[at % frames * values + at / frames]).collect()
        }
    }
}
