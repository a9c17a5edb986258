use wide::bytemuck::cast;
use wide::f32x4;

use crate::TILE;

type Tile = [f32x4; TILE / 4];

/// A [`Dense`](crate::Dense) layer that is small enough for the file to hold its weights as floats.
pub struct FloatDense {
    /// For each tile in turn, its biases and then the weights of each input.
    tiles: Vec<Tile>,
    inputs: usize,
    width: usize,
}

impl FloatDense {
    /// `weight` takes an output and an input.
    pub fn new(inputs: usize, biases: &[f32], weight: &dyn Fn(usize, usize) -> f32) -> Self {
        let mut tiles = vec![[0.0; TILE]; biases.len().div_ceil(TILE) * (1 + inputs)];
        for (output, &bias) in biases.iter().enumerate() {
            let column = [bias].into_iter().chain((0..inputs).map(|input| weight(output, input)));
            tiles[output / TILE * (1 + inputs)..].iter_mut().zip(column).for_each(|(tile, x)| tile[output % TILE] = x);
        }
        Self { tiles: tiles.into_iter().map(cast).collect(), inputs, width: biases.len() }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// The inputs come in pieces, so that a patch of an image need not be copied.
    pub(crate) fn apply<'a>(&self, pieces: impl Iterator<Item = &'a [f32]> + Clone, outputs: &mut Vec<f32>) {
        outputs.clear();
        for tile in self.tiles.chunks(1 + self.inputs) {
            let (mut sums, mut weights) = (tile[0], &tile[1..]);
            for piece in pieces.clone() {
                for (&input, weights) in piece.iter().zip(weights) {
                    sums.iter_mut().zip(weights).for_each(|(sum, &weights)| *sum += weights * f32x4::splat(input));
                }
                weights = &weights[piece.len()..];
            }
            outputs.extend_from_slice(&cast::<Tile, [f32; TILE]>(sums));
        }
        outputs.truncate(self.width);
    }
}
