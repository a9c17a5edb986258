//! The sentences that say where takes are.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use sayso_campaign::Receipt;
use sayso_visit::{Event, Fact, Visit};

use super::ReceiptField;
use crate::controller::Controller;
use crate::texts::{t, t_count, t_with};

pub fn sentences(facts: &[Fact]) -> String {
    let sentence = |fact: &Fact| match *fact {
        Fact::NoTakes => t("review.none"),
        Fact::NoneSent(takes) => t_count("review.unsent", takes),
        Fact::Sent { sent, total } => t_with("review.sent", &[("sent", &sent), ("total", &total)]),
        Fact::MayBeOnServer(takes) => t_count("review.may_be_on_server", takes),
        Fact::BeingDeleted(takes) => t_count("review.being_deleted", takes),
        Fact::AllInZip(takes) => t_count("review.in_zip", takes),
        Fact::ChangedSinceZip => t("review.changed_since_zip"),
        Fact::SpeakersQueued(speakers) => t_count("earlier.queued", speakers),
        Fact::SpeakersAwaited(speakers) => t_count("earlier.awaited", speakers),
    };
    facts.iter().map(sentence).collect::<Vec<_>>().join(" ")
}

/// What the device still holds of those who used it before.
#[component]
pub fn EarlierSpeakers(visit: Controller) -> impl IntoView {
    let facts = Memo::new(move |_| visit.with(Visit::facts_of_earlier_speakers));
    let typed = RwSignal::new(String::new());
    let reclaim = move |event: SubmitEvent| {
        event.prevent_default();
        match Receipt::try_from(typed.get()) {
            Ok(receipt) => visit.press(Event::Reclaim(receipt)),
            Err(_) => visit.problem.set(Some(t("withdraw.malformed"))),
        }
    };
    let is_free = visit.peek(|visit| visit.current().agreement.is_none() && visit.invitee().is_none());
    let is_awaited = move || is_free && facts.read().iter().any(|fact| matches!(fact, Fact::SpeakersAwaited(_)));
    view! {
        <Show when=move || !facts.read().is_empty()>
            <form class="card" on:submit=reclaim>
                <p role="status">{move || sentences(&facts.read())}</p>
                <Show when=is_awaited>
                    <ReceiptField typed />
                    <button class="button">{t("earlier.reclaim")}</button>
                </Show>
            </form>
        </Show>
    }
}
