//! Sets a campaign up, or changes it. Saving first shows what it would do.

use leptos::ev::{DragEvent, SubmitEvent};
use leptos::prelude::*;
use sayso_campaign::ReviewMode;
use sayso_campaign::wire::admin::{Settings as Fields, SettingsForm};
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use super::Board;
use super::questions::Questions;
use super::share::Share;
use crate::admin::api;
use crate::browser::blob;
use crate::widgets::Button;

const LARGEST_WORDS: f64 = 1e6;
const LANGUAGES: [(&str, &str); 12] = [
    ("ar", "Arabic"),
    ("bn", "Bengali"),
    ("zh", "Chinese"),
    ("en", "English"),
    ("fr", "French"),
    ("de", "German"),
    ("hi", "Hindi"),
    ("id", "Indonesian"),
    ("pt", "Portuguese"),
    ("ru", "Russian"),
    ("es", "Spanish"),
    ("sw", "Swahili"),
];
const MODES: [(ReviewMode, &str); 3] = [
    (ReviewMode::Type, "type what they hear"),
    (ReviewMode::Pick, "pick it from the list"),
    (ReviewMode::Confirm, "see the word, and confirm it"),
];

#[component]
pub fn Settings(board: Board, form: RwSignal<Option<SettingsForm>>, title: RwSignal<String>) -> impl IntoView {
    let saved = Callback::new(move |(fresh,): (SettingsForm,)| {
        title.set(fresh.settings.title.clone());
        form.set(Some(fresh));
    });
    move || {
        let stored = form.get()?;
        Some(view! {
            {(!stored.is_new).then(|| view! { <Share served=stored.address.clone() /> })}
            <Form board stored saved />
        })
    }
}

