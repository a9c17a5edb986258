//! The page's side of the recognizer's worker, `kws-wasm/js/worker.js`.

use std::rc::Rc;

use js_sys::Float32Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;
use wasm_bindgen::JsValue;
use web_sys::{MessageChannel, MessagePort};

use crate::browser::{Inbox, Microphone, Worker};
use crate::texts::t_with;

#[derive(Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Request {
    Load {},
    Listen {
        #[serde(with = "preserve")]
        audio: MessagePort,
        #[serde(with = "preserve")]
        events: MessagePort,
        sample_rate: u32,
    },
    Tune {
        threshold: f32,
        muted: bool,
    },
    Spot {
        #[serde(with = "preserve")]
        samples: Float32Array,
    },
}

#[derive(Deserialize)]
struct Loaded {
    words: Vec<String>,
    threshold: f32,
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

#[derive(Clone, Copy)]
pub struct Recognizer {
    worker: StoredValue<Rc<Worker>, LocalStorage>,
    default_threshold: StoredValue<f32>,
    pub words: RwSignal<Vec<String>>,
    pub problem: RwSignal<Option<String>>,
}

impl Recognizer {
    /// The worker ends with the page that made it.
    pub fn load() -> Self {
        let recognizer = Self {
            worker: StoredValue::new_local(Worker::spawn("recognizer/worker.js")),
            default_threshold: StoredValue::new(0.5),
            words: RwSignal::default(),
            problem: RwSignal::default(),
        };
        recognizer.tell(Request::Load {}, Vec::new(), move |Loaded { words, threshold }| {
            recognizer.default_threshold.try_set_value(threshold);
            recognizer.words.try_set(words);
        });
        recognizer
    }

    pub fn is_ready(self) -> bool {
        !self.words.read().is_empty()
    }

    /// The audio goes from the worklet straight to the worker, so a busy page drops none.
    pub fn listen(self, microphone: &Microphone, mut on_heard: impl FnMut(Heard) + 'static) -> Inbox {
        let (inbox, events) = Inbox::open(move |heard| _ = serde_wasm_bindgen::from_value(heard).map(&mut on_heard));
        let channel = MessageChannel::new().expect("a channel can always be made");
        microphone.send_to(&channel.port1());
        let transfer = vec![channel.port2().into(), events.clone().into()];
        self.tell(
            Request::Listen { audio: channel.port2(), events, sample_rate: microphone.rate.hz() },
            transfer,
            |()| (),
        );
        inbox
    }

    /// Each step of `sensitivity` above 0 lowers the odds that a word needs by a third.
    pub fn tune(self, sensitivity: i8, muted: bool) {
        let default = self.default_threshold.get_value();
        let odds = default / (1.0 - default).max(0.001) / 1.5f32.powi(sensitivity.into());
        self.tell(Request::Tune { threshold: odds / (1.0 + odds), muted }, Vec::new(), |()| ());
    }

    pub async fn spot(self, samples: Float32Array) -> Result<Vec<Detection>, String> {
        let Some(worker) = self.worker.try_get_value() else { return Ok(Vec::new()) };
        worker.ask(&Request::Spot { samples: samples.clone() }, &[&samples.buffer()]).await
    }

    fn tell<T: DeserializeOwned>(self, request: Request, transfer: Vec<JsValue>, then: impl FnOnce(T) + 'static) {
        let worker = self.worker.get_value();
        spawn_local(async move {
            match worker.ask(&request, &transfer.iter().collect::<Vec<_>>()).await {
                Ok(answer) => then(answer),
                Err(cause) => _ = self.problem.try_set(Some(t_with("listen.failed", &[("cause", &cause)]))),
            }
        });
    }
}
