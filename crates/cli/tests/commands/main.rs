//! The `sayso` binary, as its users run it.

mod backup;
mod changes;
mod corpora;
mod eval;
mod export;
mod import;
mod init;
mod keywords;
mod recognise;
mod released;
mod sandbox;
mod saved_zip;
#[path = "../../../server/tests/api/services.rs"]
mod services;
mod teach;
