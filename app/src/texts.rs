//! Every text that the page shows, from `assets/texts/`.

use std::fmt::Display;

use js_sys::Reflect;
use wasm_bindgen::JsValue;

thread_local! {
    static TEXTS: JsValue = js_sys::JSON::parse(include_str!("../../assets/texts/en.json")).expect("it is JSON");
}

fn find(key: &str) -> Option<String> {
    TEXTS.with(|texts| Reflect::get(texts, &key.into())).ok()?.as_string()
}

pub fn t(key: &str) -> String {
    find(key).unwrap_or_else(|| key.to_owned())
}

/// Fills each `{name}` in.
pub fn t_with(key: &str, values: &[(&str, &dyn Display)]) -> String {
    values.iter().fold(t(key), |text, (name, value)| text.replace(&format!("{{{name}}}"), &value.to_string()))
}

/// Fills `{n}` in, with the text at `key.one` if there is one and it fits.
pub fn t_count(key: &str, n: usize) -> String {
    find(&format!("{key}.one")).filter(|_| n == 1).unwrap_or_else(|| t_with(key, &[("n", &n)]))
}
