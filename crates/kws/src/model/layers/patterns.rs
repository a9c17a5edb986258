//! Knows our network in a graph, as training's exporter writes it, by walking back from the scores.

use sayso_layers::{Dense, FloatDense, Head, Network, Residual, Stem};

use super::lookup::Lookup;
use crate::BANDS;
use crate::model::onnx::{FLOAT, Graph};
use crate::model::{EMBEDDING, FRAMES_PER_STEP, LARGEST_STATE};

const STEPS_FIRST: &[(&str, &[i64])] = &[("perm", &[0, 2, 1])];
const OVER_EACH_STEP: &[(&str, &[i64])] = &[("axis", &[2])];

/// `None` if the graph is of any other shape.
pub fn network(graph: &Graph, classes: usize) -> Option<Network> {
    let (lookup, mut inputs) = (Lookup::in_graph(graph), graph.inputs.iter().map(|input| &input.name));
    let (last, channels, classes) = lookup.classes(classes)?;
    // Each layer takes the last input that is left as its state, so no walk goes round in a circle.
    let (mut trunk, mut blocks) = (vec![last], Vec::new());
    while inputs.len() > 2 {
        let (x, block) = lookup.residual(trunk[0], inputs.next_back()?, channels)?;
        trunk.insert(0, x);
        blocks.insert(0, block);
    }
    let stem = lookup.stem(trunk[0], inputs.next_back()?, channels)?;

    let head = |y: &str| lookup.head(y, &trunk, channels);
    let embedding = head("embedding").filter(|head| head.layer.width() == EMBEDDING)?;
    let phonemes = match graph.has_output("phonemes") {
        true => Some(head(&lookup.inputs::<1>("phonemes", "Softmax", OVER_EACH_STEP)?[0])?),
        false => None,
    };
    let gives_its_states = graph.inputs[1..].iter().all(|state| graph.has_output(&format!("next_{}", state.name)));
    (inputs.next()? == "features" && gives_its_states).then_some(Network { stem, blocks, classes, embedding, phonemes })
}

impl<'a> Lookup<'a> {
    /// `softmax(transpose(x) @ weights + biases)`. Gives `x` and its channels too.
    fn classes(&self, classes: usize) -> Option<(&'a String, i64, FloatDense)> {
        let [logits] = self.inputs("scores", "Softmax", OVER_EACH_STEP)?;
        let [products, biases] = self.inputs(logits, "Add", &[])?;
        let [transposed, weights] = self.inputs(products, "MatMul", &[])?;
        let [x] = self.inputs(transposed, "Transpose", STEPS_FIRST)?;
        let &[channels, _] = self.shape(weights)? else { return None };
        let weights = self.floats(weights, &[channels, classes as i64])?;
        let weight = |class: usize, channel: usize| weights[channel * classes + class];
        Some((x, channels, FloatDense::new(channels as usize, &self.floats(biases, &[classes as i64])?, &weight)))
    }

    /// `mix(relu(filter(state, features + lift)))`
    fn stem(&self, y: &str, state: &str, channels: i64) -> Option<Stem> {
        let [mixed, _] = self.inputs(y, "Squeeze", &[]).filter(|[_, axes]| self.is_integer(axes, 3))?;
        let [found, mix, mix_biases] = self.inputs(mixed, "Conv", &[])?;
        let [filtered] = self.inputs(found, "Relu", &[])?;
        let (frames, bands) = (FRAMES_PER_STEP as i64, BANDS as i64);
        let &[_, stride] = self.attribute(filtered, "strides")? else { return None };
        let [image, filters, biases] = self.inputs(filtered, "Conv", &[("strides", &[frames, stride])])?;
        let [joined, _] = self.inputs(image, "Unsqueeze", &[]).filter(|[_, axes]| self.is_integer(axes, 1))?;
        let &[count, _, height, width] = self.shape(filters)? else { return None };
        let filters = self.floats(filters, &[count, 1, height, width])?;
        let lifted = self.after_its_past(joined, state, 1, [height - frames, bands])?;
        let [features, lift] = self.inputs(lifted, "Add", &[])?;
        if features != "features" || width > bands || !(1..=bands).contains(&stride) {
            return None;
        }

        let area = (height * width) as usize;
        Some(Stem {
            lift: self.floats(lift, &[])?[0],
            bands: BANDS,
            patch: [height as usize, width as usize],
            stride: stride as usize,
            filters: FloatDense::new(area, &self.floats(biases, &[count])?, &|filter, at| filters[filter * area + at]),
            mix: self.dense(mix, mix_biases, &[channels, count, 1, (bands - width) / stride + 1])?,
        })
    }

