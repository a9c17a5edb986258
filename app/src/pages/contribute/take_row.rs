use leptos::html::Li;
use leptos::prelude::*;
use sayso_audio::take::Fault;
use uuid::Uuid;

use super::desk::Setback;
use super::{Desk, Screen};
use crate::sitting::{Delivery, Slot, Take};
use crate::storage;
use crate::texts::{t, t_with};
use crate::widgets::{Icon, Player, Waveform};

async fn play(player: Player, take: Uuid) -> Result<(), Setback> {
    player.play(take.to_string(), &storage::audio(take).await?, "audio/ogg").await.map_err(Setback::Device)
}

#[component]
pub fn TakeRow(desk: Desk, player: Player, id: Uuid, name: String) -> impl IntoView {
    let slot = Memo::new(move |_| desk.sitting.read().slot(id).cloned());
    // Presses wait their turn, or a slow deletion could take a later redo with it.
    let button = move |icon, action: &str, press: Callback<()>| {
        let label = t_with(action, &[("take", &name)]);
        view! {
            <button
                type="button"
                class="icon-button"
                aria-label=label.clone()
                title=label
                on:click=move |_| _ = (!desk.is_busy.get()).then(|| press.run(()))
            >
                <Icon name=icon />
            </button>
        }
    };
    let content = move || {
        let Slot { prompt, take, .. } = slot.get()?;
        let redo = Callback::new(move |()| desk.show(Screen::Round { redo: Some(prompt.clone()), at_once: true }));
        let Some(take) = take else {
            return Some(
                view! {
                    <span class="picture small">{t("review.empty")}</span>
                    {button("mic", "review.record", redo)}
                }
                .into_any(),
            );
        };
        let (take_id, note) = (take.id, note(&take));
        Some(
            view! {
                {button("play", "review.play", Callback::new(move |()| desk.attempt(play(player, take_id))))}
                <span class="picture" class:playing=move || player.is_playing(&take_id.to_string())>
                    <Waveform bars=take.outline />
                    {note.map(|(kind, text)| view! { <span class=format!("tag {kind}")>{text}</span> })}
                </span>
                {button("redo", "review.redo", redo)}
                {button("delete", "review.delete", Callback::new(move |()| desk.attempt(desk.delete(id))))}
            }
            .into_any(),
        )
    };
    let row = NodeRef::<Li>::new();
    Effect::new(move || {
        if let Some(row) = row.get().filter(|_| desk.bookmark.get() == Some(id)) {
            desk.bookmark.set(None);
            // After the heading has taken the focus, as it does on every new screen.
            request_animation_frame(move || _ = row.focus());
        }
    });
    view! {
        <li class="take" node_ref=row tabindex="-1">
            {content}
        </li>
    }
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
        (_, Some(Fault::TooLong)) => warning("tag.too_long"),
        (_, None) => None,
    }
}
