use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;

use super::Button;
use crate::texts::t;

#[component]
pub fn CopyButton(label: &'static str, text: String) -> impl IntoView {
    let shown = RwSignal::new(label);
    let copy = move || {
        let (clipboard, text) = (window().navigator().clipboard(), text.clone());
        spawn_local(async move {
            // Pages that are not HTTPS have no clipboard.
            let copied = !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(&text)).await.is_ok();
            shown.try_set(if copied { "copy.done" } else { "copy.failed" });
        });
    };
    view! { <Button icon="copy" text=Signal::derive(move || t(shown.get())) press=copy /> }
}
