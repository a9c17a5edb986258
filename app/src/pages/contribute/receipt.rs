use leptos::prelude::*;

use super::{Desk, Screen};
use crate::texts::{t, t_count};
use crate::widgets::{Button, CopyButton, Heading};

#[component]
pub fn ReceiptCard(desk: Desk) -> impl IntoView {
    let receipt = desk.sitting.read_untracked().session().map(|session| session.receipt.to_string());
    receipt.map(|receipt| {
        view! {
            <section class="card receipt">
                <h2>{t("receipt.label")}</h2>
                <p class="code" dir="ltr" translate="no">
                    {receipt.clone()}
                </p>
                <CopyButton label="receipt.copy" text=receipt />
            </section>
        }
    })
}

/// Comes before any upload, so that even someone who leaves half way can withdraw.
#[component]
pub fn BeforeSending(desk: Desk) -> impl IntoView {
    let unsent = desk.sitting.read_untracked().unsent().count();
    view! {
        <Heading text=t("receipt.title") />
        <p class="lead">{t("receipt.lead")}</p>
        <ReceiptCard desk />
        <div class="actions">
            <Button
                kind="primary"
                icon="send"
                text=t_count("receipt.send", unsent)
                press=move || desk.show(Screen::Sending)
            />
            <Button text=t("back") press=move || desk.show(Screen::Review) />
        </div>
    }
}
