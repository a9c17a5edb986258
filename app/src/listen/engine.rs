//! The page's side of the npm package's `recognizer.js`, which runs the recognizer in a worker.

use std::rc::Rc;

use js_sys::{Float32Array, Promise, Uint8Array};
use sayso_audio::SampleRate;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::MessagePort;

use super::failure::Failure;
use super::keyword::Keyword;
use crate::browser::Microphone;
use crate::browser::json::to_js;

#[wasm_bindgen(raw_module = "./recognizer/recognizer.js")]
extern "C" {
    type Recognizer;

    #[wasm_bindgen(static_method_of = Recognizer)]
    fn open(options: JsValue) -> Promise;

    #[wasm_bindgen(method, getter)]
    fn session(this: &Recognizer) -> Session;

    #[wasm_bindgen(method, variadic)]
    fn call(this: &Recognizer, method: &str, args: &JsValue) -> Promise;

    #[wasm_bindgen(method)]
    fn listen(this: &Recognizer, sample_rate: u32, handlers: JsValue) -> MessagePort;

    #[wasm_bindgen(method)]
    fn pause(this: &Recognizer);

    #[wasm_bindgen(method, js_name = setSensitivity)]
    fn set_sensitivity(this: &Recognizer, sensitivity: i8);

    #[wasm_bindgen(method)]
    fn deafen(this: &Recognizer, deaf: bool);

    #[wasm_bindgen(method)]
    fn close(this: &Recognizer);
}

#[wasm_bindgen]
extern "C" {
    type Session;

    #[wasm_bindgen(method, getter)]
    fn vocabulary(this: &Session) -> JsValue;

    #[wasm_bindgen(method, getter)]
    fn build(this: &Session) -> String;

    #[wasm_bindgen(method, variadic)]
    fn change(this: &Session, method: &str, args: &JsValue) -> Promise;
}

