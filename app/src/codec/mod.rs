//! The page's side of the codec worker, which keeps Opus and the file readers off the main thread
//! and out of the first download.

mod work;

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Float32Array, Uint8Array};
use sayso_audio::take::{Fault, Rules};
use sayso_audio::{SampleRate, Sound};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;
use wasm_bindgen::JsValue;
pub use work::answer;

use crate::browser::Worker;
use crate::texts::t;

#[derive(Serialize, Deserialize)]
enum Request {
    Load,
    Check {
        #[serde(with = "preserve")]
        samples: Float32Array,
        rate: SampleRate,
        rules: Rules,
    },
    Encode {
        #[serde(with = "preserve")]
        samples: Float32Array,
        rate: SampleRate,
    },
    Read(#[serde(with = "preserve")] Uint8Array),
    Zip(Vec<Entry>),
}

#[derive(Serialize, Deserialize)]
pub struct CheckedTake {
    #[serde(with = "preserve")]
    pub ogg: JsValue,
    #[serde(with = "serde_bytes")]
    pub outline: Vec<u8>,
    pub fault: Option<Fault>,
}

/// A file's audio at the recognizer's rate.
#[derive(Serialize, Deserialize)]
pub struct Recording {
    #[serde(with = "preserve")]
    pub samples: Float32Array,
    #[serde(with = "serde_bytes")]
    pub outline: Vec<u8>,
    /// Where audio is first lost. Silence stands in for it.
    pub damaged_at_ms: Option<f64>,
}

/// Why a file gave no recording. The message is in English; the code can be translated.
#[derive(Serialize, Deserialize)]
pub struct Unreadable {
    pub code: String,
    pub message: String,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    #[serde(with = "preserve")]
    pub bytes: Uint8Array,
}

#[derive(Serialize, Deserialize)]
pub struct File(#[serde(with = "preserve")] pub JsValue);

thread_local! {
    static WORKER: RefCell<Option<Rc<Worker>>> = const { RefCell::new(None) };
}

async fn ask<T: DeserializeOwned>(request: Request) -> Result<T, String> {
    let worker =
        WORKER.with_borrow_mut(|worker| worker.get_or_insert_with(|| Worker::spawn("codec-worker.js")).clone());
    // It may have failed to load or have crashed, so the next request gets a new one.
    worker.ask(&request, &[]).await.inspect_err(|_| WORKER.set(None))
}

/// Fetches the worker ahead of the first take.
pub async fn load() -> Result<(), String> {
    crate::browser::offline::keep("codec");
    ask(Request::Load).await
}

pub async fn check(recording: &Sound, rules: Rules) -> Result<CheckedTake, String> {
    ask(Request::Check { samples: recording.samples.as_slice().into(), rate: recording.rate, rules }).await
}

/// As Ogg Opus.
pub async fn encode(sound: &Sound) -> Result<JsValue, String> {
    Ok(ask::<File>(Request::Encode { samples: sound.samples.as_slice().into(), rate: sound.rate }).await?.0)
}

pub async fn read(file: Uint8Array) -> Result<Recording, Unreadable> {
    // A decoder that traps takes the worker with it, so its failure comes as text.
    let crash = |message: String| {
        let code = if message == t("worker.failed") { "unfetched" } else { "damaged_audio" };
        Unreadable { code: code.into(), message }
    };
    ask(Request::Read(file)).await.map_err(crash)?
}

pub async fn zip(entries: Vec<Entry>) -> Result<File, String> {
    ask(Request::Zip(entries)).await
}
