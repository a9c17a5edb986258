//! What stands before the terms, when a link is missing or the device is still someone else's.

use leptos::prelude::*;

use super::Desk;
use super::consent::Contact;
use super::start_over::StartOver;
use crate::route::Route;
use crate::texts::{t, t_count};
use crate::widgets::{Button, Heading, Problem};

#[component]
pub fn Uninvited(desk: Desk) -> impl IntoView {
    view! {
        <Heading text=t("invitation.title") />
        <p class="lead">{t("invitation.lead")}</p>
        <Contact desk />
    }
}

#[component]
pub fn Handover(desk: Desk) -> impl IntoView {
    let go_back = move || {
        Route::hide_token();
        desk.attempt(async move {
            desk.open().await;
            Ok(())
        });
    };
    view! {
        <Heading text=t("handover.title") />
        <p class="lead">{t_count("handover.lead", desk.sitting.read_untracked().unsent().count())}</p>
        <Problem text=desk.problem />
        <Button kind="primary" text=t("handover.back") press=go_back />
        <StartOver desk text="handover.discard" />
    }
}
