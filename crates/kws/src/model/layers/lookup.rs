use std::collections::HashMap;

use crate::model::onnx::{Constant, FLOAT, Graph, INT8, INT64, Node};

/// A graph's nodes and constants, by the tensor that each makes. Every answer is `None` unless it is just as asked.
pub struct Lookup<'a> {
    graph: &'a Graph,
    /// A place among the nodes, and then the constants.
    places: HashMap<&'a str, usize>,
}

impl<'a> Lookup<'a> {
    pub fn in_graph(graph: &'a Graph) -> Self {
        let made = graph.nodes.iter().map(|node| node.outputs.first().map_or("", String::as_str));
        let names = made.chain(graph.constants.iter().map(|constant| constant.name.as_str()));
        Self { graph, places: names.zip(0..).collect() }
    }

    /// Those of the node that makes `tensor`, if it has that operator and just those attributes.
    pub fn inputs<const N: usize>(
        &self,
        tensor: &str,
        operator: &str,
        attributes: &[(&str, &[i64])],
    ) -> Option<&'a [String; N]> {
        let node = self.node(tensor).filter(|node| node.operator == operator)?;
        let has_them = attributes.iter().all(|&(name, value)| self.attribute(tensor, name) == Some(value));
        (has_them && node.attributes.len() == attributes.len()).then(|| node.inputs.as_array())?
    }

    pub fn attribute(&self, tensor: &str, name: &str) -> Option<&'a [i64]> {
        let given = self.node(tensor)?.attributes.iter().find(|given| given.name == name)?;
        Some(if given.integers.is_empty() { std::slice::from_ref(&given.integer) } else { &given.integers })
    }

    pub fn shape(&self, constant: &str) -> Option<&'a [i64]> {
        Some(&self.constant(constant)?.shape)
    }

    pub fn bytes(&self, constant: &str, shape: &[i64]) -> Option<&'a [u8]> {
        Some(&self.filled(constant, INT8, 1, shape)?.bytes)
    }

    pub fn floats(&self, constant: &str, shape: &[i64]) -> Option<Vec<f32>> {
        let constant = self.filled(constant, FLOAT, 4, shape)?;
        Some(constant.floats().take(constant.bytes.len() / 4).collect())
    }

    pub fn is_integer(&self, constant: &str, value: i64) -> bool {
        self.filled(constant, INT64, 8, &[1]).is_some_and(|constant| constant.bytes == value.to_le_bytes())
    }

    /// So no length of `shape` is zero, negative, or more than the file holds.
    fn filled(&self, constant: &str, kind: i32, bytes_each: usize, shape: &[i64]) -> Option<&'a Constant> {
        let times = |bytes: usize, &length: &i64| bytes.checked_mul(length.try_into().ok()?);
        let bytes = shape.iter().try_fold(bytes_each, times).filter(|&bytes| bytes > 0)?;
        self.constant(constant).filter(|found| found.kind == kind && found.shape == shape && found.bytes.len() == bytes)
    }

    fn node(&self, tensor: &str) -> Option<&'a Node> {
        self.graph.nodes.get(*self.places.get(tensor)?)
    }

    fn constant(&self, tensor: &str) -> Option<&'a Constant> {
        self.graph.constants.get(self.places.get(tensor)?.checked_sub(self.graph.nodes.len())?)
    }
}
