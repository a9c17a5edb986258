//! The `sayso` binary, as its users run it.

mod accuracy;
mod eval;
mod recognise;
mod sandbox;
