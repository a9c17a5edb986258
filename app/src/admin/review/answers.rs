//! The three ways to answer: typing, picking from the list, and confirming the prompt.

use leptos::ev::{KeyboardEvent, SubmitEvent};
use leptos::html::Input;
use leptos::prelude::*;
use sayso_campaign::wire::admin::{Choice, ClipToReview};
use sayso_campaign::{Campaign, ReviewMode, match_key};

use super::Key;
use super::session::ReviewSession;
use crate::texts::t;
use crate::widgets::KeyPresses;

/// The clip, and what was typed for it before an undo.
type Current = Memo<Option<(ClipToReview, Option<String>)>>;

#[component]
pub fn Answers(
    session: ReviewSession,
    campaign: StoredValue<Campaign>,
    mode: ReviewMode,
    current: Current,
    replay: Callback<()>,
) -> impl IntoView {
    match mode {
        ReviewMode::Confirm => view! { <Confirm session campaign current /> }.into_any(),
        mode => view! { <Field session campaign current replay picks=mode == ReviewMode::Pick /> }.into_any(),
    }
}

/// When picking, what is typed narrows the list.
#[component]
fn Field(
    session: ReviewSession,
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
    let all = Memo::new(move |_| session.batch.read().as_ref().map(|batch| batch.choices.clone()).unwrap_or_default());
    let choices = Memo::new(move |_| starting_with(typed.read().trim(), &all.read(), &campaign.read_value().language));
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        match typed.get().trim() {
            "" => replay.run(()),
            _ if picks => choices.get().into_iter().take(1).for_each(|word| session.answer(word.label)),
            heard => session.answer(heard.into()),
        }
    };
    let choice = move |(place, Choice { label, prompt })| {
        let is_taken_by_enter = move || place == 0 && !typed.read().trim().is_empty();
        view! {
            <button
                type="button"
                class="button"
                class:primary=is_taken_by_enter
                on:click=move |_| session.answer(label.clone())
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

/// The whole word comes first, so that Enter takes "on" and not "one".
fn starting_with(typed: &str, choices: &[Choice], language: &str) -> Vec<Choice> {
    let key = match_key(typed, language);
    let fits =
        |name: &String| name.starts_with(typed) || (!key.is_empty() && match_key(name, language).starts_with(&key));
    let mut found: Vec<_> =
        choices.iter().filter(|choice| fits(&choice.prompt) || fits(&choice.label)).cloned().collect();
    found.sort_by_cached_key(|choice| (choice.prompt != typed, match_key(&choice.prompt, language) != key));
    found
}

#[component]
fn Confirm(session: ReviewSession, campaign: StoredValue<Campaign>, current: Current) -> impl IntoView {
    let (language, direction) = campaign.with_value(|campaign| (campaign.language.clone(), campaign.direction.name()));
    let answer = move |is_right: bool| {
        session.answer(current.get().and_then(|(clip, _)| clip.label).filter(|_| is_right).unwrap_or_default())
    };
    let presses = KeyPresses::default();
    // By the key's place too, for keyboards that have no Y and N.
    let keys = window_event_listener(leptos::ev::keydown, move |event: KeyboardEvent| {
        let key = Some(event.key())
            .filter(|key| key.is_ascii())
            .map_or_else(|| event.code(), |key| format!("Key{}", key.to_uppercase()));
        if !(presses.is_double(&event) || event.ctrl_key() || event.meta_key())
            && matches!(key.as_str(), "KeyY" | "KeyN")
        {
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
