//! Log-mels and MFCCs as torchaudio computes them. [`FrontEnd`](crate::FrontEnd) is causal, and has one setting.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use realfft::RealToComplex;
use sayso_audio::{SampleRate, real_fft};

use super::features::{Description, Kind, Log, MelScale, PadMode};

const LARGEST_FFT: usize = 8192;
const MOST_MELS: usize = 512;
const MOST_FRAMES: usize = 4096;

/// Weights, and the place of the first value that they apply to.
struct Row(usize, Vec<f32>);

pub struct MelSpectrogram {
    fft: Arc<dyn RealToComplex<f32>>,
    /// As long as the FFT, with the Hann window in its middle.
    window: Vec<f32>,
    hop: usize,
    frames: usize,
    padding: usize,
    pad_mode: PadMode,
    power: f32,
    filters: Vec<Row>,
    log: Log,
    log_offset: f32,
    top_db: f32,
    cosines: Option<Vec<Row>>,
}

impl MelSpectrogram {
    pub fn new(given: &Description, rate: SampleRate, samples: usize) -> Result<Self, String> {
        let within = |name: &str, value: usize, least: usize, most: usize| match (least..=most).contains(&value) {
            true => Ok(value),
            false => Err(format!("`{name}` is {value}, and must be from {least} to {most}")),
        };
        let is_mfcc = given.kind == Kind::Mfcc;
        let fft = within("n_fft", given.n_fft.unwrap_or(400), 2, LARGEST_FFT.min(samples))?;
        let length = within("win_length", given.win_length.unwrap_or(fft), 2, fft)?;
        let hop = within("hop_length", given.hop_length.unwrap_or(length / 2), samples.div_ceil(MOST_FRAMES), samples)?;
        let mels = within("n_mels", given.n_mels.unwrap_or(128), 2, MOST_MELS)?;
        let mfccs = is_mfcc.then(|| within("n_mfcc", given.n_mfcc.unwrap_or(40), 2, mels)).transpose()?;
        let nyquist = f64::from(rate.hz() / 2);
        let hertz = [given.f_min.unwrap_or(0.0), given.f_max.unwrap_or(nyquist)];
        if hertz[0] < 0.0 || hertz[0] >= hertz[1] {
            return Err("`f_min` must be from 0 to under `f_max`".into());
        }
        let (power, log_offset) = (given.power.unwrap_or(2.0), given.log_offset.unwrap_or(1e-6));
        if ![1.0, 2.0].contains(&power) || log_offset <= 0.0 {
            return Err("`power` must be 1 or 2, and `log_offset` above 0".into());
        }
        // torchaudio leaves the logarithm of a mel spectrogram to its user, and a guess would spoil every score.
        let log = given.log.or(is_mfcc.then_some(Log::Decibels)).ok_or("`log` must be \"natural\" or \"decibels\"")?;

        let padding = if given.center.unwrap_or(true) { fft / 2 } else { 0 };
        let hann = |at: usize| match at.checked_sub((fft - length) / 2).filter(|&n| n < length) {
            Some(n) => 0.5 - 0.5 * (TAU * n as f64 / length as f64).cos() as f32,
            None => 0.0,
        };
        let bins: Vec<_> = (0..=fft / 2).map(|bin| nyquist * bin as f64 / (fft / 2) as f64).collect();
        let edges = given.mel_scale.unwrap_or(MelScale::Htk).evenly_spaced(hertz, mels + 2);
        Ok(Self {
            fft: real_fft(fft),
            window: (0..fft).map(hann).collect(),
            hop,
            frames: (samples + 2 * padding - fft) / hop + 1,
            padding,
            pad_mode: given.pad_mode.unwrap_or(PadMode::Reflect),
            power,
            filters: edges.array_windows().map(|&edges| triangle(edges, &bins, given.norm.is_some())).collect(),
            log,
            log_offset,
            top_db: given.top_db.unwrap_or(if is_mfcc { 80.0 } else { f32::INFINITY }),
            cosines: mfccs.map(|count| (0..count).map(|order| cosine(order, mels)).collect()),
        })
    }

