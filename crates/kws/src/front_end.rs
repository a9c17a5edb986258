use std::f32::consts::TAU;
use std::sync::Arc;

use realfft::RealToComplex;
use realfft::num_complex::Complex;
use sayso_audio::{SampleRate, real_fft};
use serde::{Deserialize, Serialize};
use wide::f32x4;

/// The mel bands in each [`Frame`].
pub const BANDS: usize = 40;

/// The natural logarithm of the power in each mel band, low to high.
pub type Frame = [f32; BANDS];

/// A model file carries these, so that it is never run on features that it was not trained on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FrontEndSettings {
    /// In hertz.
    pub sample_rate: u32,
    /// Samples under the periodic Hann window.
    pub window: usize,
    /// Samples from one frame to the next.
    pub hop: usize,
    /// The transform's length, to which the window is padded with zeros.
    pub fft: usize,
    /// How many triangular filters there are, evenly spaced on the HTK mel scale.
    pub bands: usize,
    /// Where the lowest filter starts.
    pub low_hz: f32,
    /// Where the highest filter ends.
    pub high_hz: f32,
    /// Added before the logarithm. It is about the rounding noise of 16-bit audio.
    pub floor: f32,
}

const SETTINGS: FrontEndSettings = FrontEndSettings {
    sample_rate: SampleRate::SPEECH.hz(),
    window: 400,
    hop: 160,
    fft: 512,
    bands: BANDS,
    low_hz: 60.0,
    high_hz: 7400.0,
    floor: 1e-7,
};

/// One triangular mel filter, over the bins where it is not zero.
struct Filter {
    first_bin: usize,
    weights: Vec<f32x4>,
}

/// Turns 16 kHz audio into a frame every 10 ms. Each frame's window ends at the newest sample, and
/// the stream is taken to follow silence.
pub struct FrontEnd {
    fft: Arc<dyn RealToComplex<f32>>,
    hann: Vec<f32>,
    filters: Vec<Filter>,
    recent: Vec<f32>,
    windowed: Vec<f32>,
    spectrum: Vec<Complex<f32>>,
    scratch: Vec<Complex<f32>>,
    power: Vec<f32>,
}

impl FrontEnd {
    /// The only ones that it has. A model that names others is refused.
    pub const SETTINGS: FrontEndSettings = SETTINGS;

    /// Plans the FFT and the filters, so that [`Self::push`] need not.
    pub fn new() -> Self {
        let fft = real_fft(SETTINGS.fft);
        let hann = |n| 0.5 - 0.5 * (TAU * n as f32 / SETTINGS.window as f32).cos();
        let mut front_end = Self {
            hann: (0..SETTINGS.window).map(hann).collect(),
            filters: (0..BANDS).map(mel_filter).collect(),
            recent: Vec::with_capacity(SETTINGS.window),
            windowed: fft.make_input_vec(),
            spectrum: fft.make_output_vec(),
            scratch: fft.make_scratch_vec(),
            power: vec![0.0; fft.complex_len()],
            fft,
        };
        front_end.reset();
        front_end
    }

    /// Forgets the samples so far, for a new stream.
    pub fn reset(&mut self) {
        self.recent.clear();
        self.recent.resize(SETTINGS.window - SETTINGS.hop, 0.0);
    }

    /// Appends to `frames` each frame that `samples` complete.
    pub fn push(&mut self, mut samples: &[f32], frames: &mut Vec<Frame>) {
        while !samples.is_empty() {
            let (now, later) = samples.split_at(samples.len().min(SETTINGS.window - self.recent.len()));
            self.recent.extend_from_slice(now);
            samples = later;
            if self.recent.len() == SETTINGS.window {
                frames.push(self.frame());
                self.recent.drain(..SETTINGS.hop);
            }
        }
    }

    fn frame(&mut self) -> Frame {
        let (signal, padding) = self.windowed.split_at_mut(SETTINGS.window);
        for (windowed, (sample, weight)) in signal.iter_mut().zip(self.recent.iter().zip(&self.hann)) {
            *windowed = sample * weight;
        }
        padding.fill(0.0);
        self.fft
            .process_with_scratch(&mut self.windowed, &mut self.spectrum, &mut self.scratch)
            .expect("the buffers were made by this FFT");
        for (power, bin) in self.power.iter_mut().zip(&self.spectrum) {
            *power = bin.norm_sqr();
        }
        let mut frame = [SETTINGS.floor; BANDS];
        for (band, Filter { first_bin, weights }) in frame.iter_mut().zip(&self.filters) {
            let bins = weights.iter().zip(self.power[*first_bin..].as_chunks().0);
            *band +=
                bins.fold(f32x4::ZERO, |sum, (&weights, &power)| sum + weights * f32x4::from_array(power)).reduce_add();
        }
        frame.as_chunks_mut().0.iter_mut().for_each(|bands| *bands = f32x4::from_array(*bands).ln().to_array());
        frame
    }
}

impl Default for FrontEnd {
    fn default() -> Self {
        Self::new()
    }
}

/// Triangles of height 1, evenly spaced on the HTK mel scale.
fn mel_filter(band: usize) -> Filter {
    let mel = |hz: f32| (1.0 + hz / 700.0).ln();
    let spacing = (mel(SETTINGS.high_hz) - mel(SETTINGS.low_hz)) / (BANDS + 1) as f32;
    let centre = mel(SETTINGS.low_hz) + spacing * (band + 1) as f32;
    let weight = |bin: usize| {
        let hz = (bin * SETTINGS.sample_rate as usize) as f32 / SETTINGS.fft as f32;
        1.0 - (mel(hz) - centre).abs() / spacing
    };
    let first_bin = (0..).take_while(|&bin| weight(bin) <= 0.0).count();
    let four = |bin: usize| f32x4::from_array(std::array::from_fn(|lane| weight(bin + lane).max(0.0)));
    Filter { first_bin, weights: (first_bin..).step_by(4).take_while(|&bin| weight(bin) > 0.0).map(four).collect() }
}
