//! Finds the site that the server embeds. A release build that has none, as under `cargo install`, builds its own.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

const SOURCES: &str =
    ".cargo Cargo.lock Cargo.toml Makefile Trunk.toml app assets crates index.html kws-wasm package.json scripts train";
/// What Cargo tells this script about the native build. In the site's build, it would drop WebAssembly's SIMD.
const NATIVE_SETTINGS: [&str; 6] =
    ["CARGO_CFG_", "CARGO_ENCODED_", "CARGO_FEATURE_", "CARGO_MAKEFLAGS", "RUSTC", "RUSTFLAGS"];

fn main() {
    let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("Cargo sets it")).join("../..");
    let mut site = root.join("dist");
    // rust-embed does not notice new files by itself.
    println!("cargo::rerun-if-changed={}", site.display());
    // `make site` compresses it last, and `trunk serve` does not.
    if !site.join("index.html.br").exists() && env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        match build_site(&root) {
            Ok(built) => site = built,
            Err(cause) => cause.lines().for_each(|line| println!("cargo::error={line}")),
        }
    }
    println!("cargo::rustc-env=SAYSO_SITE={}", site.display());
}

/// In a copy of the sources, since they may be in Cargo's cache.
fn build_site(root: &Path) -> Result<PathBuf, String> {
    let copy = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    run(Command::new("cp").current_dir(root).arg("-Rpf").args(SOURCES.split(' ')).arg(&copy))?;
    let mut make = Command::new("make");
    let is_native = |name: &str| name == "CARGO" || NATIVE_SETTINGS.iter().any(|prefix| name.starts_with(prefix));
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_native)) {
        make.env_remove(name);
    }
    run(make.current_dir(&copy).args(["--silent", "site"]).env("SAYSO_FETCH", "no"))?;
    Ok(copy.join("dist"))
}

fn run(command: &mut Command) -> Result<(), String> {
    let program = command.get_program().display().to_string();
    let output = command.output().map_err(|error| format!("building Sayso's site needs `{program}`: {error}"))?;
    match output.status.success() {
        true => Ok(()),
        false => Err(format!("Sayso's site could not be built:\n{}", String::from_utf8_lossy(&output.stderr))),
    }
}
