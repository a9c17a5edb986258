//! Recording or uploading the dataset's background noise.

use std::time::Duration;

use gloo::events::{EventListener, EventListenerOptions};
use leptos::prelude::*;
use leptos::task::spawn_local;
use sayso_audio::{SampleRate, Sound};
use sayso_campaign::wire::Code;
use sayso_campaign::wire::admin::Noise;
use wasm_bindgen::JsCast;
use web_sys::File;

use super::{Board, PlayButton, UNREACHABLE, explain};
use crate::admin::api;
use crate::browser::{Inbox, blob};
use crate::codec;
use crate::widgets::{Button, Icon, Mic, MicProblem};

/// As the paper's recordings are.
const LENGTH: Duration = Duration::from_secs(60);

#[component]
pub fn Noises(board: Board) -> impl IntoView {
    let noises = RwSignal::new(Vec::new());
    board.watch(noises, api::noises);
    let upload = move |event| spawn_local(upload(board, blob::chosen(&event_target(&event))));
    let row = move |Noise { name, duration_ms }| {
        let own = StoredValue::new(name.clone());
        let play = move || {
            let name = own.get_value();
            board.play(name.clone(), async move { api::noise_audio(&name).await });
        };
        let remove = move |_| {
            let name = own.get_value();
            let question = format!("Delete “{name}” for good?");
            board.ask_and_change(question, "Delete", async move { api::remove_noise(&name).await });
        };
        view! {
            <li>
                <PlayButton board id=name.clone() name=name.clone() press=play />
                <div class="about">
                    <strong dir="auto">{name.clone()}</strong>
                    <span class="small">{format!("{} s", (duration_ms + 500) / 1000)}</span>
                </div>
                <button type="button" class="link" aria-label=format!("Delete: {name}") on:click=remove>
                    "Delete"
                </button>
            </li>
        }
    };
    view! {
        <section class="card">
            <h2>"Background noise"</h2>
            <p class="small">
                "A kitchen, a street, a fan: up to five minutes each, with no one speaking. White and pink noise are added for you."
            </p>
            <div class="row">
                <Recorder board />
                <label class="button">
                    <Icon name="send" />
                    "Upload noise"
                    <input class="unseen" type="file" accept=blob::AUDIO_FILES multiple on:change=upload />
                </label>
            </div>
            <ul class="items">{move || noises.get().into_iter().map(row).collect_view()}</ul>
        </section>
    }
}

/// One that fails is named, and the rest go on.
async fn upload(board: Board, files: Vec<File>) {
    board.problem.set(None);
    let mut problems = Vec::new();
    for file in files {
        let name = file.name();
        // The server would hang up on it, which looks like a lost connection.
        let added = if file.size() > Noise::LARGEST_BYTES as f64 {
            Err(format!("It is over {} MiB.", Noise::LARGEST_BYTES >> 20))
        } else {
            api::add_noise(name.rsplit_once('.').map_or(&name, |(stem, _)| stem), &file).await.map_err(explain)
        };
        if let Err(cause) = added {
            problems.push(format!("“{name}” was not added. {}.", cause.trim_end_matches('.')));
            board.problem.try_set(Some(problems.join(" ")));
        }
        board.refresh.notify();
    }
}

/// A recording exists nowhere else, so it waits for the server, also once the dashboard has been left.
async fn keep(board: Board, recording: Sound) -> Result<(), String> {
    let _until_it_is_sent = ask_before_closing();
    let ogg = codec::encode(&recording).await?;
    loop {
        match api::add_noise("recording", &ogg).await {
            Ok(()) => return Ok(()),
            Err(failure) if failure.is_passing() => board.problem.try_set(Some(UNREACHABLE.into())),
            Err(failure) if failure.code() == Some(Code::BadAudio) => return Err(explain(failure)),
            Err(failure) => {
                _ = blob::save(&ogg, "audio/ogg", "recording.ogg");
                return Err(format!("It is among your downloads instead. {}", explain(failure)));
            }
        };
        gloo::timers::future::TimeoutFuture::new(3000).await;
    }
}

fn ask_before_closing() -> EventListener {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&window(), "beforeunload", options, |event| event.prevent_default())
}

#[component]
fn Recorder(board: Board) -> impl IntoView {
    let sound = RwSignal::new(Sound { rate: SampleRate::OPUS, samples: Vec::new() });
    let mic = Mic::new(move |microphone| {
        sound.set(Sound { rate: microphone.rate, samples: Vec::new() });
        let (inbox, port) = Inbox::open(move |block| {
            sound.write().samples.extend(block.unchecked_into::<js_sys::Float32Array>().to_vec())
        });
        microphone.send_to(&port);
        (inbox, ask_before_closing())
    });
    let seconds = Memo::new(move |_| sound.read().duration().as_secs());
    Effect::new(move || {
        if seconds.get() >= LENGTH.as_secs() {
            mic.stop();
        }
    });
    // However the recording ends, it is kept: by the button, a hidden tab, a lost microphone, or another page.
    let finish = move || {
        let recording = sound.get_untracked();
        if !recording.samples.is_empty() {
            sound.write_untracked().samples.clear();
            wasm_bindgen_futures::spawn_local(async move {
                let kept = keep(board, recording).await;
                board.problem.try_set(kept.err().map(|cause| format!("The recording was not added. {cause}")));
                board.refresh.notify();
            });
        }
    };
    Effect::new(move || _ = (!mic.is_on()).then(finish));
    on_cleanup(finish);
    let text = Signal::derive(move || {
        if mic.is_on() { format!("Stop and keep ({} s)", seconds.get()) } else { "Record noise".into() }
    });
    view! {
        <Button icon="mic" text press=move || if mic.is_on() { mic.stop() } else { mic.start() } />
        <MicProblem mic />
    }
}