    /// `x + project(relu(expand(filter(state, x))))`. Gives `x` too.
    fn residual(&self, y: &str, state: &str, channels: i64) -> Option<(&'a String, Residual)> {
        let [x, change] = self.inputs(y, "Add", &[])?;
        let [hidden, project, project_biases] = self.inputs(change, "Conv", &[])?;
        let [expanded] = self.inputs(hidden, "Relu", &[])?;
        let [filtered, expand, expand_biases] = self.inputs(expanded, "Conv", &[])?;
        let &[width] = self.shape(expand_biases)? else { return None };
        let &[dilation] = self.attribute(filtered, "dilations")? else { return None };
        let [joined, filters, shifts] =
            self.inputs(filtered, "Conv", &[("dilations", &[dilation]), ("group", &[channels])])?;
        let &[_, _, taps] = self.shape(filters)? else { return None };
        let filters = self.floats(filters, &[channels, 1, taps])?;
        self.after_its_past(joined, state, 2, [(taps - 1).checked_mul(dilation)?, channels]).filter(|&now| now == x)?;

        let (taps, row) = (taps as usize, channels as usize);
        let block = Residual {
            taps: (0..filters.len()).map(|at| filters[at % row * taps + at / row]).collect(),
            shifts: self.floats(shifts, &[channels])?,
            dilation: dilation as usize,
            expand: self.dense(expand, expand_biases, &[width, channels, 1])?,
            project: self.dense(project, project_biases, &[channels, width, 1])?,
        };
        Some((x, block))
    }

    /// `transpose(dense(x))`, where `x` is one of `trunk`.
    fn head(&self, y: &str, trunk: &[&String], channels: i64) -> Option<Head> {
        let [mixed] = self.inputs(y, "Transpose", STEPS_FIRST)?;
        let [x, weights, biases] = self.inputs(mixed, "Conv", &[])?;
        let &[width] = self.shape(biases)? else { return None };
        let depth = trunk.iter().position(|&tensor| tensor == x)?;
        Some(Head { depth, layer: self.dense(weights, biases, &[width, channels, 1])? })
    }

    /// What follows `state` in `joined`, if the last `length` of both along `axis` become the next state.
    fn after_its_past(&self, joined: &str, state: &str, axis: i64, [length, width]: [i64; 2]) -> Option<&'a String> {
        let [past, now] = self.inputs(joined, "Concat", &[("axis", &[axis])])?;
        let [whole, bounds @ ..] = self.inputs::<4>(&format!("next_{state}"), "Slice", &[])?;
        let is_small = length > 0 && length as f64 * width as f64 <= LARGEST_STATE;
        let is_its_end =
            || bounds.iter().zip([-length, i64::MAX, axis]).all(|(name, bound)| self.is_integer(name, bound));
        (is_small && past == state && whole == joined && is_its_end()).then_some(now)
    }

    /// Its weights are `cast(bytes) * scales`.
    fn dense(&self, weights: &str, biases: &str, shape: &[i64]) -> Option<Dense> {
        let [cast, scales] = self.inputs(weights, "Mul", &[])?;
        let [bytes] = self.inputs(cast, "Cast", &[("to", &[FLOAT.into()])])?;
        let one_a_row = [shape[0], 1, 1, 1];
        Dense::new(
            self.bytes(bytes, shape)?,
            self.floats(scales, &one_a_row[..shape.len()])?,
            self.floats(biases, &shape[..1])?,
        )
    }
}
