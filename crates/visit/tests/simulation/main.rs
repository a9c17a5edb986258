//! Volunteers at the real state machine, against the real server, on a network that delays, reorders, repeats and
//! loses. A seed decides all that happens, and a failure prints it: `SAYSO_SEED=N` runs that one alone, with its log.

mod browser;
mod checks;
mod server;
mod volunteer;
mod world;

use std::ops::Range;

use server::Server;
use world::{Flaw, World};

/// A new corpus costs more than a run, and a change of words costs more as a corpus grows.
const RUNS_A_CORPUS: u64 = 25;

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().expect("a number"))
}

#[tokio::main(flavor = "current_thread")]
async fn run(seeds: Range<u64>, flaw: Option<Flaw>) -> Result<(), String> {
    let mut server = Server::new().await;
    for seed in seeds {
        if seed % RUNS_A_CORPUS == 0 {
            server = Server::new().await;
        }
        let outcome = World::new(&mut server, seed, flaw).await.run().await;
        outcome.map_err(|fault| format!("SAYSO_SEED={seed}: {fault}"))?;
    }
    Ok(())
}

#[test]
fn what_the_page_says_is_true_under_every_order_of_events() {
    if let Some(seed) = setting("SAYSO_SEED") {
        return run(seed..seed + 1, None).unwrap();
    }
    let runs = setting("SAYSO_RUNS").unwrap_or(2000);
    let threads = std::thread::available_parallelism().map_or(1, usize::from) as u64;
    let share = |thread| runs * thread / threads..runs * (thread + 1) / threads;
    let running: Vec<_> = (0..threads).map(share).map(|seeds| std::thread::spawn(|| run(seeds, None))).collect();
    let faults: Vec<_> = running.into_iter().filter_map(|thread| thread.join().unwrap().err()).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn without_revisions_it_finds_a_late_upload_that_undoes_a_redo_or_a_deletion() {
    let fault = run(0..2000, Some(Flaw::NoRevisions)).unwrap_err();
    assert!(fault.contains("the server holds") || fault.contains("the server lacks"), "{fault}");
    println!("{fault}");
}

#[test]
fn if_only_answered_uploads_counted_it_finds_a_voice_that_is_said_not_to_be_sent() {
    let fault = run(0..2000, Some(Flaw::CountsOnlyAnswers)).unwrap_err();
    assert!(fault.contains("the page says [NoneSent"), "{fault}");
    println!("{fault}");
}