/// A model of the visitor's. What it lacks is `undefined`, and all of it for the site's own.
#[derive(Clone, Default)]
pub struct ModelFiles {
    pub onnx: JsValue,
    pub labels: JsValue,
    pub features: JsValue,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
pub struct Vocabulary {
    /// The model's, the taught and the typed.
    pub words: Vec<String>,
    pub taught: Vec<String>,
    /// The taught words whose examples the last change replaced.
    pub replaced: Vec<String>,
    pub typed: Vec<Typed>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct Typed {
    pub word: String,
    pub pronunciation: String,
    pub respelling: String,
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct Warning {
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
pub struct Report {
    #[serde(with = "preserve")]
    pub frames: Float32Array,
    /// Now and then: the time that 40 ms of audio takes, from samples to words.
    pub step_ms: Option<f64>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Example {
    #[serde(with = "preserve")]
    pub samples: Float32Array,
    pub sample_rate: SampleRate,
}

/// A change to the taught words.
pub enum Lesson {
    /// A file's words in place of all others, whatever their model.
    Only(JsValue),
    Add(JsValue),
    /// The campaign's words, which are heard too, and never saved with the visitor's.
    Campaign(JsValue),
    Teach(String, Vec<Example>),
    Forget(String),
}

#[derive(Deserialize)]
struct Progress {
    loaded: f64,
    total: f64,
}

type Handler = Closure<dyn FnMut(JsValue)>;

fn handler<T: DeserializeOwned>(mut handle: impl FnMut(T) + 'static) -> Handler {
    Closure::new(move |value| _ = serde_wasm_bindgen::from_value(value).map(&mut handle))
}

fn object(fields: &[(&str, &JsValue)]) -> JsValue {
    let object = js_sys::Object::new();
    fields.iter().for_each(|(name, value)| _ = js_sys::Reflect::set(&object, &(*name).into(), value));
    object.into()
}

async fn result<T: DeserializeOwned>(promise: Promise) -> Result<T, Failure> {
    Ok(serde_wasm_bindgen::from_value(JsFuture::from(promise).await?).map_err(JsValue::from)?)
}

/// Dropping it ends the worker.
pub struct Engine(Recognizer);

impl Engine {
    /// `on_progress` gets the share that has been fetched.
    pub async fn open(model: &ModelFiles, on_progress: impl Fn(f64) + 'static) -> Result<Rc<Self>, Failure> {
        // Left to the garbage collector: when one download fails, the others still report.
        let on_progress = handler(move |Progress { loaded, total }| on_progress(loaded / total)).into_js_value();
        let ModelFiles { onnx, labels, features } = model;
        let options = [("model", onnx), ("labels", labels), ("features", features), ("onProgress", &on_progress)];
        Ok(Rc::new(Self(JsFuture::from(Recognizer::open(object(&options))).await?.unchecked_into())))
    }

    pub fn vocabulary(&self) -> Vocabulary {
        serde_wasm_bindgen::from_value(self.0.session().vocabulary()).unwrap_or_default()
    }

    pub fn runs_on_tract(&self) -> bool {
        self.0.session().build() == "tract"
    }

    /// Beside the model's and the taught ones.
    pub async fn type_words(&self, keywords: &[Keyword]) -> Result<Vocabulary, Failure> {
        result(self.0.session().change("setWords", &to_js(&(keywords, true)))).await
    }

    pub async fn learn(&self, lesson: Lesson) -> Result<Vocabulary, Failure> {
        let (method, args) = match lesson {
            Lesson::Only(file) => ("setTaught", js_sys::Array::of1(&file).into()),
            Lesson::Add(file) => ("addTaught", js_sys::Array::of1(&file).into()),
            Lesson::Campaign(file) => ("setSiteWords", js_sys::Array::of1(&file).into()),
            Lesson::Teach(word, examples) => ("teach", to_js(&(word, examples))),
            Lesson::Forget(word) => ("forget", to_js(&[word])),
        };
        result(self.0.session().change(method, &args)).await
    }

    pub async fn check(&self, example: &Example) -> Result<(), Failure> {
        result(self.0.call("checkExample", &to_js(&[example]))).await
    }

    pub async fn doubts(&self) -> Result<Vec<Warning>, Failure> {
        result(self.0.call("doubts", &js_sys::Array::new())).await
    }

    pub async fn taught_file(&self) -> Result<Uint8Array, Failure> {
        Ok(JsFuture::from(self.0.call("taughtFile", &js_sys::Array::new())).await?.unchecked_into())
    }

    pub async fn spot(&self, samples: &Float32Array, rate: SampleRate) -> Result<Vec<Detection>, Failure> {
        let found: Vec<_> = result(self.0.call("push", &js_sys::Array::of2(samples, &rate.hz().into()))).await?;
        Ok([found, result(self.0.call("finish", &js_sys::Array::new())).await?].concat())
    }

    pub fn set_sensitivity(&self, sensitivity: i8) {
        self.0.set_sensitivity(sensitivity);
    }

    pub fn deafen(&self, deaf: bool) {
        self.0.deafen(deaf);
    }

    /// The audio goes from the worklet straight to the worker, so a busy page drops none.
    pub fn listen(
        self: Rc<Self>,
        microphone: &Microphone,
        on_word: impl FnMut(Detection) + 'static,
        on_report: impl FnMut(Report) + 'static,
        on_failure: impl Fn(Failure) + 'static,
    ) -> Stream {
        let on_error = Handler::new(move |error: JsValue| on_failure(error.into()));
        let handlers = [handler(on_word), handler(on_report), on_error];
        let [word, report, error] = handlers.each_ref().map(Closure::as_ref);
        let named = object(&[("onWord", word), ("onReport", report), ("onError", error)]);
        microphone.send_to(&self.0.listen(microphone.rate.hz(), named));
        Stream { engine: self, _handlers: handlers }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.0.close();
    }
}

/// Dropping it ends the listening.
pub struct Stream {
    engine: Rc<Engine>,
    _handlers: [Handler; 3],
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.engine.0.pause();
    }
}
