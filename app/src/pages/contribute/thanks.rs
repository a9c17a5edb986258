use leptos::prelude::*;

use super::Desk;
use super::receipt::ReceiptCard;
use super::start_over::StartOver;
use crate::route::Route;
use crate::texts::t;
use crate::widgets::{Button, Heading, Icon};

#[component]
pub fn Thanks(desk: Desk) -> impl IntoView {
    let has_receipt = desk.sitting.read_untracked().session().is_some();
    let is_shared = desk.campaign.read_untracked().shared_devices;
    let lead = match desk.sitting.read_untracked().invitation() {
        _ if is_shared => "thanks.lead.shared",
        Some(_) => "thanks.lead.invited",
        None => "thanks.lead",
    };
    let onward = if is_shared {
        view! {
            <Button
                kind="primary"
                text=t("thanks.next")
                disabled=desk.is_busy
                press=move || desk.attempt(desk.start_over())
            />
        }
        .into_any()
    } else {
        view! {
            <a class="button primary" href=Route::Listen.href()>
                {t("home.listen.action")}
            </a>
        }
        .into_any()
    };
    view! {
        <span class="badge">
            <Icon name="check" />
        </span>
        <Heading text=t("thanks.title") />
        <p class="lead">{t(lead)}</p>
        <ReceiptCard desk />
        <div class="row">
            {onward} <a class="button" href=Route::Withdraw.href()>
                {t("nav.withdraw")}
            </a>
        </div>
        {(has_receipt && !is_shared).then(|| view! { <StartOver desk text="thanks.forget" /> })}
    }
}
