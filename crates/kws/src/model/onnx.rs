//! The few fields of ONNX's protobuf messages that Sayso reads itself, under their numbers in `onnx.proto`.

use prost::Message;

use super::ModelError;

pub const FLOAT: i32 = 1;
pub const INT8: i32 = 3;
pub const INT64: i32 = 7;

/// The shipped model's largest is under a hundred.
const LARGEST_WEIGHT: f32 = 1e6;

#[derive(Message)]
pub struct File {
    #[prost(message, optional, tag = "7")]
    pub graph: Option<Graph>,
    #[prost(message, repeated, tag = "14")]
    pub metadata: Vec<Entry>,
}

#[derive(Message)]
pub struct Entry {
    #[prost(string, tag = "1")]
    pub key: String,
    #[prost(string, tag = "2")]
    pub value: String,
}

#[derive(Message)]
pub struct Graph {
    #[prost(message, repeated, tag = "1")]
    pub nodes: Vec<Node>,
    #[prost(message, repeated, tag = "5")]
    pub constants: Vec<Constant>,
    #[prost(message, repeated, tag = "11")]
    pub inputs: Vec<Value>,
    #[prost(message, repeated, tag = "12")]
    pub outputs: Vec<Value>,
}

#[derive(Message)]
pub struct Node {
    #[prost(string, repeated, tag = "1")]
    pub inputs: Vec<String>,
    #[prost(string, repeated, tag = "2")]
    pub outputs: Vec<String>,
    #[prost(string, tag = "4")]
    pub operator: String,
    #[prost(message, repeated, tag = "5")]
    pub attributes: Vec<Attribute>,
}

#[derive(Message)]
pub struct Attribute {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(int64, tag = "3")]
    pub integer: i64,
    #[prost(int64, repeated, tag = "8")]
    pub integers: Vec<i64>,
}

#[derive(Message)]
pub struct Constant {
    #[prost(int64, repeated, tag = "1")]
    pub shape: Vec<i64>,
    #[prost(int32, tag = "2")]
    pub kind: i32,
    #[prost(float, repeated, tag = "4")]
    listed_floats: Vec<f32>,
    #[prost(string, tag = "8")]
    pub name: String,
    #[prost(bytes = "vec", tag = "9")]
    pub bytes: Vec<u8>,
}

#[derive(Message)]
pub struct Value {
    #[prost(string, tag = "1")]
    pub name: String,
}

impl Graph {
    pub fn has_output(&self, name: &str) -> bool {
        self.outputs.iter().any(|output| output.name == name)
    }

    /// With a wild weight the scores would overflow, and no word would ever be heard.
    pub fn check_weights(&self) -> Result<(), ModelError> {
        let is_wild = |constant: &&Constant| {
            constant.kind == FLOAT && !constant.floats().all(|weight| weight.abs() <= LARGEST_WEIGHT)
        };
        self.constants.iter().find(is_wild).map_or(Ok(()), |Constant { name, .. }| {
            Err(ModelError::Graph(format!("a weight in `{name}` is not a number, or is over a million")))
        })
    }
}

impl Constant {
    pub fn floats(&self) -> impl Iterator<Item = f32> {
        let raw = self.bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        raw.chain(self.listed_floats.iter().copied())
    }
}
