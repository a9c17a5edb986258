//! The page's side of the recognizer's worker, `kws-wasm/js/worker.js`.

use std::rc::Rc;

use js_sys::{Float32Array, Uint8Array};
use leptos::prelude::*;
use leptos::task::spawn_local;
use sayso_audio::SampleRate;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;
use wasm_bindgen::JsValue;
use web_sys::{MessageChannel, MessagePort};

use crate::browser::{Inbox, Microphone, Worker, offline};
use crate::shelf;
use crate::texts::{t, t_with};

#[derive(Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Request {
    /// `undefined` is the site's own model.
    Load {
        #[serde(with = "preserve")]
        model: JsValue,
    },
    Listen {
        #[serde(with = "preserve")]
        audio: MessagePort,
        #[serde(with = "preserve")]
        events: MessagePort,
        sample_rate: u32,
    },
    Tune {
        sensitivity: i8,
        muted: bool,
    },
    Spot {
        #[serde(with = "preserve")]
        samples: Float32Array,
    },
    Read {
        #[serde(with = "preserve")]
        file: JsValue,
        carry_over: bool,
    },
    Example {
        #[serde(with = "preserve")]
        samples: Float32Array,
        sample_rate: u32,
        is_first: bool,
    },
    Teach {
        word: String,
    },
    Forget {
        word: String,
    },
}

#[derive(Clone, Default, Deserialize)]
pub struct Knowledge {
    /// The model's, and those that were taught.
    pub words: Vec<String>,
    pub taught: Vec<String>,
    pub doubts: Vec<Doubt>,
    /// The taught words as a file.
    #[serde(with = "preserve")]
    file: JsValue,
}

#[derive(Clone, Deserialize)]
pub struct Doubt {
    pub kind: String,
    pub word: String,
    pub other: Option<String>,
    pub example: Option<u32>,
}

#[derive(Clone, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Detection {
    pub word: String,
    pub time_ms: f64,
    pub score: f32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Heard {
    #[serde(with = "preserve")]
    pub frames: Float32Array,
    pub detections: Vec<Detection>,
    /// Now and then: the time that 40 ms of audio takes, from samples to words.
    pub step_ms: Option<f64>,
}

/// Its errors are ready to show.
#[derive(Clone, Copy)]
pub struct Recognizer {
    worker: StoredValue<Rc<Worker>, LocalStorage>,
    pub knowledge: RwSignal<Knowledge, LocalStorage>,
    pub problem: RwSignal<Option<String>>,
}

impl Recognizer {
    /// The worker ends with the page that made it.
    pub fn load() -> Self {
        let recognizer = Self {
            worker: StoredValue::new_local(Worker::spawn("recognizer/worker.js")),
            knowledge: RwSignal::new_local(Knowledge::default()),
            problem: RwSignal::default(),
        };
        recognizer.attempt(async move {
            recognizer.learn(Request::Load { model: JsValue::UNDEFINED }).await?;
            offline::keep("recognizer");
            // Listening needs no storage, so a browser that has none is told only when it teaches.
            match shelf::words().await {
                Ok(Some(file)) => recognizer.learn(Request::Read { file, carry_over: true }).await,
                _ => Ok(()),
            }
        });
        recognizer
    }

    pub fn is_ready(self) -> bool {
        !self.knowledge.read().words.is_empty()
    }

    /// The audio goes from the worklet straight to the worker, so a busy page drops none.
    pub fn listen(self, microphone: &Microphone, mut on_heard: impl FnMut(Heard) + 'static) -> Inbox {
        let (inbox, events) = Inbox::open(move |heard| _ = serde_wasm_bindgen::from_value(heard).map(&mut on_heard));
        let channel = MessageChannel::new().expect("a channel can always be made");
        microphone.send_to(&channel.port1());
        let request =
            Request::Listen { audio: channel.port2(), events: events.clone(), sample_rate: microphone.rate.hz() };
        self.attempt(async move { self.ask(request, &[&channel.port2(), &events]).await });
        inbox
    }

    pub fn tune(self, sensitivity: i8, muted: bool) {
        self.attempt(self.ask(Request::Tune { sensitivity, muted }, &[]));
    }

    pub async fn spot(self, samples: Float32Array) -> Result<Vec<Detection>, String> {
        self.ask(Request::Spot { samples: samples.clone() }, &[&samples.buffer()]).await
    }

    pub async fn use_model(self, onnx: Uint8Array) -> Result<(), String> {
        self.learn(Request::Load { model: onnx.into() }).await
    }

    /// Gives the name of its fault, if it has one.
    pub async fn add_example(
        self,
        samples: Float32Array,
        rate: SampleRate,
        is_first: bool,
    ) -> Result<Option<String>, String> {
        self.ask(Request::Example { samples, sample_rate: rate.hz(), is_first }, &[]).await
    }

    pub async fn teach(self, word: String) -> Result<(), String> {
        self.remember(Request::Teach { word }).await
    }

    pub async fn forget(self, word: String) -> Result<(), String> {
        self.remember(Request::Forget { word }).await
    }

    pub async fn read(self, file: Uint8Array) -> Result<(), String> {
        self.remember(Request::Read { file: file.into(), carry_over: false }).await
    }

    pub fn file(self) -> JsValue {
        self.knowledge.read_untracked().file.clone()
    }

    /// It starts from what is stored, where another tab may have changed the words. The change shows once it is stored.
    async fn remember(self, change: Request) -> Result<(), String> {
        // Held, so that leaving the page does not end it half way.
        let worker = self.worker()?;
        let stored = shelf::words().await.map_err(|error| error.0)?;
        if let Some(file) = stored {
            worker.ask::<Knowledge>(&Request::Read { file, carry_over: true }, &[]).await?;
        }
        let knowledge: Knowledge = worker.ask(&change, &[]).await?;
        let saved = shelf::save_words(knowledge.file.clone()).await;
        self.knowledge.try_set(knowledge);
        saved.map_err(|error| error.0)
    }

    async fn learn(self, request: Request) -> Result<(), String> {
        self.ask(request, &[]).await.map(|knowledge| _ = self.knowledge.try_set(knowledge))
    }

    async fn ask<T: DeserializeOwned>(self, request: Request, transfer: &[&JsValue]) -> Result<T, String> {
        self.worker()?.ask(&request, transfer).await
    }

    fn worker(self) -> Result<Rc<Worker>, String> {
        self.worker.try_get_value().ok_or_else(|| t("worker.failed"))
    }

    fn attempt(self, step: impl Future<Output = Result<(), String>> + 'static) {
        spawn_local(async move {
            if let Err(cause) = step.await {
                self.problem.try_set(Some(t_with("listen.failed", &[("cause", &cause)])));
            }
        });
    }
}
