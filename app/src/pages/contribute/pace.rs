use leptos::prelude::*;
use sayso_campaign::Pace;
use sayso_visit::Event;

use crate::controller::Controller;
use crate::texts::t;

#[component]
pub fn PaceChoice(visit: Controller) -> impl IntoView {
    let choose = move |event| {
        let pace = if event_target_checked(&event) { Pace::Own } else { Pace::Timed };
        visit.press(Event::SetPace(pace));
    };
    view! {
        <label class="tick">
            <input
                type="checkbox"
                prop:checked=move || visit.with(|visit| visit.current().pace) == Pace::Own
                on:change=choose
            />
            {t("pace.own")}
        </label>
    }
}
