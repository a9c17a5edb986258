//! From the terms to the thanks. `sayso_visit` decides which screen shows and what it says, and each has a file.

mod about;
mod archive;
mod check;
mod consent;
mod facts;
mod invitation;
mod next_speaker;
mod pace;
mod receipt;
mod recorder;
mod review;
mod round;
mod sending;
mod take_row;
mod thanks;
mod unsupported;

use gloo::events::EventListener;
use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;
pub use receipt::ReceiptField;
use sayso_visit::{Event, Screen, Step};

use crate::browser::Support;
use crate::controller::Controller;
use crate::route::Route;
use crate::texts::t;
use crate::widgets::{Button, Heading, Problem};

#[component]
pub fn Contribute(visit: Controller) -> impl IntoView {
    if !Support::detect().can_try() {
        return view! { <unsupported::Unsupported /> }.into_any();
    }
    let entry = RwSignal::new(None);
    on_cleanup(move || visit.dispatch(Event::Left));
    spawn_local_scoped_with_cancellation(async move {
        visit.problem.set(None);
        let _lock = match visit.lock_and_load().await {
            Ok(lock) => lock,
            Err(problem) => return entry.set(Some(Err(problem))),
        };
        entry.set(Some(visit.apply(Event::Entered(Route::invitation())).await));
        let refresh = move |_: &_| _ = (!document().hidden()).then(|| visit.dispatch(Event::Refresh));
        let _listeners = ["online", "visibilitychange"].map(|name| EventListener::new(&window(), name, refresh));
        // The lock is held until the page is left.
        std::future::pending().await
    });
    // A screen is drawn afresh for another speaker or a changed campaign too.
    let shown = Memo::new(move |_| {
        let screen = match entry.get() {
            None => Screen::Loading,
            Some(Err(problem)) => Screen::Unavailable(problem),
            Some(Ok(())) => visit.with(|visit| visit.screen()),
        };
        visit.with(|visit| (screen, visit.current().id, visit.invitee().is_some(), visit.campaign().cloned()))
    });
    let screen = move || match shown.get().0 {
        Screen::Loading => view! {
            <p class="lead" role="status">
                {t("loading")}
            </p>
            <Problem text=visit.problem />
        }
        .into_any(),
        Screen::Unavailable(problem) => view! { <Unavailable problem /> }.into_any(),
        Screen::BadLink(problem) => view! { <invitation::BadLink visit problem /> }.into_any(),
        Screen::Uninvited => view! { <invitation::Uninvited visit /> }.into_any(),
        Screen::Handover => view! { <invitation::Handover visit /> }.into_any(),
        Screen::ConfirmSpeaker => view! { <next_speaker::ConfirmSpeaker visit /> }.into_any(),
        Screen::Consent => view! { <consent::Consent visit /> }.into_any(),
        Screen::At(Step::Check) => view! { <check::Check visit /> }.into_any(),
        Screen::At(Step::Round { redo, at_once }) => view! { <round::RoundScreen visit redo at_once /> }.into_any(),
        Screen::At(Step::Review) => view! { <review::Review visit /> }.into_any(),
        Screen::At(Step::Receipt) => view! { <receipt::BeforeSending visit /> }.into_any(),
        Screen::At(Step::Saved) => view! { <archive::Saved visit /> }.into_any(),
        Screen::Sending => view! { <sending::Sending visit /> }.into_any(),
        Screen::Thanks => view! { <thanks::Thanks visit /> }.into_any(),
    };
    view! { <div class="column">{screen}</div> }.into_any()
}

#[component]
fn Unavailable(problem: String) -> impl IntoView {
    view! {
        <Heading text=t("nav.contribute") />
        <Problem text=Some(problem) />
        <Button kind="primary" text=t("try_again") press=|| _ = window().location().reload() />
    }
}
