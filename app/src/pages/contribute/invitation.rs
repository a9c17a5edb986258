//! What stands before the terms, when a link is missing or bad, or the device is still someone else's.

use leptos::prelude::*;
use sayso_visit::{Event, Slot};

use super::consent::Contact;
use super::facts::EarlierSpeakers;
use super::next_speaker::{LinkName, NextSpeaker};
use crate::controller::Controller;
use crate::texts::{t, t_count};
use crate::widgets::{Button, Heading, Problem};

#[component]
pub fn Uninvited(visit: Controller) -> impl IntoView {
    view! {
        <Heading text=t("invitation.title") />
        <p class="lead">{t("invitation.lead")}</p>
        <Problem text=visit.notice() />
        <Contact visit />
        <EarlierSpeakers visit />
    }
}

#[component]
pub fn BadLink(visit: Controller, problem: String) -> impl IntoView {
    view! {
        <Heading text=t("invitation.unusable") />
        <Problem text=Some(problem) />
        <Contact visit />
        <Button kind="primary" text=t("try_again") press=move || visit.press(Event::Refresh) />
        <Button text=t("invitation.without") press=move || visit.press(Event::DropLink) />
    }
}

#[component]
pub fn Handover(visit: Controller) -> impl IntoView {
    let (unsent, are_kept) =
        visit.peek(|visit| (visit.current().count(Slot::is_unsent), visit.current().outlasts_handover()));
    view! {
        <Heading text=t("handover.title") />
        <LinkName visit />
        <p class="lead">{t_count("handover.lead", unsent)}</p>
        <Problem text=visit.notice() />
        <Button kind="primary" text=t("handover.back") press=move || visit.press(Event::DropLink) />
        <NextSpeaker visit text=if are_kept { "handover.set_aside" } else { "handover.discard" } />
    }
}
