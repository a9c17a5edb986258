//! The `sayso` binary, as its users run it.

mod backup;
mod eval;
mod export;
mod import;
mod init;
mod recognise;
mod sandbox;
#[path = "../../../server/tests/api/services.rs"]
mod services;
mod teach;
