use leptos::prelude::*;

use super::Desk;
use super::receipt::ReceiptCard;
use super::start_over::StartOver;
use crate::route::Route;
use crate::texts::t;
use crate::widgets::{Heading, Icon};

#[component]
pub fn Thanks(desk: Desk) -> impl IntoView {
    let has_receipt = desk.sitting.read_untracked().session().is_some();
    view! {
        <span class="badge">
            <Icon name="check" />
        </span>
        <Heading text=t("thanks.title") />
        <p class="lead">{t("thanks.lead")}</p>
        <ReceiptCard desk />
        <div class="row">
            <a class="button primary" href=Route::Listen.href()>
                {t("home.listen.action")}
            </a>
            <a class="button" href=Route::Withdraw.href()>
                {t("nav.withdraw")}
            </a>
        </div>
        {has_receipt.then(|| view! { <StartOver desk text="thanks.forget" /> })}
    }
}
