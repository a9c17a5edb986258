use leptos::prelude::*;
use sayso_campaign::Pace;

use super::Desk;
use crate::texts::t;

#[component]
pub fn PaceChoice(desk: Desk) -> impl IntoView {
    let choose = move |event| {
        let pace = if event_target_checked(&event) { Pace::Own } else { Pace::Timed };
        desk.attempt(async move { Ok(desk.save(None, move |sitting| sitting.pace = pace).await?) });
    };
    view! {
        <label class="tick">
            <input type="checkbox" prop:checked=move || desk.sitting.read().pace == Pace::Own on:change=choose />
            {t("pace.own")}
        </label>
    }
}
