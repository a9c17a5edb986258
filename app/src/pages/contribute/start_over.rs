use leptos::prelude::*;

use super::Desk;
use crate::texts::t;
use crate::widgets::Button;

/// For the next person at a shared device, whose voice must not join the last one's.
#[component]
pub fn StartOver(desk: Desk, #[prop(default = "start_over")] text: &'static str) -> impl IntoView {
    let start_over = move || {
        if window().confirm_with_message(&t("start_over.confirm")).unwrap_or(false) {
            desk.attempt(desk.start_over());
        }
    };
    view! { <Button kind="quiet" text=t(text) disabled=desk.is_busy press=start_over /> }
}
