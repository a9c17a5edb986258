//! The browser's own services, each behind a small type that lets go of it when dropped.

pub mod blob;
pub mod dropped;
pub mod json;
mod locks;
mod microphone;
pub mod offline;
mod support;
mod worker;

pub use locks::{TabLock, WakeLock};
pub use microphone::{Device, Flow, Microphone, MicrophoneError};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
pub use support::Support;
pub use worker::{Inbox, Worker};

/// Goes on even if whoever awaits it is dropped. IndexedDB calls back whether anyone still listens or not.
pub async fn to_the_end<T: 'static>(work: impl Future<Output = T> + 'static) -> T {
    let (finish, finished) = futures::channel::oneshot::channel();
    wasm_bindgen_futures::spawn_local(async { _ = finish.send(work.await) });
    finished.await.expect("nothing cancels the task")
}

/// Seeded afresh by the browser.
pub fn random() -> Xoshiro256PlusPlus {
    let mut seed = [0; 32];
    let crypto = leptos::prelude::window().crypto().expect("every browser with WebAssembly has it");
    crypto.get_random_values_with_u8_array(&mut seed).expect("32 bytes are within its quota");
    Xoshiro256PlusPlus::from_seed(seed)
}