#[component]
fn Form(board: Board, stored: SettingsForm, saved: Callback<(SettingsForm,)>) -> impl IntoView {
    let (is_new, fields) = (stored.is_new, RwSignal::new(stored.settings.clone()));
    let (stock, stored) = (StoredValue::new(stored.settings.clone()), StoredValue::new(stored));
    // With the fields that they were worked out for.
    let effects = RwSignal::new(None::<(Fields, Vec<String>)>);
    let form = move || SettingsForm { settings: fields.get_untracked(), ..stored.get_value() };
    let check = move |event: SubmitEvent| {
        event.prevent_default();
        let form = form();
        board.change(async move {
            let found = api::effects_of(&form).await?;
            effects.try_set(Some((form.settings, found)));
            Ok(())
        });
    };
    let save = move || {
        let form = form();
        board.change(async move {
            api::save_settings(&form).await?;
            saved.try_run((api::settings("").await?,));
            window().scroll_to_with_x_and_y(0.0, 0.0);
            Ok(())
        });
    };
    // A text that the organiser has not touched follows the language.
    let follow_language = move |_| {
        let language = fields.read_untracked().language.clone();
        board.attempt(async move {
            let mut fresh = api::settings(&language).await?.settings;
            let Some(mut earlier) = stock.try_get_value().filter(|_| is_new) else { return Ok(()) };
            let texts: [fn(&mut Fields) -> &mut String; 3] =
                [|it| &mut it.title, |it| &mut it.description, |it| &mut it.consent];
            fields.update(|fields| {
                for text in texts {
                    if text(fields) == text(&mut earlier) {
                        text(fields).clone_from(text(&mut fresh));
                    }
                }
            });
            stock.set_value(fresh);
            Ok(())
        });
    };
    let load_words = move |files: Vec<File>| {
        let Some(file) = files.into_iter().next() else { return };
        board.attempt(async move {
            let text = if file.size() <= LARGEST_WORDS { JsFuture::from(file.text()).await?.as_string() } else { None };
            match text.filter(|text| !text.contains(['\0', '\u{fffd}'])) {
                Some(text) => _ = fields.try_update(|fields| fields.words = text),
                None => {
                    _ = board
                        .problem
                        .try_set(Some(format!("{} is not a list of words; save it as “CSV UTF-8”.", file.name())))
                }
            }
            Ok(())
        });
    };
    let drop_words = move |event: DragEvent| {
        let files = blob::files_in(event.data_transfer().and_then(|transfer| transfer.files()));
        if !files.is_empty() {
            event.prevent_default();
            load_words(files);
        }
    };
    let text = move |name: &'static str, rows: u32, value: fn(&mut Fields) -> &mut String| {
        let shown = move || value(&mut fields.get()).clone();
        let set = move |event| *value(&mut fields.write()) = event_target_value(&event);
        let input = match rows {
            1 => view! { <input dir="auto" prop:value=shown on:input=set /> }.into_any(),
            _ => view! { <textarea dir="auto" rows=rows prop:value=shown on:input=set></textarea> }.into_any(),
        };
        view! {
            <label class="field">
                <span>{name}</span>
                {input}
            </label>
        }
    };
    let tick = move |name: &'static str, value: fn(&mut Fields) -> &mut bool| {
        let set = move |event| *value(&mut fields.write()) = event_target_checked(&event);
        view! {
            <label class="tick">
                <input type="checkbox" checked=*value(&mut fields.get_untracked()) on:change=set />
                {name}
            </label>
        }
    };
    let mode = move |(mode, name): (ReviewMode, &'static str)| {
        view! {
            <option value=mode.name() selected=fields.read_untracked().review == mode>
                {name}
            </option>
        }
    };
    let set_mode = move |event| {
        let chosen = MODES.into_iter().find(|(mode, _)| mode.name() == event_target_value(&event));
        fields.write().review = chosen.unwrap_or(MODES[0]).0;
    };
    let confirmation = move || {
        let (_, effects) = effects.get().filter(|(checked, _)| fields.with(|fields| fields == checked))?;
        Some(view! {
            <div class="made">
                {effects.into_iter().map(|effect| view! { <p>{effect}</p> }).collect_view()}
                <Button kind="primary" text=if is_new { "Start the campaign" } else { "Save" } press=save />
            </div>
        })
    };
    view! {
        <form class="card whole" on:submit=check on:dragover=|event| event.prevent_default() on:drop=drop_words>
            <h2>{if is_new { "Set up your campaign" } else { "The campaign" }}</h2>
            {is_new
                .then(|| {
                    view! {
                        <p class="small">"Until you do, this site collects the 35 English words of Speech Commands."</p>
                    }
                })}
            {text("Words: one a line, or a spreadsheet’s columns. Paste them, or drop a file", 8, |it| &mut it.words)}
            <label class="button">
                "Load the words from a file"
                <input
                    class="unseen"
                    type="file"
                    on:change=move |event| load_words(blob::chosen(&event_target(&event)))
                />
            </label>
            <div class="fields">
                <label class="field">
                    <span>"Language, as a tag such as es or yue"</span>
                    <input
                        required
                        list="languages"
                        value=fields.read_untracked().language.clone()
                        on:input=move |event| fields.write().language = event_target_value(&event)
                        on:change=follow_language
                    />
                    <datalist id="languages">
                        {LANGUAGES
                            .map(|(tag, name)| view! { <option value=tag>{name}</option> })
                            .into_iter()
                            .collect_view()}
                    </datalist>
                </label>
                {text("Title", 1, |it| &mut it.title)}
                {text("How volunteers can reach you", 1, |it| &mut it.contact)}
                {text("Licence", 1, |it| &mut it.licence)}
            </div>
            {text("Description", 3, |it| &mut it.description)}
            {text("The terms, one a line. {licence} stands for the licence", 6, |it| &mut it.consent)}
            <div class="fields">
                <label class="field">
                    <span>"Reviewers"</span>
                    <select on:change=set_mode>{MODES.map(mode).into_iter().collect_view()}</select>
                </label>
                <label class="field">
                    <span>"A clip’s length, in milliseconds"</span>
                    <input
                        type="number"
                        min="500"
                        max="20000"
                        placeholder="as the longest word needs"
                        value=fields.read_untracked().clip_ms
                        on:input=move |event| fields.write().clip_ms = event_target_value(&event).parse().ok()
                    />
                </label>
            </div>
            {tick("A clip needs two reviewers who agree", |it| &mut it.two_reviews)}
            {tick("A device may go on to the next speaker, as in a classroom", |it| &mut it.shared_devices)}
            {tick("Only invited speakers may take part", |it| &mut it.invited_only)}
            <Questions settings=fields />
            <button class="button primary">"See what this will do"</button>
            <div role="status">{confirmation}</div>
        </form>
    }
}
