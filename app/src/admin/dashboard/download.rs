use leptos::prelude::*;
use sayso_campaign::wire::admin::ExportPreview;

use super::{Board, counted, explain};
use crate::admin::{Warning, api};
use crate::widgets::Icon;

const FORMATS: [(&str, &str); 4] = [
    ("speech-commands", "Speech Commands layout"),
    ("audiofolder", "Hugging Face audiofolder"),
    ("test-set", "Test set, with unknown words and silence"),
    ("raw", "The uploads, as they arrived"),
];

#[component]
pub fn Download(board: Board) -> impl IntoView {
    let (format, with_unreviewed) = (RwSignal::new(FORMATS[0].0.to_owned()), RwSignal::new(false));
    let options = Memo::new(move |_| format!("format={}&include_unreviewed={}", format.get(), with_unreviewed.get()));
    let totals = Memo::new(move |_| board.overview.read().clips);
    // It lists the whole store, so it is not asked for at each refresh.
    let preview = LocalResource::new(move || {
        totals.track();
        let options = options.get();
        async move { api::export_preview(&options).await.map_err(explain) }
    });
    let link = move || {
        let ExportPreview { clips, missing } = match preview.get()? {
            Ok(preview) => preview,
            Err(problem) => return Some(view! { <Warning text=Some(problem) /> }.into_any()),
        };
        let is_test_set = format.get() == "test-set";
        let warning = match (missing, clips) {
            (1.., _) => Some(format!(
                "The store lacks the audio of {}, which a download leaves out. `sayso check` lists what is missing, and `sayso restore` brings back what a backup has.",
                counted(missing, "recording")
            )),
            (0, 0) if is_test_set => Some("The testing split has no clip of a command yet.".into()),
            (0, 0) => Some("No clip has been accepted yet.".into()),
            (0, _) => None,
        };
        let text =
            if is_test_set { "Download the test set".into() } else { format!("Download {}", counted(clips, "clip")) };
        let link = view! {
            <a class="button primary" href=format!("api/export?{}", options.get()) download="">
                <Icon name="download" />
                {text}
            </a>
        };
        Some((view! { <Warning text=warning /> }, (clips > 0).then_some(link)).into_any())
    };
    let option = |(value, name)| view! { <option value=value>{name}</option> };
    view! {
        <section class="card">
            <h2>"Dataset"</h2>
            <label class="field">
                <span>"Format"</span>
                <select bind:value=format>{FORMATS.map(option).into_iter().collect_view()}</select>
            </label>
            <label class="tick">
                <input type="checkbox" bind:checked=with_unreviewed />
                "Also the clips that wait for review"
            </label>
            {link}
        </section>
    }
}
