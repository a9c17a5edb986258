use leptos::ev::DragEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use sayso_campaign::wire::admin::{Cut, ImportNews, ImportOptions};
use web_sys::File;

use super::{Board, counted, explain};
use crate::admin::upload::{self, Progress};
use crate::browser::{blob, dropped};
use crate::widgets::{Button, Icon, Problem};

#[component]
pub fn Import(board: Board) -> impl IntoView {
    let (files, options) = (RwSignal::new_local(Vec::<(String, File)>::new()), RwSignal::new(ImportOptions::default()));
    let (progress, news, is_over) = (RwSignal::new(None), RwSignal::new(None), RwSignal::new(false));
    let choose =
        move |event| files.set(blob::chosen(&event_target(&event)).into_iter().map(dropped::with_path).collect());
    let hover = move |event: &DragEvent, over| {
        event.prevent_default();
        is_over.set(over);
    };
    let take = move |event: DragEvent| {
        hover(&event, false);
        let Some(reading) = event.data_transfer().map(|transfer| dropped::files(&transfer)) else { return };
        spawn_local(async move {
            match reading.await {
                Ok(found) => _ = files.try_set(found),
                Err(_) => _ = news.try_set(Some(ImportNews::Failed("The browser could not read all of that.".into()))),
            }
        });
    };
    let import = move || {
        news.set(None);
        progress.set(Some(Progress::Sending(0.0)));
        let (chosen, options) = (files.get_untracked(), options.get_untracked());
        spawn_local(async move {
            let last = upload::import(&chosen, &options, move |now| _ = progress.try_set(Some(now))).await;
            news.try_set(Some(last.unwrap_or_else(|failure| ImportNews::Failed(explain(failure)))));
            progress.try_set(None);
            board.refresh.notify();
        });
    };
    let field = move |name: &'static str, example: &'static str, value: fn(&mut ImportOptions) -> &mut String| {
        view! {
            <label class="field">
                <span>{name}</span>
                <input
                    placeholder=example
                    on:input=move |event| *value(&mut options.write()) = event_target_value(&event)
                />
            </label>
        }
    };
    let set_cut = move |event| {
        options.write().cut = match &*event_target_value(&event) {
            "labels" => Some(Cut::Labels),
            "pauses" => Some(Cut::Pauses),
            _ => None,
        }
    };
    let status = move || {
        let (doing, share) = match progress.get()? {
            Progress::Sending(share) => ("Sending", share),
            Progress::Checking(share) => ("Checking", share),
        };
        Some(view! {
            <label class="field">
                <span>{format!("{doing}: {:.0}%", 100.0 * share)}</span>
                <progress value=share></progress>
            </label>
        })
    };
    let outcome = move || match news.get()? {
        ImportNews::Done { summary, notes } => Some(
            view! {
                <p>{summary}</p>
                {notes.into_iter().map(|note| view! { <p class="small note">{note}</p> }).collect_view()}
            }
            .into_any(),
        ),
        ImportNews::Failed(cause) => Some(view! { <Problem text=Some(cause) /> }.into_any()),
        ImportNews::Progress { .. } => None,
    };
    let text = move || match files.read().len() {
        0 => "Import".to_owned(),
        count => format!("Import {}", counted(count as u32, "file")),
    };
    view! {
        <section
            class="card whole import"
            on:dragover=move |event| hover(&event, true)
            on:dragleave=move |event| hover(&event, false)
            on:drop=take
        >
            <h2>"Import recordings"</h2>
            <div class="filters">
                <label class="drop" class:over=is_over>
                    <Icon name="file" />
                    "Choose a folder, or drop it here"
                    <input class="unseen" type="file" prop:webkitdirectory=true on:change=choose />
                </label>
                <label class="drop" class:over=is_over>
                    <Icon name="file" />
                    "Choose ZIPs or files"
                    <input class="unseen" type="file" multiple on:change=choose />
                </label>
            </div>
            <p class="small">
                "Give each word a folder, or add a metadata.csv with the columns file, word and speaker, or say how the files are named."
            </p>
            <div class="fields">
                {field("Their licence", "unknown", |options| &mut options.licence)}
                {field("Where they come from", "", |options| &mut options.source)}
                {field("How files are named", "{word}_{speaker}_{n}", |options| &mut options.names)}
                {field("Columns of speakers.csv to publish", "age, dialect", |options| &mut options.speaker_fields)}
                <label class="field">
                    <span>"Long recordings"</span>
                    <select on:change=set_cut>
                        <option value="">"None: each file is one word"</option>
                        <option value="labels">"Cut by Praat’s or Audacity’s labels"</option>
                        <option value="pauses">"Cut at pauses, in the words’ order"</option>
                    </select>
                </label>
            </div>
            <label class="tick">
                <input type="checkbox" on:change=move |event| options.write().reviewed = event_target_checked(&event) />
                "People have reviewed these already"
            </label>
            <Button
                kind="primary"
                text=Signal::derive(text)
                disabled=Signal::derive(move || files.read().is_empty() || progress.read().is_some())
                press=import
            />
            {status}
            <div class="stack" role="status">
                {outcome}
            </div>
        </section>
    }
}
