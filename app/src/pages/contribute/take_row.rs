use leptos::html::Li;
use leptos::prelude::*;
use leptos::task::spawn_local;
use sayso_audio::take::Fault;
use sayso_campaign::Prompt;
use sayso_visit::{Delivery, Event, Slot, Take};
use uuid::Uuid;

use crate::controller::Controller;
use crate::storage;
use crate::texts::{t, t_with};
use crate::widgets::{Icon, Player, Undo, Waveform};

async fn play(player: Player, take: Uuid) -> Result<(), String> {
    player.play(take.to_string(), &storage::audio(take).await.map_err(|error| error.0)?, "audio/ogg").await
}

async fn delete(visit: Controller, undo: Undo, prompt: Prompt, take: Take, name: String) -> Result<(), String> {
    // A take whose audio is missing can still be deleted.
    let (contribution, ogg) = (visit.peek(|visit| visit.current().id), storage::audio(take.id).await.ok());
    visit.apply(Event::Delete(prompt.slot)).await?;
    visit.bookmark.set(Some(prompt.slot));
    if let Some(ogg) = ogg {
        let take = Take { delivery: Delivery::Unsent, ..take };
        let put_back = move || attempt(visit, visit.record(contribution, prompt, take, ogg));
        undo.offer(t_with("review.deleted", &[("take", &name)]), put_back);
    }
    Ok(())
}

fn attempt(visit: Controller, step: impl Future<Output = Result<(), String>> + 'static) {
    spawn_local(async move { visit.problem.set(step.await.err()) });
}

#[component]
pub fn TakeRow(visit: Controller, player: Player, undo: Undo, id: Uuid, name: String) -> impl IntoView {
    let slot = Memo::new(move |_| visit.with(|visit| visit.current().slot(id).cloned()));
    let name = StoredValue::new(name);
    let button = move |icon, action: &str, press: Callback<()>| {
        let label = t_with(action, &[("take", &name.get_value())]);
        view! {
            <button
                type="button"
                class="icon-button"
                aria-label=label.clone()
                title=label
                on:click=move |_| press.run(())
            >
                <Icon name=icon />
            </button>
        }
    };
    let content = move || {
        let Slot { prompt, take, .. } = slot.get()?;
        let again = prompt.clone();
        let redo = Callback::new(move |()| visit.press(Event::Go(visit.peek(|visit| visit.redo(&again)))));
        let Some(take) = take else {
            return Some(
                view! {
                    <span class="picture small">{t("review.empty")}</span>
                    {button("mic", "review.record", redo)}
                }
                .into_any(),
            );
        };
        let (take_id, note, bars) = (take.id, note(&take), take.outline.clone());
        let delete = move |()| attempt(visit, delete(visit, undo, prompt.clone(), take.clone(), name.get_value()));
        Some(
            view! {
                {button("play", "review.play", Callback::new(move |()| attempt(visit, play(player, take_id))))}
                <span class="picture" class:playing=move || player.is_playing(&take_id.to_string())>
                    <Waveform bars />
                    {note.map(|(kind, text)| view! { <span class=format!("tag {kind}")>{text}</span> })}
                </span>
                {button("redo", "review.redo", redo)}
                {button("delete", "review.delete", Callback::new(delete))}
            }
            .into_any(),
        )
    };
    let row = NodeRef::<Li>::new();
    Effect::new(move || {
        if let Some(row) = row.get().filter(|_| visit.bookmark.get() == Some(id)) {
            visit.bookmark.set(None);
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
