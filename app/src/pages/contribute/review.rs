use leptos::prelude::*;
use leptos::task::spawn_local;
use sayso_visit::{Event, Slot, Step, Visit};
use uuid::Uuid;

use super::archive;
use super::facts::sentences;
use super::next_speaker::NotYou;
use super::receipt::ReceiptCard;
use super::take_row::TakeRow;
use crate::controller::Controller;
use crate::texts::{t, t_count, t_with};
use crate::widgets::{Button, Heading, Player, Problem, Undo, UndoNotice, confirm};

#[component]
pub fn Review(visit: Controller) -> impl IntoView {
    let (player, undo, campaign) = (Player::new(), Undo::new(), visit.campaign());
    let words = Memo::new(move |_| visit.with(|visit| visit.current().by_word()));
    let word = move |(text, slots): (String, Vec<Uuid>)| {
        let row = |(index, &id): (usize, _)| {
            let name = t_with("review.take", &[("n", &(index + 1)), ("word", &text)]);
            view! { <TakeRow visit player undo id name /> }
        };
        let rows = slots.iter().enumerate().map(row).collect_view();
        view! {
            <section class="card word">
                <h2 lang=campaign.language.clone() dir=campaign.prompt_direction().name()>
                    {text}
                </h2>
                <ul>{rows}</ul>
            </section>
        }
    };
    let facts = Memo::new(move |_| visit.with(|visit| sentences(&visit.current().facts())));
    let has_left_the_device =
        visit.peek(|visit| visit.current().count(|slot| slot.offered) > 0 || visit.current().saved.is_some());
    let may_be_cleared = move || {
        visit.is_persistent.get() != Some(true) && visit.with(|visit| visit.current().count(Slot::is_unsent) > 0)
    };
    view! {
        <Heading text=t("review.title") />
        <p class="lead" role="status">
            {facts}
        </p>
        <Problem text=visit.peek(Visit::is_shut_out).then(|| t("review.shut_out")) />
        {has_left_the_device.then(|| view! { <ReceiptCard visit /> })}
        <div class="words">{move || words.get().into_iter().map(&word).collect_view()}</div>
        <Show when=may_be_cleared>
            <p class="small">{t("review.may_be_cleared")}</p>
        </Show>
        <NotYou visit />
        <div class="actions">
            <Problem text=visit.notice() />
            <UndoNotice undo />
            {(!visit.peek(Visit::is_shut_out)).then(|| view! { <Actions visit /> })}
        </div>
    }
}

#[component]
fn Actions(visit: Controller) -> impl IntoView {
    let counts = Memo::new(move |_| {
        visit.with(|visit| [Slot::is_unsent, Slot::is_sent, Slot::is_pending].map(|is| visit.current().count(is)))
    });
    move || {
        let [unsent, sent, pending] = counts.get();
        let main = if !visit.peek(Visit::has_server) && unsent + sent > 0 {
            let save = move || spawn_local(async move { visit.problem.set(archive::save(visit).await.err()) });
            view! { <Button kind="primary" icon="download" text=t_count("review.save", unsent + sent) press=save /> }
                .into_any()
        } else if unsent > 0 {
            let send = move || visit.press(Event::Go(Step::Receipt));
            view! { <Button kind="primary" icon="send" text=t_count("review.send", unsent) press=send /> }.into_any()
        } else if sent > 0 {
            let finish = move || {
                spawn_local(async move {
                    if confirm(&t("review.finish.confirm"), &t("go_on")).await {
                        visit.press(Event::Finish);
                    }
                })
            };
            view! { <Button kind="primary" icon="check" text=t("review.finish") press=finish /> }.into_any()
        } else {
            ().into_any()
        };
        let carry_on = move || visit.press(Event::Go(Step::Round { redo: None, at_once: true }));
        (main, (pending > 0).then(|| view! { <Button text=t("review.continue") press=carry_on /> }))
    }
}
