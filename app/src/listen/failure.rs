use leptos::prelude::document;
use wasm_bindgen::JsValue;

use crate::codec::Unreadable;
use crate::texts::{t, t_with};

/// Why the recognizer or the codec refused. The message is in English; the code can be translated.
#[derive(Clone)]
pub struct Failure {
    code: String,
    message: String,
}

impl Failure {
    /// One whose text is ready to show.
    pub fn plain(message: String) -> Self {
        Self { code: String::new(), message }
    }

    pub fn is(&self, code: &str) -> bool {
        self.code == code
    }

    /// A clause, for a text's `{cause}`.
    pub fn reason(&self) -> String {
        let language = document().document_element().and_then(|page| page.get_attribute("lang"));
        t(match self.code.as_str() {
            "unfetched" => "reason.unfetched",
            "needs_labels" => "reason.needs_labels",
            "classes_only" => "reason.classes_only",
            "no_word" => "teach.file_no_word",
            "too_long" => "teach.file_too_long",
            // The message says more than a text for its whole kind can.
            _ if language.is_some_and(|language| language == "en") => return self.message.clone(),
            "bad_model" => "reason.bad_model",
            "bad_word" => "reason.bad_word",
            "bad_pronunciation" => "reason.bad_pronunciation",
            "bad_taught" => "reason.bad_taught",
            "other_model" => "reason.other_model",
            "too_many_words" => "reason.too_many_words",
            "unreadable_format" => "reason.unreadable_format",
            "damaged_audio" => "reason.damaged_audio",
            "long_audio" => "reason.long_audio",
            _ => return self.message.clone(),
        })
    }

    /// A sentence that names what was refused.
    pub fn of(&self, name: &str) -> String {
        t_with("file.failed", &[("cause", &self.reason().trim_end_matches('.')), ("name", &name)])
    }
}

impl From<JsValue> for Failure {
    fn from(error: JsValue) -> Self {
        let field = |name: &str| js_sys::Reflect::get(&error, &name.into()).ok()?.as_string();
        Self { code: field("code").unwrap_or_default(), message: field("message").unwrap_or_default() }
    }
}

impl From<Unreadable> for Failure {
    fn from(Unreadable { code, message }: Unreadable) -> Self {
        Self { code, message }
    }
}
