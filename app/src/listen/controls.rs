use std::time::Duration;

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;

use super::Recognizer;
use crate::texts::t;
use crate::widgets::{Icon, Mic, MicChoice};

/// People let go as they finish the word, and its end is still on its way from the microphone.
const LINGER: Duration = Duration::from_millis(300);

#[component]
pub fn Controls(recognizer: Recognizer, mic: Mic) -> impl IntoView {
    let sensitivity = recognizer.sensitivity;
    let hold_to_talk = RwSignal::new(false);
    let is_held = RwSignal::new(false);
    let is_open = RwSignal::new(false);
    Effect::new(move || {
        if is_held.get() {
            is_open.set(true);
        } else if let Ok(closing) = set_timeout_with_handle(move || is_open.set(false), LINGER) {
            on_cleanup(move || closing.clear());
        }
    });
    Effect::new(move || {
        let is_deaf = mic.is_on() && hold_to_talk.get() && !is_open.get();
        recognizer.engine.get().inspect(|engine| engine.deafen(is_deaf));
    });
    let key = move |event: KeyboardEvent, is_down| {
        if matches!(event.key().as_str(), " " | "Enter") {
            is_held.set(is_down);
        }
    };
    view! {
        <section class="card settings">
            <h2>{t("listen.settings")}</h2>
            <Show when=move || hold_to_talk.get()>
                <button
                    type="button"
                    class="button hold"
                    disabled=move || !mic.is_on()
                    aria-pressed=move || is_held.get().to_string()
                    on:pointerdown=move |_| is_held.set(true)
                    on:pointerup=move |_| is_held.set(false)
                    on:pointerleave=move |_| is_held.set(false)
                    on:blur=move |_| is_held.set(false)
                    on:keydown=move |event| key(event, true)
                    on:keyup=move |event| key(event, false)
                    on:contextmenu=|event| event.prevent_default()
                >
                    <Icon name="mic" />
                    {t("listen.hold")}
                </button>
            </Show>
            <div class="controls">
                <label class="field">
                    <span>{t("listen.sensitivity")}</span>
                    <input
                        type="range"
                        min="-4"
                        max="4"
                        prop:value=move || sensitivity.get().to_string()
                        on:input=move |event| sensitivity.set(event_target_value(&event).parse().unwrap_or(0))
                    />
                    <span class="ends small" aria-hidden="true">
                        <span>{t("listen.careful")}</span>
                        <span>{t("listen.eager")}</span>
                    </span>
                </label>
                <MicChoice mic />
                <label class="tick">
                    <input type="checkbox" bind:checked=hold_to_talk />
                    {t("listen.hold_to_talk")}
                </label>
            </div>
        </section>
    }
}
