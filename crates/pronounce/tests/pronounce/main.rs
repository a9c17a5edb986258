mod accuracy;
mod file;
mod notation;
mod text;

use std::sync::LazyLock;

use proptest::test_runner::{Config, RngSeed};
use sayso_pronounce::Pronouncer;

const DATA: &[u8] = include_bytes!("../../../../assets/pronunciations.bin");

static PRONOUNCER: LazyLock<Pronouncer> = LazyLock::new(|| Pronouncer::load(DATA).unwrap());

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}
