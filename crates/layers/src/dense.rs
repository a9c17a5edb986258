//! A layer in which every output is its bias and a weighted sum of all the inputs, in integers.
//!
//! A step uses each weight once, and between live steps the caches go cold. So the weights stay the bytes that the
//! file holds. The inputs are rounded to 16 bits, since every SIMD set multiplies and adds pairs of those at once.

use wide::bytemuck::cast;
use wide::{i16x8, i32x4};

use crate::TILE;

/// What two neighbouring inputs give to a tile. Lanes `2k` and `2k + 1` hold their weights for two outputs: that of
/// output `16 + k` in the high byte, and that of output `k`, plus 128, in the low byte.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct PairWeights([i16; TILE]);

/// Two neighbouring inputs, and their place among the pairs.
#[derive(Clone, Copy, Default)]
struct Pair {
    place: u32,
    levels: [i16; 2],
}

pub struct Dense {
    /// For each tile in turn, those of each pair.
    weights: Vec<PairWeights>,
    scales: Vec<f32>,
    biases: Vec<f32>,
    /// What the largest input is rounded to: as high as lets no sum overflow.
    top_level: f32,
}

/// Room for a layer's rounded inputs.
#[derive(Default)]
pub(crate) struct Rounded {
    levels: Vec<i16>,
    pairs: Vec<Pair>,
}

impl Dense {
    /// Each row of signed `bytes` is an output's, and is multiplied by its scale. `None` for rows so long that
    /// their sums would leave the inputs under 12 bits.
    pub fn new(bytes: &[u8], scales: Vec<f32>, biases: Vec<f32>) -> Option<Self> {
        let inputs = bytes.len() / biases.len();
        let pairs = inputs.div_ceil(2);
        let mut weights = vec![PairWeights([0; TILE]); biases.len().div_ceil(TILE) * pairs];
        let mut heaviest = 1;
        for (output, row) in bytes.chunks(inputs).enumerate() {
            let (lane, is_high) = (output % (TILE / 2) * 2, output % TILE >= TILE / 2);
            for (weights, bytes) in weights[output / TILE * pairs..].iter_mut().zip(row.chunks(2)) {
                for (lane, &byte) in weights.0[lane..].iter_mut().zip(bytes) {
                    *lane |= if is_high { i16::from(byte as i8) << 8 } else { i16::from(byte as i8) + 128 };
                }
            }
            heaviest = row.iter().map(|&byte| u64::from((byte as i8).unsigned_abs())).sum::<u64>().max(heaviest);
        }
        let top_level = (i32::MAX as u64 / heaviest).min(i16::MAX as u64);
        (top_level >= 1 << 12).then_some(Self { weights, scales, biases, top_level: top_level as f32 })
    }

    pub fn width(&self) -> usize {
        self.biases.len()
    }

    pub(crate) fn apply(&self, inputs: &[f32], rounded: &mut Rounded, outputs: &mut Vec<f32>) {
        let unit = rounded.set(inputs, self.top_level);
        let total = rounded.levels.iter().fold(0, |total: i32, &level| total.wrapping_add(level.into()));
        outputs.clear();
        for tile in self.weights.chunks(inputs.len().div_ceil(2)) {
            outputs.extend(sums(tile, &rounded.pairs, total).iter().map(|&sum| sum as f32 * unit));
        }
        outputs.truncate(self.width());
        for (output, (scale, bias)) in outputs.iter_mut().zip(self.scales.iter().zip(&self.biases)) {
            *output = *output * scale + bias;
        }
    }
}

impl Rounded {
    /// Keeps the pairs that are not zero, which after a ReLU are few. Gives what one level is worth.
    fn set(&mut self, inputs: &[f32], top_level: f32) -> f32 {
        // Adding this leaves the nearest integer in a float's low bits, and is quicker than any conversion.
        const ROUNDER: f32 = (3 << 22) as f32;
        // Floats of one sign are ordered as their bits are, and the maximum of integers is one instruction.
        let largest = inputs.iter().fold(1e-20_f32.to_bits() as i32, |most, x| most.max(x.abs().to_bits() as i32));
        let gain = top_level / f32::from_bits(largest as u32);
        self.levels.clear();
        self.levels.extend(inputs.iter().map(|input| (input * gain + ROUNDER).to_bits() as i16));
        self.levels.resize(inputs.len().next_multiple_of(2), 0);

        self.pairs.resize(self.levels.len() / 2, Pair::default());
        let (pairs, mut kept) = (&mut self.pairs[..], 0);
        for (place, &levels) in (0..).zip(self.levels.as_chunks().0) {
            // There is no branch to mispredict.
            pairs[kept] = Pair { place, levels };
            kept += usize::from(levels != [0, 0]);
        }
        self.pairs.truncate(kept);
        gain.recip()
    }
}

/// The low bytes are never unpacked. Their sums are those of the whole lanes, less what the high bytes and the 128
/// gave, for which `total` is the sum of the inputs. That holds even where the sums of whole lanes wrap around.
fn sums(tile: &[PairWeights], pairs: &[Pair], total: i32) -> [i32; TILE] {
    let (mut whole, mut high) = ([i32x4::splat(total.wrapping_mul(-128)); 4], [i32x4::ZERO; 4]);
    for &Pair { place, levels } in pairs {
        let inputs: i16x8 = cast(i32x4::splat(cast(levels)));
        let weights: [i16x8; 4] = cast(tile[place as usize].0);
        for part in 0..4 {
            whole[part] += weights[part].dot(inputs);
            high[part] += (weights[part] >> 8_u32).dot(inputs);
        }
    }
    cast([std::array::from_fn(|part| whole[part] - (high[part] << 8_u32)), high])
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn outputs(weights: &[i8], inputs: &[f32]) -> Option<Vec<f32>> {
        let (bytes, width): (Vec<u8>, _) = (weights.iter().map(|&w| w as u8).collect(), weights.len() / inputs.len());
        let mut outputs = Vec::new();
        Dense::new(&bytes, vec![0.5; width], vec![3.0; width])?.apply(inputs, &mut Rounded::default(), &mut outputs);
        Some(outputs)
    }

    #[test]
    fn the_heaviest_rows_do_not_overflow_and_longer_ones_are_refused() {
        assert_eq!(outputs(&[-128; 2048 * 17], &[-1.0; 2048]).unwrap(), [131_075.0; 17]);
        assert_eq!(outputs(&[-128; 5000], &[1.0; 5000]), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_shape_gives_the_textbook_sums_to_within_the_rounding(
            (weights, inputs) in (1..70usize, 1..70usize).prop_flat_map(|(rows, columns)| {
                (vec(any::<i8>(), rows * columns), vec(prop_oneof![Just(0.0), -50.0..50f32], columns))
            }),
        ) {
            let ours = outputs(&weights, &inputs).unwrap();
            prop_assert_eq!(ours.len(), weights.len() / inputs.len());
            for (row, ours) in weights.chunks(inputs.len()).zip(ours) {
                let sum: f64 = row.iter().zip(&inputs).map(|(&w, &x)| f64::from(w) * f64::from(x)).sum();
                let rounding: f64 = row.iter().map(|&w| f64::from(w).abs() * 50.0 / 65_000.0).sum();
                prop_assert!((f64::from(ours) - (0.5 * sum + 3.0)).abs() <= 0.5 * rounding + 1e-6);
            }
        }
    }
}
