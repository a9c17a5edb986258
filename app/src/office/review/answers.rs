//! The three ways to answer: typing, picking from the list, and confirming the prompt.

use leptos::ev::{KeyboardEvent, SubmitEvent};
use leptos::html::Input;
use leptos::prelude::*;
use sayso_campaign::wire::office::ClipToReview;
use sayso_campaign::{Campaign, ReviewMode, Word};

use super::seat::Seat;
use super::{Key, is_single};
use crate::texts::t;

/// The clip, and what was typed for it before an undo.
type Current = Memo<Option<(ClipToReview, Option<String>)>>;

#[component]
pub fn Answers(seat: Seat, campaign: StoredValue<Campaign>, current: Current, replay: Callback<()>) -> impl IntoView {
    match campaign.read_value().review {
        ReviewMode::Confirm => view! { <Confirm seat campaign current /> }.into_any(),
        mode => view! { <Field seat campaign current replay picks=mode == ReviewMode::Pick /> }.into_any(),
    }
}

/// When picking, what is typed narrows the list.
#[component]
fn Field(
    seat: Seat,
    campaign: StoredValue<Campaign>,
    current: Current,
    replay: Callback<()>,
    picks: bool,
) -> impl IntoView {
    let (typed, input) = (RwSignal::new(String::new()), NodeRef::<Input>::new());
    let (language, direction) = campaign.with_value(|campaign| (campaign.language.clone(), campaign.direction.name()));
    Effect::new(move || {
        typed.set(current.get().and_then(|(_, heard)| heard).filter(|_| !picks).unwrap_or_default());
        input.get().map(|input| input.focus());
    });
    let choices = Memo::new(move |_| {
        let typed = typed.read().trim().to_lowercase();
        let fits =
            |word: &&Word| [&word.prompt, &word.label].iter().any(|name| name.to_lowercase().starts_with(&typed));
        let mut words: Vec<Word> = campaign.read_value().words.iter().filter(fits).cloned().collect();
        // The whole word first, so that Enter takes "on" and not "one".
        words.sort_by_key(|word| word.prompt.to_lowercase() != typed);
        words
    });
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        match typed.get().trim() {
            "" => replay.run(()),
            _ if picks => choices.get().into_iter().take(1).for_each(|word| seat.answer(word.label)),
            heard => seat.answer(heard.into()),
        }
    };
    let choice = move |(place, Word { label, prompt, .. })| {
        let is_taken_by_enter = move || place == 0 && !typed.read().trim().is_empty();
        view! {
            <button
                type="button"
                class="button"
                class:primary=is_taken_by_enter
                on:click=move |event| _ = is_single(&event).then(|| seat.answer(label.clone()))
            >
                {prompt}
            </button>
        }
    };
    let list = view! {
        <div class="row" lang=language.clone() dir=direction>
            {move || picks.then(|| choices.get().into_iter().enumerate().map(choice).collect_view())}
        </div>
    };
    view! {
        <form on:submit=submit>
            <label class="field">
                <span>{t(if picks { "reviewer.find" } else { "reviewer.heard" })}</span>
                <input
                    node_ref=input
                    lang=language
                    dir=direction
                    autocomplete="off"
                    autocapitalize="none"
                    spellcheck="false"
                    enterkeyhint="next"
                    maxlength="200"
                    bind:value=typed
                />
            </label>
        </form>
        {picks.then_some(list)}
    }
}

#[component]
fn Confirm(seat: Seat, campaign: StoredValue<Campaign>, current: Current) -> impl IntoView {
    let (language, direction) = campaign.with_value(|campaign| (campaign.language.clone(), campaign.direction.name()));
    let answer = move |is_right: bool| {
        seat.answer(current.get().and_then(|(clip, _)| clip.label).filter(|_| is_right).unwrap_or_default())
    };
    // By the key's place too, for keyboards that have no Y and N.
    let keys = window_event_listener(leptos::ev::keydown, move |event: KeyboardEvent| {
        let key = Some(event.key())
            .filter(|key| key.is_ascii())
            .map_or_else(|| event.code(), |key| format!("Key{}", key.to_uppercase()));
        if !(event.repeat() || event.ctrl_key() || event.meta_key()) && matches!(key.as_str(), "KeyY" | "KeyN") {
            answer(key == "KeyY");
        }
    });
    on_cleanup(move || keys.remove());
    let disabled = Signal::derive(move || current.read().is_none());
    view! {
        <p class="asked" aria-live="polite" lang=language dir=direction>
            {move || current.get().and_then(|(clip, _)| clip.prompt)}
        </p>
        <div class="row keys">
            <Key text="reviewer.yes" key="Y" disabled press=move || answer(true) />
            <Key text="reviewer.no" key="N" disabled press=move || answer(false) />
        </div>
    }
}
