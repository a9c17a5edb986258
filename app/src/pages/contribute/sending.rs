use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;

use super::Desk;
use super::receipt::ReceiptCard;
use super::sender::Sender;
use crate::texts::{t, t_with};
use crate::widgets::{Button, Heading, Icon, Problem};

#[component]
pub fn Sending(desk: Desk) -> impl IntoView {
    let sender = Sender { desk, is_waiting: RwSignal::new(false) };
    // Leaving this screen holds it up: nothing is sent behind the volunteer's back.
    spawn_local_scoped_with_cancellation(async move {
        if let Err(setback) = sender.send_all().await {
            desk.report(setback).await;
        }
    });
    let total = desk.sitting.read_untracked().unsent().count();
    let done = Memo::new(move |_| total - desk.sitting.read().unsent().count());
    let is_waiting = Memo::new(move |_| sender.is_waiting.get());
    view! {
        <Heading text=t("sending.title") />
        <div class="progress">
            <span>{move || t_with("sending.progress", &[("done", &done.get()), ("total", &total)])}</span>
            <progress aria-label=t("sending.title") max=total value=done></progress>
        </div>
        <div role="status">
            <Show when=move || is_waiting.get()>
                <p class="notice warning">
                    <Icon name="clock" />
                    <span>{t("sending.waiting")}</span>
                </p>
            </Show>
        </div>
        <ReceiptCard desk />
        <div class="actions">
            <Problem text=desk.problem />
            <Button text=t("sending.stop") press=move || desk.attempt(sender.stop()) />
        </div>
    }
}
