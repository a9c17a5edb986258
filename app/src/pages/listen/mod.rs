//! The recognizer, live and on files. No audio leaves the device.

mod board;
mod controls;
mod file;
mod recognizer;
mod spectrogram;
mod teach;

use std::time::Duration;

use leptos::html::Canvas;
use leptos::prelude::*;
use rand::RngExt;
use recognizer::{Detection, Heard, Recognizer};
use spectrogram::Spectrogram;

use crate::browser::random;
use crate::game::Game;
use crate::texts::{t, t_with};
use crate::widgets::{Heading, Icon, Mic, MicProblem, Problem};

const HISTORY: usize = 50;
const LONGEST_IN_A_TILE: usize = 5;
const GLOW: Duration = Duration::from_millis(900);

#[component]
pub fn Listen(#[prop(optional)] teaches: bool) -> impl IntoView {
    let recognizer = Recognizer::load();
    let game = RwSignal::new(Game::new(random().random()));
    // Newest first, each with a number of its own.
    let history = RwSignal::new(Vec::<(u32, Detection)>::new());
    let step_ms = RwSignal::new(None);
    let canvas = NodeRef::<Canvas>::new();

    let mic = Mic::new(move |microphone| {
        let mut spectrogram = canvas.get_untracked().and_then(|canvas| Spectrogram::on(&canvas));
        recognizer.listen(microphone, move |Heard { frames, detections, step_ms: measured }| {
            spectrogram.as_mut().map(|spectrogram| spectrogram.draw(&frames.to_vec()));
            if measured.is_some() {
                step_ms.set(measured);
            }
            for detection in detections {
                game.write().hear(&detection.word);
                history.update(|history| {
                    history.insert(0, (history.first().map_or(0, |(number, _)| number + 1), detection));
                    history.truncate(HISTORY);
                });
            }
        })
    });
    let is_running = Memo::new(move |_| mic.is_on() || mic.is_opening());
    let status = move || match step_ms.get() {
        _ if recognizer.problem.read().is_some() => String::new(),
        _ if !recognizer.is_ready() => t("listen.loading"),
        _ if !mic.is_on() => t("listen.idle"),
        Some(milliseconds) => t_with("listen.speed", &[("ms", &format_args!("{milliseconds:.2}"))]),
        None => t("listen.listening"),
    };
    view! {
        <div class="intro">
            <Heading text=t(if teaches { "teach.title" } else { "listen.title" }) />
            <p class="lead">{t(if teaches { "teach.lead" } else { "listen.lead" })}</p>
        </div>
        <div class="listen" class:teaching=teaches>
            {teaches.then(|| view! { <teach::Teach recognizer listening=mic /> })}
            <section class="card live" aria-label=t("listen.live")>
                <div class="switch">
                    <button
                        type="button"
                        class="button primary"
                        disabled=move || !recognizer.is_ready()
                        on:click=move |_| if is_running.get() { mic.stop() } else { mic.start() }
                    >
                        {move || view! { <Icon name=if is_running.get() { "pause" } else { "mic" } /> }}
                        {move || t(if is_running.get() { "listen.stop" } else { "listen.start" })}
                    </button>
                    <p class="small">{status}</p>
                </div>
                <MicProblem mic />
                <Problem text=recognizer.problem />
                <Words recognizer history />
                <canvas node_ref=canvas class="spectrogram" role="img" aria-label=t("listen.spectrogram")></canvas>
                <controls::Controls recognizer mic />
            </section>
            {(!teaches).then(|| view! { <board::Board game mic /> })}
            <History history />
            <file::FileDrop recognizer />
            {(!teaches).then(|| view! { <file::ModelChoice recognizer /> })}
        </div>
    }
}

#[component]
fn Words(recognizer: Recognizer, history: RwSignal<Vec<(u32, Detection)>>) -> impl IntoView {
    let lit = RwSignal::new(None);
    Effect::new(move || {
        let newest = history.read().first().map(|(_, detection)| detection.word.clone());
        lit.set(newest);
        if let Ok(fading) = set_timeout_with_handle(move || lit.set(None), GLOW) {
            on_cleanup(move || fading.clear());
        }
    });
    let tile = move |word: String| {
        let (own, is_wide) = (Some(word.clone()), word.chars().count() > LONGEST_IN_A_TILE);
        view! {
            <li dir="auto" class:wide=is_wide class:lit=move || lit.read() == own>
                {word}
            </li>
        }
    };
    view! {
        <ul class="tiles" aria-label=t("listen.words")>
            {move || recognizer.knowledge.get().words.into_iter().map(tile).collect_view()}
        </ul>
    }
}

#[component]
fn History(history: RwSignal<Vec<(u32, Detection)>>) -> impl IntoView {
    view! {
        <section class="card history">
            <h2 id="history">{t("listen.history")}</h2>
            <Show when=move || history.read().is_empty()>
                <p class="small">{t("listen.nothing_yet")}</p>
            </Show>
            <div class="scroll" role="log" aria-labelledby="history" tabindex="0">
                <ol class="detections">
                    <For each=move || history.get() key=|(number, _)| *number let((_, detection))>
                        <DetectionRow detection />
                    </For>
                </ol>
            </div>
        </section>
    }
}

#[component]
fn DetectionRow(detection: Detection) -> impl IntoView {
    let (tenths, percent) =
        ((detection.time_ms / 100.0) as u32, format!("{}%", (detection.score * 100.0).round() as u8));
    view! {
        <li>
            <span class="small">{format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)}</span>
            <strong dir="auto">{detection.word}</strong>
            <div class="meter" aria-hidden="true">
                <div style:width=percent.clone()></div>
            </div>
            <span class="small">{percent}</span>
        </li>
    }
}
