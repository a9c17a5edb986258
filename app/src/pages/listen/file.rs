use leptos::ev::DragEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use sayso_audio::SampleRate;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, FileList, HtmlInputElement};

use super::{Detection, DetectionRow, Recognizer};
use crate::codec;
use crate::texts::{t, t_count, t_with};
use crate::widgets::{Icon, Problem, Waveform};

const LARGEST_MB: f64 = 250.0;
/// From the middle of a word to the moment that it is recognised, roughly.
const DELAY_MS: f64 = 400.0;
/// Past this many, the marks' words would cover each other.
const MOST_NAMED: usize = 12;

#[derive(Clone)]
struct Analysis {
    name: String,
    outline: Vec<u8>,
    length_ms: f64,
    detections: Vec<Detection>,
}

async fn analyse(file: &File, recognizer: Recognizer) -> Result<Analysis, String> {
    if file.size() > LARGEST_MB * 1e6 {
        return Err(t_count("file.too_large", LARGEST_MB as usize));
    }
    let bytes = JsFuture::from(file.array_buffer()).await.map_err(|_| t("file.unreadable"))?;
    let codec::Recording { samples, outline } = codec::read(js_sys::Uint8Array::new(&bytes)).await?;
    let length_ms = SampleRate::SPEECH.duration_of(samples.length().into()).as_secs_f64() * 1000.0;
    Ok(Analysis { name: file.name(), outline, length_ms, detections: recognizer.spot(samples).await? })
}

#[component]
pub fn FileDrop(recognizer: Recognizer) -> impl IntoView {
    let outcome = RwSignal::new(None::<Result<Analysis, String>>);
    let is_busy = RwSignal::new(false);
    let is_over = RwSignal::new(false);
    let open = move |files: Option<FileList>| {
        let Some(file) = files.and_then(|files| files.get(0)).filter(|_| !is_busy.get_untracked()) else { return };
        outcome.set(None);
        is_busy.set(true);
        spawn_local(async move {
            let failed = |cause| t_with("file.failed", &[("cause", &cause), ("name", &file.name())]);
            outcome.try_set(Some(analyse(&file, recognizer).await.map_err(failed)));
            is_busy.try_set(false);
        });
    };
    let hover = move |event: &DragEvent, over| {
        event.prevent_default();
        is_over.set(over);
    };
    let choose = move |event| {
        let input: HtmlInputElement = event_target(&event);
        open(input.files());
        // So that choosing the same file again, at another sensitivity, is a change too.
        input.set_value("");
    };
    view! {
        <section
            class="card file"
            on:dragover=move |event| hover(&event, true)
            on:dragleave=move |event| hover(&event, false)
            on:drop=move |event| {
                hover(&event, false);
                open(event.data_transfer().and_then(|transfer| transfer.files()));
            }
        >
            <h2>{t("file.title")}</h2>
            <label class="drop" class:over=is_over>
                <Icon name="file" />
                {move || t(if is_busy.get() { "file.busy" } else { "file.choose" })}
                <input class="unseen" type="file" accept="audio/*,.opus,.webm,.m4a" on:change=choose />
            </label>
            <Problem text=Signal::derive(move || outcome.get()?.err()) />
            {move || outcome.get()?.ok().map(|analysis| view! { <Findings analysis /> })}
        </section>
    }
}

#[component]
fn Findings(analysis: Analysis) -> impl IntoView {
    let Analysis { name, outline, length_ms, detections } = analysis;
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
            <strong>{name}</strong>
            ": "
            {t_count("file.found", detections.len())}
        </p>
        <div class="timeline" aria-hidden="true">
            <Waveform bars=outline />
            {marks}
        </div>
        <ol class="detections scroll" tabindex="0" aria-label=t("file.list")>
            {detections.into_iter().map(|detection| view! { <DetectionRow detection /> }).collect_view()}
        </ol>
    }
}
