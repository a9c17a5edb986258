//! The `sayso` binary, as its users run it.

mod eval;
mod recognise;
mod sandbox;
