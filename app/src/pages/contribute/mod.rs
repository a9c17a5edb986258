//! From the terms to the thanks. `desk.rs` holds the state, and each screen has a file.

mod admission;
mod archive;
mod check;
mod consent;
mod desk;
mod invitation;
mod pace;
mod receipt;
mod recorder;
mod review;
mod round;
mod sender;
mod sending;
mod start_over;
mod take_row;
mod thanks;
mod unsupported;

pub use desk::Desk;
use desk::Screen;
use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;

use crate::browser::{Support, TabLock};
use crate::texts::t;
use crate::widgets::{Button, Heading, Problem};

#[component]
pub fn Contribute(desk: Desk) -> impl IntoView {
    if !Support::detect().can_try() {
        return view! { <unsupported::Unsupported /> }.into_any();
    }
    desk.show(Screen::Loading);
    spawn_local_scoped_with_cancellation(async move {
        let Some(_lock) = TabLock::acquire().await else { return desk.halt(t("contribute.other_tab")) };
        desk.open().await;
        // The lock is held until the page is left.
        std::future::pending().await
    });
    let screen = move || match desk.screen() {
        Screen::Loading => view! {
            <p class="lead" role="status">
                {t("loading")}
            </p>
        }
        .into_any(),
        Screen::Halted => view! { <Halted desk /> }.into_any(),
        Screen::Uninvited => view! { <invitation::Uninvited desk /> }.into_any(),
        Screen::Handover => view! { <invitation::Handover desk /> }.into_any(),
        Screen::Consent => view! { <consent::Consent desk /> }.into_any(),
        Screen::Check => view! { <check::Check desk /> }.into_any(),
        Screen::Round { redo, at_once } => view! { <round::RoundScreen desk redo at_once /> }.into_any(),
        Screen::Review => view! { <review::Review desk /> }.into_any(),
        Screen::Receipt => view! { <receipt::BeforeSending desk /> }.into_any(),
        Screen::Sending => view! { <sending::Sending desk /> }.into_any(),
        Screen::Thanks => view! { <thanks::Thanks desk /> }.into_any(),
    };
    view! { <div class="column">{screen}</div> }.into_any()
}

#[component]
fn Halted(desk: Desk) -> impl IntoView {
    view! {
        <Heading text=t("nav.contribute") />
        <Problem text=desk.problem />
        <Button kind="primary" text=t("try_again") press=|| _ = window().location().reload() />
    }
}
