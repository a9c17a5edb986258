//! What crosses to and from JavaScript, in both languages side by side.

use std::fmt::Display;

use js_sys::Float32Array;
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export type Keyword = { word: string; pronunciation?: string };
export type Example = { samples: Float32Array; sampleRate: number };
export type Detection = { word: string; timeMs: number; score: number };
export type Warning = {
  kind: "alike" | "too_short" | "odd_example" | "built_in";
  word: string;
  other?: string;
  example?: number;
  message: string;
};
export type Vocabulary = {
  words: string[];
  taught: string[];
  replaced: string[];
  typed: { word: string; pronunciation: string; respelling: string }[];
  warnings: Warning[];
};
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Keyword")]
    pub type Keyword;

    #[wasm_bindgen(method, getter)]
    pub fn word(this: &Keyword) -> String;

    #[wasm_bindgen(method, getter)]
    pub fn pronunciation(this: &Keyword) -> Option<String>;

    #[wasm_bindgen(typescript_type = "Example")]
    pub type Example;

    #[wasm_bindgen(method, getter)]
    pub fn samples(this: &Example) -> Float32Array;

    #[wasm_bindgen(method, getter = sampleRate)]
    pub fn sample_rate(this: &Example) -> u32;
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Detection {
    pub word: String,
    pub time_ms: f64,
    pub score: f32,
}

impl Detection {
    pub fn of(word: &str, found: &sayso_kws::Detection) -> Self {
        Self { word: word.into(), time_ms: found.time.as_millis() as f64, score: found.score }
    }
}

#[derive(Default, Serialize)]
pub struct Vocabulary {
    /// Those that are reported.
    pub words: Vec<String>,
    pub taught: Vec<String>,
    /// The taught words whose examples this change replaced.
    pub replaced: Vec<String>,
    pub typed: Vec<Typed>,
    /// About the typed words.
    pub warnings: Vec<Warning>,
}

/// With the likeliest of its pronunciations.
#[derive(Serialize)]
pub struct Typed {
    pub word: String,
    pub pronunciation: String,
    pub respelling: String,
}

#[derive(Serialize)]
pub struct Warning(#[serde(with = "serde_wasm_bindgen::preserve")] JsValue);

impl Warning {
    /// Its fields, and its sentence as `message`.
    pub fn of(warning: impl Serialize + Display) -> Self {
        let fields = to_js(&warning);
        _ = js_sys::Reflect::set(&fields, &"message".into(), &warning.to_string().into());
        Self(fields)
    }
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).expect("these types all have a JavaScript form")
}
