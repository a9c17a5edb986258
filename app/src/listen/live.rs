use std::time::Duration;

use leptos::prelude::*;

use super::hearing::{Heard, Hearing};
use super::{Recognizer, model};
use crate::texts::{t, t_with};
use crate::widgets::{Button, Icon, MicProblem, Problem};

const GLOW: Duration = Duration::from_millis(900);
/// The letters that one column of tiles holds.
const LETTERS_A_COLUMN: usize = 5;
const WIDEST_TILE: usize = 3;

#[component]
pub fn Live(hearing: Hearing, children: Children) -> impl IntoView {
    let Hearing { recognizer, mic, sample, canvas, .. } = hearing;
    let status = move || match hearing.step_ms.get() {
        _ if recognizer.failure.read().is_some() => String::new(),
        _ if !recognizer.is_ready() => {
            format!("{} {}%", t("listen.loading"), (recognizer.progress.get() * 100.0) as u8)
        }
        _ if sample.is_playing() => t("listen.sample.playing"),
        _ if !mic.is_on() => t("listen.idle"),
        Some(milliseconds) => t_with("listen.speed", &[("ms", &format_args!("{milliseconds:.2}"))]),
        None => t("listen.listening"),
    };
    let failure = move || Some(t_with("listen.failed", &[("cause", &recognizer.failure.get()?.reason())]));
    let toggle_sample = move || {
        if sample.is_playing() {
            sample.stop();
        } else {
            mic.stop();
            sample.start();
        }
    };
    view! {
        <section class="card live" aria-label=t("listen.live")>
            <div class="switch">
                <Switch hearing texts=["listen.start", "listen.stop"] />
                <Button
                    icon="play"
                    text=Signal::derive(move || t(
                        if sample.is_playing() { "listen.sample.stop" } else { "listen.sample" },
                    ))
                    disabled=Signal::derive(move || !recognizer.is_ready())
                    press=toggle_sample
                />
                <p class="small">{status}</p>
            </div>
            <MicProblem mic />
            <Problem text=sample.problem />
            <Problem text=Signal::derive(failure) />
            <Show when=move || recognizer.failure.read().is_some()>
                <Button icon="redo" text=t("try_again") press=move || recognizer.load() />
            </Show>
            <model::ModelName recognizer />
            <Tiles recognizer heard=hearing.heard />
            <canvas node_ref=canvas class="spectrogram" role="img" aria-label=t("listen.spectrogram")></canvas>
            {children()}
        </section>
    }
}

/// Turns the microphone on and off.
#[component]
pub fn Switch(hearing: Hearing, texts: [&'static str; 2]) -> impl IntoView {
    let is_running = Memo::new(move |_| hearing.uses_the_microphone());
    view! {
        <button
            type="button"
            class="button primary"
            disabled=move || !hearing.recognizer.is_ready()
            on:click=move |_| if is_running.get() { hearing.mic.stop() } else { hearing.mic.start() }
        >
            {move || view! { <Icon name=if is_running.get() { "pause" } else { "mic" } /> }}
            {move || t(texts[usize::from(is_running.get())])}
        </button>
    }
}

#[component]
fn Tiles(recognizer: Recognizer, heard: Heard) -> impl IntoView {
    let lit = RwSignal::new(None);
    Effect::new(move || {
        let newest = heard.read().first().map(|(_, detection)| detection.word.clone());
        lit.set(newest);
        if let Ok(fading) = set_timeout_with_handle(move || lit.set(None), GLOW) {
            on_cleanup(move || fading.clear());
        }
    });
    let tile = move |word: String| {
        let (own, columns) = (Some(word.clone()), word.chars().count().div_ceil(LETTERS_A_COLUMN).min(WIDEST_TILE));
        view! {
            <li dir="auto" style:grid-column=format!("span {columns}") class:lit=move || lit.read() == own>
                {word}
            </li>
        }
    };
    view! {
        <ul class="tiles" aria-label=t("listen.words")>
            {move || recognizer.vocabulary.get().words.into_iter().map(tile).collect_view()}
        </ul>
    }
}
