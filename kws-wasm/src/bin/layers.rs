//! The small module, for models of Sayso's own shape. It is built without the feature `tract`.

use sayso_kws_wasm as _;

fn main() {}
