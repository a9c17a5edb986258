use std::time::Duration;

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler as _};

use crate::SampleRate;
use crate::pcm::LOUDEST;

/// Shorter blocks would lower the filter's cut-off into the recognizer's top band.
const BLOCK: Duration = Duration::from_millis(20);

/// Changes the rate of a stream that arrives in pieces of any size. The output lines up with the
/// input, and is always finite: NaN and infinity become silence.
pub struct Resampler {
    /// `None` between equal rates.
    fft: Option<Fft<f32>>,
    block: Vec<f32>,
    resampled: Vec<f32>,
    /// The filter's delay, in output samples still to be dropped.
    delay: usize,
    from: SampleRate,
    to: SampleRate,
    taken: u64,
    given: u64,
}

impl Resampler {
    /// Plans the filter, so make one for each stream and not for each piece.
    pub fn new(from: SampleRate, to: SampleRate) -> Self {
        let fft = (from != to).then(|| {
            let (from_hz, to_hz) = (from.hz() as usize, to.hz() as usize);
            Fft::new(from_hz, to_hz, from.samples_in(BLOCK), 1, FixedSync::Both)
                .expect("rates and the block size are positive")
        });
        Self {
            block: Vec::with_capacity(fft.as_ref().map_or(0, Fft::input_frames_max)),
            resampled: vec![0.0; fft.as_ref().map_or(0, Fft::output_frames_max)],
            delay: fft.as_ref().map_or(0, Fft::output_delay),
            fft,
            from,
            to,
            taken: 0,
            given: 0,
        }
    }

    /// It is fixed: a stream whose rate changes needs a new resampler.
    pub fn input_rate(&self) -> SampleRate {
        self.from
    }

    /// Appends to `output` all that is ready.
    pub fn push(&mut self, mut input: &[f32], output: &mut Vec<f32>) {
        let Some(fft) = &mut self.fft else {
            return output.extend(input.iter().map(finite));
        };
        self.taken += input.len() as u64;
        let (block_in, block_out) = (fft.input_frames_max(), self.resampled.len());
        while !input.is_empty() {
            let (now, later) = input.split_at(input.len().min(block_in - self.block.len()));
            self.block.extend(now.iter().map(finite));
            input = later;
            if self.block.len() == block_in {
                let sized = "both buffers have the resampler's own sizes";
                let from = InterleavedSlice::new(&self.block, 1, block_in).expect(sized);
                let mut to = InterleavedSlice::new_mut(&mut self.resampled, 1, block_out).expect(sized);
                fft.process_into_buffer(&from, &mut to, None).expect(sized);
                let ready = &self.resampled[std::mem::take(&mut self.delay)..];
                output.extend_from_slice(ready);
                self.given += ready.len() as u64;
                self.block.clear();
            }
        }
    }

    /// Appends the rest, so that the output lasts exactly as long as the input did.
    pub fn finish(mut self, output: &mut Vec<f32>) {
        let due = self.to.samples_in(self.from.duration_of(self.taken)) as u64;
        while self.given < due {
            self.push(&[0.0; 256], output);
        }
        output.truncate(output.len() - (self.given - due) as usize);
    }
}

fn finite(&sample: &f32) -> f32 {
    if sample.is_finite() { sample.clamp(-LOUDEST, LOUDEST) } else { 0.0 }
}
