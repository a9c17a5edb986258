use leptos::ev::DragEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use sayso_audio::SampleRate;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use super::Recognizer;
use super::engine::Detection;
use super::failure::Failure;
use super::history::{DetectionRow, clock};
use crate::browser::blob;
use crate::codec;
use crate::texts::{t, t_count, t_with};
use crate::widgets::{Icon, Problem, Waveform};

const LARGEST_MB: u32 = 250;
/// From the middle of a word to the moment that it is recognised, roughly.
const DELAY_MS: f64 = 400.0;
/// Past this many, the marks' words would cover each other.
const MOST_NAMED: usize = 12;

#[derive(Clone)]
struct Analysis {
    name: String,
    outline: Vec<u8>,
    length_ms: f64,
    damaged_at_ms: Option<f64>,
    detections: Vec<Detection>,
}

pub async fn bytes_of(file: &File, largest_mb: u32) -> Result<js_sys::Uint8Array, Failure> {
    if file.size() > f64::from(largest_mb) * 1e6 {
        return Err(Failure::plain(t_count("file.too_large", largest_mb as usize)));
    }
    let bytes = JsFuture::from(file.array_buffer()).await.map_err(|_| Failure::plain(t("file.unreadable")))?;
    Ok(js_sys::Uint8Array::new(&bytes))
}

async fn analyse(file: &File, recognizer: Recognizer) -> Result<Analysis, Failure> {
    let codec::Recording { samples, outline, damaged_at_ms } = codec::read(bytes_of(file, LARGEST_MB).await?).await?;
    let length_ms = SampleRate::SPEECH.duration_of(samples.length().into()).as_secs_f64() * 1000.0;
    let detections = recognizer.spot(&samples).await?;
    Ok(Analysis { name: file.name(), outline, length_ms, damaged_at_ms, detections })
}

#[component]
pub fn FileDrop(recognizer: Recognizer) -> impl IntoView {
    let outcome = RwSignal::new(None::<Result<Analysis, String>>);
    let is_busy = RwSignal::new(false);
    let is_over = RwSignal::new(false);
    let open = move |files: Vec<File>| {
        let Some(file) = files.into_iter().next().filter(|_| !is_busy.get_untracked()) else { return };
        outcome.set(None);
        is_busy.set(true);
        spawn_local(async move {
            outcome.try_set(Some(analyse(&file, recognizer).await.map_err(|failure| failure.of(&file.name()))));
            is_busy.try_set(false);
        });
    };
    let hover = move |event: &DragEvent, over| {
        event.prevent_default();
        is_over.set(over);
    };
    let choose = move |event| open(blob::chosen(&event_target(&event)));
    view! {
        <section
            class="card file"
            on:dragover=move |event| hover(&event, true)
            on:dragleave=move |event| hover(&event, false)
            on:drop=move |event| {
                hover(&event, false);
                open(blob::files_in(event.data_transfer().and_then(|transfer| transfer.files())));
            }
        >
            <h2>{t("file.title")}</h2>
            <label class="drop" class:over=is_over>
                <Icon name="file" />
                {move || t(if is_busy.get() { "file.busy" } else { "file.choose" })}
                <input class="unseen" type="file" accept=blob::AUDIO_FILES on:change=choose />
            </label>
            <Problem text=Signal::derive(move || outcome.get()?.err()) />
            {move || outcome.get()?.ok().map(|analysis| view! { <Findings analysis /> })}
        </section>
    }
}

#[component]
pub fn FileButton(
    icon: &'static str,
    text: &'static str,
    accept: &'static str,
    #[prop(optional)] multiple: bool,
    #[prop(into)] disabled: Signal<bool>,
    #[prop(into)] choose: Callback<(Vec<File>,)>,
) -> impl IntoView {
    let change = move |event| choose.run((blob::chosen(&event_target(&event)),));
    view! {
        <label class="button">
            <Icon name=icon />
            {t(text)}
            <input class="unseen" type="file" accept=accept multiple=multiple disabled=disabled on:change=change />
        </label>
    }
}

#[component]
fn Findings(analysis: Analysis) -> impl IntoView {
    let Analysis { name, outline, length_ms, damaged_at_ms, detections } = analysis;
    let mark = |detection: &Detection| {
        let percent = ((detection.time_ms - DELAY_MS) / length_ms).clamp(0.0, 1.0) * 100.0;
        view! {
            <span class="mark" style:left=format!("{percent:.2}%")>
                {(detections.len() <= MOST_NAMED).then(|| view! { <span>{detection.word.clone()}</span> })}
            </span>
        }
    };
    let marks = detections.iter().map(mark).collect_view();
    view! {
        <p role="status">
            <strong>
                <bdi>{name}</bdi>
            </strong>
            ": "
            {t_count("file.found", detections.len())}
        </p>
        {damaged_at_ms
            .map(|at| view! { <p class="notice warning">{t_with("file.damaged", &[("time", &clock(at))])}</p> })}
        <div class="timeline" dir="ltr" aria-hidden="true">
            <Waveform bars=outline />
            {marks}
        </div>
        <ol class="detections scroll" tabindex="0" aria-label=t("file.list")>
            {detections.into_iter().map(|detection| view! { <DetectionRow detection /> }).collect_view()}
        </ol>
    }
}
