use std::collections::HashSet;

use tract_onnx::pb::tensor_proto::DataType;
use tract_onnx::pb::{GraphProto, TensorProto};
use tract_onnx::prelude::DatumType;

const MOST_AXES: usize = 8;

/// Names the common faults that tract would panic on or get silently wrong.
pub fn inspect(graph: &GraphProto) -> Result<(), String> {
    if let Some(constant) = graph.initializer.iter().find(|constant| !fills_its_shape(constant)) {
        return Err(format!("the data of `{}` does not fit its shape", constant.name));
    }
    // tract would reorder those axes for ever.
    let mut orders = graph.node.iter().flat_map(|node| &node.attribute).filter(|attribute| attribute.name == "perm");
    if !orders.all(|order| is_a_permutation(&order.ints)) {
        return Err("a transpose does not name each axis once".into());
    }
    check_order(graph)
}

fn is_a_permutation(axes: &[i64]) -> bool {
    axes.len() <= MOST_AXES && (0..axes.len() as i64).all(|axis| axes.contains(&axis))
}

fn fills_its_shape(constant: &TensorProto) -> bool {
    let kind = DataType::try_from(constant.data_type).ok().and_then(|kind| DatumType::try_from(kind).ok());
    let times = |bytes: usize, &length: &i64| bytes.checked_mul(length.try_into().ok()?);
    // Without raw data it has a list of numbers, which tract checks.
    kind.filter(|kind| kind.is_number() || *kind == DatumType::Bool)
        .and_then(|kind| constant.dims.iter().try_fold(kind.size_of(), times))
        .is_some_and(|bytes| bytes == constant.raw_data.len() || constant.raw_data.is_empty())
}

/// Every tensor is made before it is used.
fn check_order(graph: &GraphProto) -> Result<(), String> {
    // An empty name stands for an optional input that is left out.
    let mut made: HashSet<&str> = graph.input.iter().map(|input| input.name.as_str()).chain([""]).collect();
    made.extend(graph.initializer.iter().map(|constant| constant.name.as_str()));
    let check = |name: &String, made: &HashSet<&str>| {
        made.contains(name.as_str()).then_some(()).ok_or_else(|| format!("nothing makes `{name}`"))
    };
    for node in &graph.node {
        node.input.iter().try_for_each(|input| check(input, &made))?;
        made.extend(node.output.iter().map(String::as_str));
    }
    graph.output.iter().try_for_each(|output| check(&output.name, &made))
}
