//! For the next person at a device, whose voice must not join the last one's.

use leptos::prelude::*;
use leptos::task::spawn_local;
use sayso_visit::{Event, Slot};

use super::facts::sentences;
use crate::controller::Controller;
use crate::texts::{t, t_with};
use crate::widgets::{Button, Heading, Problem, confirm};

#[component]
pub fn NextSpeaker(
    visit: Controller,
    #[prop(default = "start_over")] text: &'static str,
    #[prop(default = "quiet")] kind: &'static str,
) -> impl IntoView {
    let hand_over = move || {
        let question = visit.peek(|visit| match visit.current() {
            last if last.count(Slot::is_unsent) == 0 => {
                (last.finished || last.count(|slot| slot.offered) > 0).then_some("start_over.receipt")
            }
            last if last.outlasts_handover() => Some("start_over.set_aside"),
            _ => Some("start_over.confirm"),
        });
        spawn_local(async move {
            if let Some(question) = question
                && !confirm(&t(question), &t("go_on")).await
            {
                return;
            }
            visit.press(Event::NextSpeaker);
        });
    };
    view! { <Button kind text=t(text) press=hand_over /> }
}

/// Whose link is in use, if any.
#[component]
pub fn LinkName(visit: Controller) -> impl IntoView {
    let name = visit.peek(|visit| match visit.invitee() {
        Some(invitee) => Some(invitee.name.clone()),
        None => visit.current().agreement.as_ref()?.name.clone(),
    });
    let name = name.filter(|name| !name.is_empty());
    name.map(|name| view! { <p class="notice">{t_with("invitation.name", &[("name", &name)])}</p> })
}

#[component]
pub fn NotYou(visit: Controller) -> impl IntoView {
    view! {
        <LinkName visit />
        <NextSpeaker visit />
    }
}

#[component]
pub fn ConfirmSpeaker(visit: Controller) -> impl IntoView {
    view! {
        <Heading text=t("returning.title") />
        <p class="lead">{t("returning.lead")} " " {move || visit.with(|visit| sentences(&visit.current().facts()))}</p>
        <LinkName visit />
        <Problem text=visit.notice() />
        <Button text=t("returning.yes") press=move || visit.press(Event::ConfirmSpeaker) />
        <NextSpeaker visit kind="" text="returning.no" />
    }
}
