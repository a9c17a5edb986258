use leptos::prelude::*;
use sayso_audio::take::Fault;
use uuid::Uuid;

use super::desk::Setback;
use super::receipt::ReceiptCard;
use super::{Desk, Screen, archive};
use crate::browser::blob::Playback;
use crate::shelf;
use crate::sitting::{Delivery, Slot, Take};
use crate::texts::{t, t_count, t_with};
use crate::widgets::{Button, Heading, Icon, Problem, Waveform};

/// The one take that is sounding.
#[derive(Clone, Copy)]
struct Player(RwSignal<Option<(Uuid, Playback)>, LocalStorage>);

impl Player {
    async fn play(self, take: Uuid) -> Result<(), Setback> {
        let playback = Playback::start(&shelf::audio(take).await?, move || _ = self.0.try_set(None)).await;
        self.0.try_set(Some((take, playback.map_err(|_| Setback::Device(t("review.cannot_play")))?)));
        Ok(())
    }

    fn is_playing(self, take: Uuid) -> bool {
        self.0.read().as_ref().is_some_and(|(playing, _)| *playing == take)
    }
}

#[component]
pub fn Review(desk: Desk) -> impl IntoView {
    let player = Player(RwSignal::new_local(None));
    let (language, direction) = desk.campaign.with_untracked(|campaign| (campaign.language.clone(), campaign.direction.name()));
    let word = |(text, slots): (String, Vec<Uuid>)| {
        let row = |(index, &id): (usize, _)| {
            let name = t_with("review.take", &[("n", &(index + 1)), ("word", &text)]);
            view! { <TakeRow desk player id name /> }
        };
        let rows = slots.iter().enumerate().map(row).collect_view();
        view! {
            <section class="card word">
                <h2 lang=language.clone() dir=direction>{text}</h2>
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
        <p class="lead" role="status">{summary}</p>
        {was_offered.then(|| view! { <ReceiptCard desk /> })}
        <div class="words">{desk.sitting.read_untracked().by_word().into_iter().map(word).collect_view()}</div>
        <Button kind="quiet" text=t("start_over") press=move || desk.start_over() />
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
            view! { <Button kind="primary" icon="send" text=t_count("review.send", unsent) press=send /> }.into_any()
        } else if sitting.sent() > 0 {
            let finish = move || desk.attempt(desk.finish());
            view! { <Button kind="primary" icon="check" text=t("review.finish") press=finish /> }.into_any()
        } else {
            ().into_any()
        };
        let carry_on = move || desk.show(Screen::Round { redo: None, at_once: true });
        (main, (!sitting.pending().is_empty()).then(|| view! { <Button text=t("review.continue") press=carry_on /> }))
    };
    view! {
        <div class="actions">
            <Problem text=desk.problem />
            {buttons}
        </div>
    }
}

#[component]
fn TakeRow(desk: Desk, player: Player, id: Uuid, name: String) -> impl IntoView {
    let slot = Memo::new(move |_| desk.sitting.read().slot(id).cloned());
    let button = move |icon, action: &str, press: Callback<()>| {
        let label = t_with(action, &[("take", &name)]);
        view! {
            <button type="button" class="icon-button" aria-label=label.clone() title=label on:click=move |_| press.run(())>
                <Icon name=icon />
            </button>
        }
    };
    let content = move || {
        let Slot { prompt, take, .. } = slot.get()?;
        let redo = Callback::new(move |()| desk.show(Screen::Round { redo: Some(prompt.clone()), at_once: true }));
        let Some(take) = take else {
            return Some(view! { <span class="picture small">{t("review.empty")}</span> {button("mic", "review.record", redo)} }.into_any());
        };
        let (take_id, note) = (take.id, note(&take));
        Some(
            view! {
                {button("play", "review.play", Callback::new(move |()| desk.attempt(player.play(take_id))))}
                <span class="picture" class:playing=move || player.is_playing(take_id)>
                    <Waveform bars=take.outline />
                    {note.map(|(kind, text)| view! { <span class=format!("tag {kind}")>{text}</span> })}
                </span>
                {button("redo", "review.redo", redo)}
                {button("delete", "review.delete", Callback::new(move |()| desk.attempt(desk.delete(id))))}
            }
            .into_any(),
        )
    };
    view! { <li class="take">{content}</li> }
}

fn note(take: &Take) -> Option<(&'static str, String)> {
    let warning = |text| Some(("warning", t(text)));
    match (&take.delivery, take.fault) {
        (Delivery::Sent, _) => Some(("", t("tag.sent"))),
        (Delivery::Refused(cause), _) => Some(("danger", cause.clone())),
        (_, Some(Fault::TooQuiet)) => warning("tag.too_quiet"),
        (_, Some(Fault::Noisy)) => warning("tag.noisy"),
        (_, Some(Fault::Clipped)) => warning("tag.clipped"),
        (_, Some(Fault::CutOff)) => warning("tag.cut_off"),
        (_, None) => None,
    }
}
