//! Layer 5 of the quality control: hear a clip, and say what it was, without leaving the keyboard.

mod answers;
mod seat;

use leptos::ev::KeyboardEvent;
use leptos::html::Button as ButtonElement;
use leptos::prelude::*;
use leptos::task::spawn_local;
use sayso_campaign::{Campaign, ReviewMode};
use seat::Seat;
use wasm_bindgen::JsCast;

use crate::texts::{t, t_count};
use crate::widgets::{Heading, Icon, Player, Problem};

#[component]
pub fn Review(campaign: Campaign) -> impl IntoView {
    let (seat, has_begun) = (Seat::take(), RwSignal::new(false));
    let lead = match campaign.review {
        ReviewMode::Type => "reviewer.lead.type",
        ReviewMode::Pick => "reviewer.lead.pick",
        ReviewMode::Confirm => "reviewer.lead.confirm",
    };
    let campaign = StoredValue::new(campaign);
    // Browsers play no sound until something has been pressed.
    let start = move || {
        let button = NodeRef::<ButtonElement>::new();
        button.on_load(|button| request_animation_frame(move || _ = button.focus()));
        view! {
            <button type="button" class="button primary" node_ref=button on:click=move |_| has_begun.set(true)>
                <Icon name="play" />
                {t("reviewer.start")}
            </button>
        }
    };
    view! {
        <div class="column">
            <Heading text=t("reviewer.title") />
            <p class="lead">{t(lead)}</p>
            <Problem text=seat.problem />
            <Show when=move || seat.waiting.read().is_some()>
                <div class="progress">
                    <span>{move || t_count("reviewer.done", seat.pile.read().done)}</span>
                    <span>{move || t_count("reviewer.waiting", seat.waiting.get().unwrap_or_default() as usize)}</span>
                </div>
                <Show when=move || has_begun.get() fallback=start>
                    <Bench seat campaign />
                </Show>
            </Show>
        </div>
    }
}

#[component]
fn Bench(seat: Seat, campaign: StoredValue<Campaign>) -> impl IntoView {
    let player = Player::new();
    let current = Memo::new(move |_| seat.pile.read().current().map(|card| (card.clip.clone(), card.heard.clone())));
    let replay = Callback::new(move |()| {
        let Some(card) = seat.pile.read_untracked().current().cloned() else { return player.stop() };
        spawn_local(async move {
            if let Err(problem) = player.play(card.clip.id, &card.audio, "audio/wav").await {
                seat.problem.try_set(Some(problem));
            }
        });
    });
    Effect::new(move || {
        current.track();
        replay.run(());
    });
    let keys = window_event_listener(leptos::ev::keydown, move |event: KeyboardEvent| {
        match event.key().as_str() {
            _ if event.is_composing() || event.repeat() => return,
            "Escape" => replay.run(()),
            "ArrowUp" => seat.undo(),
            // Shift may still be down from the last letter.
            "Enter" if event.shift_key() && !has_text(&event) => seat.answer(String::new()),
            _ => return,
        }
        event.prevent_default();
    });
    on_cleanup(move || keys.remove());

    let has_clip = Memo::new(move |_| current.read().is_some());
    let idle = move || {
        let text = if seat.waiting.get() == Some(0) { "reviewer.all_done" } else { "reviewer.none_free" };
        (!has_clip.get()).then(|| {
            view! {
                <p class="notice">
                    <Icon name="check" />
                    <span>{t(text)}</span>
                </p>
            }
        })
    };
    let is_playing = move || current.read().as_ref().is_some_and(|(clip, _)| player.is_playing(&clip.id));
    view! {
        <div role="status">{idle}</div>
        <section class="card bench" class:playing=is_playing>
            <answers::Answers seat campaign current replay />
        </section>
        <div class="row keys">
            <Key text="reviewer.replay" key="Esc" disabled=Signal::derive(move || !has_clip.get()) press=replay />
            <Key
                text="reviewer.undo"
                key="↑"
                disabled=Signal::derive(move || !seat.pile.read().can_undo())
                press=move || seat.undo()
            />
            <Key
                text="reviewer.no_word"
                key="Shift ↵"
                disabled=Signal::derive(move || !has_clip.get())
                press=move || seat.answer(String::new())
            />
        </div>
    }
}

fn has_text(event: &KeyboardEvent) -> bool {
    event
        .target()
        .and_then(|target| target.dyn_into::<web_sys::HtmlInputElement>().ok())
        .is_some_and(|field| !field.value().is_empty())
}

/// The second half of a double click would answer the next clip unheard.
fn is_single(click: &leptos::ev::MouseEvent) -> bool {
    click.detail() < 2
}

/// A button that shows its shortcut.
#[component]
fn Key(
    text: &'static str,
    key: &'static str,
    #[prop(into)] disabled: Signal<bool>,
    #[prop(into)] press: Callback<()>,
) -> impl IntoView {
    // The focus stays in the answer's field, and so does a phone's keyboard.
    view! {
        <button
            type="button"
            class="button"
            disabled=disabled
            on:mousedown=|event| event.prevent_default()
            on:click=move |event| _ = is_single(&event).then(|| press.run(()))
        >
            {t(text)}
            <kbd dir="ltr">{key}</kbd>
        </button>
    }
}
