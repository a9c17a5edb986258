use leptos::prelude::*;
use uuid::Uuid;

use super::receipt::ReceiptCard;
use super::start_over::StartOver;
use super::take_row::TakeRow;
use super::{Desk, Screen, archive};
use crate::texts::{t, t_count, t_with};
use crate::widgets::{Button, Heading, Player, Problem};

#[component]
pub fn Review(desk: Desk) -> impl IntoView {
    let player = Player::new();
    let (language, direction) =
        desk.campaign.with_untracked(|campaign| (campaign.language.clone(), campaign.direction.name()));
    let words = Memo::new(move |_| desk.sitting.read().by_word());
    let word = move |(text, slots): (String, Vec<Uuid>)| {
        let row = |(index, &id): (usize, _)| {
            let name = t_with("review.take", &[("n", &(index + 1)), ("word", &text)]);
            view! { <TakeRow desk player id name /> }
        };
        let rows = slots.iter().enumerate().map(row).collect_view();
        view! {
            <section class="card word">
                <h2 lang=language.clone() dir=direction>
                    {text}
                </h2>
                <ul>{rows}</ul>
            </section>
        }
    };
    let summary = move || match (desk.sitting.read().takes().count(), desk.sitting.read().sent()) {
        (0, _) => t("review.none"),
        (takes, 0) => t_count("review.unsent", takes),
        (takes, sent) => t_with("review.sent", &[("sent", &sent), ("total", &takes)]),
    };
    let was_offered = desk.sitting.read_untracked().slots.iter().any(|slot| slot.offered);
    view! {
        <Heading text=t("review.title") />
        <p class="lead" role="status">
            {summary}
        </p>
        {was_offered.then(|| view! { <ReceiptCard desk /> })}
        <div class="words">{move || words.get().into_iter().map(&word).collect_view()}</div>
        <StartOver desk />
        <Actions desk />
    }
}

#[component]
fn Actions(desk: Desk) -> impl IntoView {
    let buttons = move || {
        let sitting = desk.sitting.read();
        let (takes, unsent) = (sitting.takes().count(), sitting.unsent().count());
        let main = if !desk.has_server.get() && takes > 0 {
            let save = move || desk.attempt(archive::save(desk));
            view! { <Button kind="primary" icon="download" text=t_count("review.save", takes) press=save /> }.into_any()
        } else if unsent > 0 {
            let send = move || desk.show(Screen::Receipt);
            view! { <Button kind="primary" icon="send" text=t_count("review.send", unsent) disabled=desk.is_busy press=send /> }.into_any()
        } else if sitting.sent() > 0 {
            let finish = move || desk.attempt(desk.finish());
            view! { <Button kind="primary" icon="check" text=t("review.finish") disabled=desk.is_busy press=finish /> }
                .into_any()
        } else {
            ().into_any()
        };
        let carry_on = move || desk.show(Screen::Round { redo: None, at_once: true });
        (
            main,
            (!sitting.pending().is_empty())
                .then(|| view! { <Button text=t("review.continue") disabled=desk.is_busy press=carry_on /> }),
        )
    };
    view! {
        <div class="actions">
            <Problem text=desk.problem />
            {buttons}
        </div>
    }
}
