use leptos::prelude::*;
use sayso_visit::{Event, Slot};

use super::next_speaker::NextSpeaker;
use super::receipt::ReceiptCard;
use crate::controller::Controller;
use crate::texts::{t, t_with};
use crate::widgets::{Button, Heading, Icon, Problem};

#[component]
pub fn Sending(visit: Controller) -> impl IntoView {
    let total = visit.peek(|visit| visit.current().takes().count());
    let done = Memo::new(move |_| visit.with(|visit| visit.current().count(Slot::is_sent)));
    view! {
        <Heading text=t("sending.title") />
        <div class="progress">
            <span>{move || t_with("sending.progress", &[("done", &done.get()), ("total", &total)])}</span>
            <progress aria-label=t("sending.title") max=total value=done></progress>
        </div>
        <div role="status">
            <Show when=move || visit.with(|visit| visit.trouble().is_some())>
                <p class="notice warning">
                    <Icon name="clock" />
                    <span>{t("sending.waiting")}</span>
                </p>
            </Show>
        </div>
        <ReceiptCard visit />
        <div class="actions">
            <Problem text=visit.notice() />
            <Button text=t("sending.stop") press=move || visit.press(Event::StopSending) />
            {visit.campaign().shared_devices.then(|| view! { <NextSpeaker visit kind="" text="thanks.next" /> })}
        </div>
    }
}
