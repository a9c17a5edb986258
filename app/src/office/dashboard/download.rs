use leptos::prelude::*;

use super::{Board, counted};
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
    let link = move || {
        let is_test_set = format.read() == "test-set".to_owned();
        let tally = board.overview.with(|overview| {
            overview.splits.last().filter(|_| is_test_set).map_or(overview.clips, |testing| testing.clips)
        });
        let clips = tally.accepted + if with_unreviewed.get() { tally.waiting } else { 0 };
        if clips == 0 {
            let cause = if is_test_set {
                "The testing split has no clips for it yet."
            } else {
                "No clip has been accepted yet."
            };
            return view! {
                <p class="notice warning">
                    <Icon name="alert" />
                    <span>{cause}</span>
                </p>
            }
            .into_any();
        }
        let address = format!("api/export?format={}&include_unreviewed={}", format.get(), with_unreviewed.get());
        view! {
            <a class="button primary" href=address download="">
                <Icon name="download" />
                {if is_test_set {
                    "Download the test set".into()
                } else {
                    format!("Download {}", counted(clips, "clip"))
                }}
            </a>
        }
        .into_any()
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
