//! Every text that volunteers, visitors and reviewers see, from `assets/texts/` or the campaign's own file.

use std::cell::RefCell;
use std::fmt::Display;

use js_sys::{Array, Intl, Object, Reflect};
use wasm_bindgen::JsValue;

struct Texts {
    /// The first that has a text gives it. English comes last.
    files: Vec<JsValue>,
    plurals: Intl::PluralRules,
}

thread_local! {
    static TEXTS: RefCell<Texts> = RefCell::new(Texts {
        files: vec![js_sys::JSON::parse(include_str!("../../assets/texts/en.json")).expect("it is JSON")],
        plurals: plural_rules("en"),
    });
}

fn plural_rules(language: &str) -> Intl::PluralRules {
    // The language alone: the rest of an organiser's tag may be one that the browser throws on.
    Intl::PluralRules::new(&Array::of1(&language.split('-').next().unwrap_or("en").into()), &Object::new())
}

/// Puts `file` before those that are there.
pub fn add(file: JsValue, language: &str) {
    TEXTS.with_borrow_mut(|texts| {
        texts.files.insert(0, file);
        texts.plurals = plural_rules(language);
    });
}

pub fn text_in(file: &JsValue, key: &str) -> Option<String> {
    Reflect::get(file, &key.into()).ok()?.as_string()
}

pub fn t(key: &str) -> String {
    TEXTS.with_borrow(|texts| texts.files.iter().find_map(|file| text_in(file, key))).unwrap_or_else(|| key.to_owned())
}

/// Fills each `{name}` in.
pub fn t_with(key: &str, values: &[(&str, &dyn Display)]) -> String {
    filled(&t(key), values)
}

/// Fills `{n}` in, with the text at `key.one`, `key.few` and so on where the language has that form.
pub fn t_count(key: &str, n: usize) -> String {
    let text = TEXTS.with_borrow(|Texts { files, plurals }| {
        let form = format!("{key}.{}", String::from(plurals.select(n as f64)));
        files.iter().find_map(|file| text_in(file, &form).or_else(|| text_in(file, key)))
    });
    filled(text.as_deref().unwrap_or(key), &[("n", &n)])
}

/// In one pass, so that braces in a value stay as they are.
fn filled(text: &str, values: &[(&str, &dyn Display)]) -> String {
    let fill = |part: &str| {
        let (name, rest) = part.split_once('}')?;
        values.iter().find(|(given, _)| *given == name).map(|(_, value)| format!("{value}{rest}"))
    };
    let mut parts = text.split('{');
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| text + &fill(part).unwrap_or_else(|| format!("{{{part}")))
}
