use leptos::prelude::*;

use super::about::About;
use super::facts::EarlierSpeakers;
use super::next_speaker::NextSpeaker;
use super::receipt::ReceiptCard;
use crate::controller::Controller;
use crate::route::Route;
use crate::texts::t;
use crate::widgets::{Heading, Icon};

#[component]
pub fn Thanks(visit: Controller) -> impl IntoView {
    let receipt = visit.peek(|visit| visit.current().receipt().cloned());
    let has_receipt = receipt.is_some();
    let questions = visit.peek(|visit| Some(visit.campaign()?.questions.clone())).filter(|asked| !asked.is_empty());
    let is_shared = visit.peek(|visit| visit.campaign().is_some_and(|campaign| campaign.shared_devices));
    let lead = match visit.peek(|visit| visit.current().invitation().cloned()) {
        _ if is_shared => "thanks.lead.shared",
        Some(_) => "thanks.lead.invited",
        None => "thanks.lead",
    };
    let onward = if is_shared {
        view! { <NextSpeaker visit kind="primary" text="thanks.next" /> }.into_any()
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
        <ReceiptCard visit />
        {questions.zip(receipt).map(|(questions, receipt)| view! { <About questions receipt /> })}
        <EarlierSpeakers visit />
        <div class="row">
            {onward} <a class="button" href=Route::Withdraw.href()>
                {t("nav.withdraw")}
            </a>
        </div>
        {(has_receipt && !is_shared).then(|| view! { <NextSpeaker visit text="thanks.forget" /> })}
    }
}
