//! The PostgreSQL and S3 servers that `python -m harness.services` starts around a test run.

use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};

/// The URLs of an empty database and an empty store; `None` in a run on the default ones.
pub fn fresh() -> Option<(String, String)> {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let (server, bucket) = (std::env::var("SAYSO_TEST_POSTGRES").ok()?, std::env::var("SAYSO_TEST_BUCKET").ok()?);
    let name = format!("test_{}_{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
    let made = Command::new("createdb").args(["--maintenance-db", &format!("{server}/postgres"), &name]).status();
    assert!(made.unwrap().success());
    Some((format!("{server}/{name}"), format!("{bucket}/{name}")))
}
