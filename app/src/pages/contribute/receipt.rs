use leptos::prelude::*;
use sayso_visit::{Event, Slot, Step};

use crate::controller::Controller;
use crate::texts::{t, t_count};
use crate::widgets::{Button, CopyButton, Heading, Problem};

#[component]
pub fn ReceiptCard(visit: Controller) -> impl IntoView {
    let receipt = visit.peek(|visit| visit.current().receipt().map(ToString::to_string));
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

#[component]
pub fn ReceiptField(typed: RwSignal<String>) -> impl IntoView {
    view! {
        <label class="field">
            <span>{t("receipt.label")}</span>
            <input
                class="code"
                dir="ltr"
                required
                autocomplete="off"
                autocapitalize="characters"
                spellcheck="false"
                placeholder="XXXX-XXXX-XXXX"
                bind:value=typed
            />
        </label>
    }
}

/// Comes before any upload, so that even someone who leaves half way can withdraw.
#[component]
pub fn BeforeSending(visit: Controller) -> impl IntoView {
    let (unsent, is_invited) =
        visit.peek(|visit| (visit.current().count(Slot::is_unsent), visit.current().invitation().is_some()));
    view! {
        <Heading text=t("receipt.title") />
        <p class="lead">{t(if is_invited { "receipt.lead.invited" } else { "receipt.lead" })}</p>
        <ReceiptCard visit />
        <div class="actions">
            <Problem text=visit.notice() />
            <Button
                kind="primary"
                icon="send"
                text=t_count("receipt.send", unsent)
                press=move || visit.press(Event::Send)
            />
            <Button text=t("back") press=move || visit.press(Event::Go(Step::Review)) />
        </div>
    }
}
