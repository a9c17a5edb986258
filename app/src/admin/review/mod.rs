//! Layer 5 of the quality control: hear a clip, and say what it was, without leaving the keyboard.

mod answers;
mod outbox;
mod session;

use leptos::ev::KeyboardEvent;
use leptos::html::Button as ButtonElement;
use leptos::prelude::*;
use leptos::task::spawn_local;
use sayso_campaign::wire::admin::{Batch, Role, SignedIn};
use sayso_campaign::{Campaign, ReviewMode};
use session::ReviewSession;
use wasm_bindgen::JsCast;

use super::{Warning, sign_in};
use crate::texts::{t, t_count, t_with};
use crate::widgets::{Heading, Icon, KeyPresses, Player, Problem};

#[component]
pub fn Review(campaign: Campaign, reviewer: SignedIn) -> impl IntoView {
    let session = ReviewSession::open(reviewer.link.clone());
    let (first_mode, campaign) = (campaign.review, StoredValue::new(campaign));
    let mode = Memo::new(move |_| session.batch.read().as_ref().map_or(first_mode, |batch| batch.mode));
    let lead = move || match mode.get() {
        ReviewMode::Type => t("reviewer.lead.type"),
        ReviewMode::Pick => t("reviewer.lead.pick"),
        ReviewMode::Confirm => t("reviewer.lead.confirm"),
    };
    // Browsers play no sound until something has been pressed. In a new mode, the keys mean other things.
    let begun_in = RwSignal::new(None);
    let start = move || {
        let button = NodeRef::<ButtonElement>::new();
        button.on_load(|button| request_animation_frame(move || _ = button.focus()));
        view! {
            <Warning text=begun_in.get_untracked().map(|_| t("reviewer.new_mode")) />
            <button
                type="button"
                class="button primary"
                node_ref=button
                on:click=move |_| begun_in.set(Some(mode.get()))
            >
                <Icon name="play" />
                {t("reviewer.start")}
            </button>
        }
    };
    let of_batch = move |count: fn(&Batch) -> u32| session.batch.read().as_ref().map_or(0, count) as usize;
    let counted = |text, count: usize| (count > 0).then(|| t_count(text, count));
    let unsent = move || session.problem.get().and(counted("reviewer.unsent", session.queue.read().unsent()));
    view! {
        <div class="column">
            <Heading text=t("reviewer.title") />
            <p class="lead">{lead}</p>
            <SignedInAs session reviewer />
            <Problem text=session.problem />
            <Show when=move || session.batch.read().is_some()>
                <div class="progress">
                    <span>{move || t_count("reviewer.done", session.queue.read().reviewed())}</span>
                    <span>{move || t_count("reviewer.waiting", of_batch(|batch| batch.waiting))}</span>
                </div>
                <Show when=move || begun_in.get() == Some(mode.get()) fallback=start>
                    <Listening session campaign mode=mode.get_untracked() />
                </Show>
            </Show>
            <Warning text=Signal::derive(unsent) />
            <Warning text=Signal::derive(move || counted("reviewer.refused", session.queue.read().refused())) />
            <Warning text=Signal::derive(move || counted("reviewer.unplayable", of_batch(|batch| batch.unplayable))) />
        </div>
    }
}

#[component]
fn SignedInAs(session: ReviewSession, reviewer: SignedIn) -> impl IntoView {
    let text = match reviewer {
        SignedIn { role: Role::Organiser, .. } => t("reviewer.as_organiser"),
        SignedIn { name, link, .. } => t_with("reviewer.as", &[("name", if name.is_empty() { &link } else { &name })]),
    };
    let sign_out = move |_| {
        session.release_clips();
        spawn_local(async move {
            session.problem.try_set(sign_in::sign_out().await.err().map(|failure| failure.message()));
        });
    };
    view! {
        <p class="small">
            {text} " · " <button type="button" class="link" on:click=sign_out>
                {t("reviewer.sign_out")}
            </button>
        </p>
    }
}

#[component]
fn Listening(session: ReviewSession, campaign: StoredValue<Campaign>, mode: ReviewMode) -> impl IntoView {
    let player = Player::new();
    let current =
        Memo::new(move |_| session.queue.read().current().map(|queued| (queued.clip.clone(), queued.heard.clone())));
    let replay = Callback::new(move |()| {
        let Some(queued) = session.queue.read_untracked().current().cloned() else { return player.stop() };
        spawn_local(async move {
            if let Err(problem) = player.play(queued.clip.id, &queued.audio, "audio/wav").await {
                session.problem.try_set(Some(problem));
            }
        });
    });
    Effect::new(move || {
        current.track();
        replay.run(());
    });
    let presses = KeyPresses::default();
    let keys = window_event_listener(leptos::ev::keydown, move |event: KeyboardEvent| {
        match event.key().as_str() {
            _ if event.is_composing() || event.repeat() => return,
            "Escape" => replay.run(()),
            "ArrowUp" => session.undo(),
            // Shift may still be down from the last letter.
            "Enter" if event.shift_key() && !has_text(&event) => {
                if !presses.is_double(&event) {
                    session.answer(String::new());
                }
            }
            _ => return,
        }
        event.prevent_default();
    });
    on_cleanup(move || keys.remove());

    let has_clip = Memo::new(move |_| current.read().is_some());
    let idle = move || {
        let is_done = session.batch.read().as_ref().is_some_and(|batch| batch.waiting + batch.unplayable == 0);
        let text = if is_done { "reviewer.all_done" } else { "reviewer.none_free" };
        (!has_clip.get() && session.problem.read().is_none()).then(|| {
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
        <section class="card listening" class:playing=is_playing>
            <answers::Answers session campaign mode current replay />
        </section>
        <div class="row keys">
            <Key text="reviewer.replay" key="Esc" disabled=Signal::derive(move || !has_clip.get()) press=replay />
            <Key
                text="reviewer.undo"
                key="↑"
                disabled=Signal::derive(move || !session.queue.read().can_undo())
                press=move || session.undo()
            />
            <Key
                text="reviewer.no_word"
                key="Shift ↵"
                disabled=Signal::derive(move || !has_clip.get())
                press=move || session.answer(String::new())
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
            on:click=move |_| press.run(())
        >
            {t(text)}
            <kbd dir="ltr">{key}</kbd>
        </button>
    }
}
