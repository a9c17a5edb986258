/// Two channels are each other's inverse when their sum has less than this share (-13 dB) of their difference's energy.
const CANCELLED: f64 = 0.05;

/// Averages channels. Miswired stereo, which would cancel itself, has its second channel turned over first.
#[derive(Default)]
pub struct Downmix {
    /// The energies so far of the sum and of the difference of two channels.
    sum: f64,
    difference: f64,
}

impl Downmix {
    pub fn append(&mut self, interleaved: &[f32], channels: usize, mono: &mut Vec<f32>) {
        match channels {
            0 | 1 => mono.extend_from_slice(interleaved),
            2 => self.append_stereo(interleaved.as_chunks().0, mono),
            _ => mono.extend(interleaved.chunks(channels).map(|frame| frame.iter().sum::<f32>() / channels as f32)),
        }
    }

    fn append_stereo(&mut self, frames: &[[f32; 2]], mono: &mut Vec<f32>) {
        let energy = |sign: f32| {
            let energy: f32 = frames.iter().map(|[left, right]| (left + sign * right).powi(2)).sum();
            if energy.is_finite() { f64::from(energy) } else { 0.0 }
        };
        self.sum += energy(1.0);
        self.difference += energy(-1.0);
        let sign = if self.sum < CANCELLED * self.difference { -1.0 } else { 1.0 };
        mono.extend(frames.iter().map(|[left, right]| (left + sign * right) / 2.0));
    }
}
