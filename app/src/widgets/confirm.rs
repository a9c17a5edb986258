use futures::channel::oneshot;
use gloo::events::EventListener;
use leptos::prelude::{document, window};
use wasm_bindgen::prelude::*;
use web_sys::Element;

use crate::texts::t;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(extends = Element)]
    type Dialog;

    #[wasm_bindgen(method, js_name = showModal)]
    fn show_modal(this: &Dialog);

    #[wasm_bindgen(method, getter, js_name = returnValue)]
    fn return_value(this: &Dialog) -> String;
}

/// The question has the focus, and not a button, so that a doubled Enter does not answer it.
const FORM: &str = r#"<form method="dialog"><p id="question" tabindex="-1" autofocus></p><div class="row">
<button class="button" value="no"></button><button class="button primary" value="yes"></button></div></form>"#;

/// Asks before something that cannot be undone. `action` names it, on the button that says yes.
pub async fn confirm(question: &str, action: &str) -> bool {
    let Ok(dialog) = open([question, &t("cancel"), action]) else { return false };
    let (close, closed) = oneshot::channel();
    let (leave, left) = oneshot::channel();
    let _closing = EventListener::once(&dialog.0, "close", |_| _ = close.send(()));
    let _leaving = EventListener::once(&window(), "hashchange", |_| _ = leave.send(()));
    futures::future::select(closed, left).await;
    dialog.0.return_value() == "yes"
}

struct Open(Dialog);

impl Drop for Open {
    fn drop(&mut self) {
        self.0.remove();
    }
}

fn open(texts: [&str; 3]) -> Result<Open, JsValue> {
    let dialog: Dialog = document().create_element("dialog")?.unchecked_into();
    dialog.set_attribute("aria-labelledby", "question")?;
    dialog.set_inner_html(FORM);
    for (part, text) in ["p", "[value=no]", "[value=yes]"].into_iter().zip(texts) {
        dialog.query_selector(part)?.ok_or(JsValue::NULL)?.set_text_content(Some(text));
    }
    document().body().ok_or(JsValue::NULL)?.append_child(&dialog)?;
    dialog.show_modal();
    Ok(Open(dialog))
}