    /// The frames, and the values in each.
    pub fn shape(&self) -> [usize; 2] {
        [self.frames, self.cosines.as_ref().unwrap_or(&self.filters).len()]
    }

    /// Frame after frame.
    pub fn of(&self, samples: &[f32]) -> Vec<f32> {
        let mirrored = |place: usize| if self.pad_mode == PadMode::Reflect { samples[place] } else { 0.0 };
        let before = (1..=self.padding).rev().map(mirrored);
        let after = (1..=self.padding).map(|back| mirrored(samples.len() - 1 - back));
        let padded: Vec<_> = before.chain(samples.iter().copied()).chain(after).collect();

        let (mut spectrum, mut mels) = (self.fft.make_output_vec(), Vec::new());
        for frame in padded.windows(self.window.len()).step_by(self.hop) {
            let mut windowed: Vec<_> = frame.iter().zip(&self.window).map(|(sample, weight)| sample * weight).collect();
            self.fft.process(&mut windowed, &mut spectrum).expect("the buffers have this FFT's lengths");
            let powers = spectrum.iter().map(|bin| bin.norm_sqr());
            let bins: Vec<_> = if self.power == 2.0 { powers.collect() } else { powers.map(f32::sqrt).collect() };
            mels.extend(self.filters.iter().map(|filter| filter.times(&bins)));
        }
        self.take_logarithms(&mut mels);
        let Some(cosines) = &self.cosines else { return mels };
        mels.chunks(self.filters.len()).flat_map(|frame| cosines.iter().map(|cosine| cosine.times(frame))).collect()
    }

    fn take_logarithms(&self, mels: &mut [f32]) {
        if self.log == Log::Natural {
            return mels.iter_mut().for_each(|mel| *mel = (*mel + self.log_offset).ln());
        }
        mels.iter_mut().for_each(|mel| *mel = 10.0 * mel.max(1e-10).log10());
        let floor = mels.iter().copied().fold(f32::MIN, f32::max) - self.top_db;
        mels.iter_mut().for_each(|mel| *mel = mel.max(floor));
    }
}

impl Row {
    fn times(&self, values: &[f32]) -> f32 {
        self.1.iter().zip(&values[self.0..]).map(|(weight, value)| weight * value).sum()
    }
}

impl MelScale {
    /// In hertz. Slaney's scale is linear up to 15 mels at 1 kHz, and then rises 27 mels for each factor of 6.4.
    fn evenly_spaced(self, hertz: [f64; 2], count: usize) -> Vec<f64> {
        let [low, high] = hertz.map(|hertz| match self {
            Self::Htk => (hertz / 700.0).ln_1p(),
            Self::Slaney if hertz < 1000.0 => hertz * 0.015,
            Self::Slaney => 15.0 + 27.0 * (hertz / 1000.0).log(6.4),
        });
        let in_hertz = |mel: f64| match self {
            Self::Htk => 700.0 * mel.exp_m1(),
            Self::Slaney if mel < 15.0 => mel / 0.015,
            Self::Slaney => 1000.0 * 6.4_f64.powf((mel - 15.0) / 27.0),
        };
        (0..count).map(|place| in_hertz(low + (high - low) * place as f64 / (count - 1) as f64)).collect()
    }
}

fn triangle([low, peak, high]: [f64; 3], bins: &[f64], has_unit_area: bool) -> Row {
    let height = if has_unit_area { 2.0 / (high - low) } else { 1.0 };
    let first = bins.partition_point(|&hertz| hertz <= low);
    let weight = |hertz: &f64| (height * ((hertz - low) / (peak - low)).min((high - hertz) / (high - peak))) as f32;
    Row(first, bins[first..].iter().take_while(|&&hertz| hertz < high).map(weight).collect())
}

/// A row of the orthonormal DCT-II.
fn cosine(order: usize, mels: usize) -> Row {
    let scale = (if order == 0 { 1.0 } else { 2.0 } / mels as f64).sqrt();
    Row(0, (0..mels).map(|mel| (scale * (PI / mels as f64 * (mel as f64 + 0.5) * order as f64).cos()) as f32).collect())
}
