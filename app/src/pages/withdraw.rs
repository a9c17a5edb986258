use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::{spawn_local, spawn_local_scoped_with_cancellation};
use sayso_campaign::Receipt;
use sayso_visit::{Event, Visit, Withdrawal};

use super::contribute::ReceiptField;
use crate::api;
use crate::controller::Controller;
use crate::texts::{t, t_count};
use crate::widgets::{Button, Heading, Icon, Problem};

#[component]
pub fn Withdraw(visit: Controller) -> impl IntoView {
    let (typed, problem, has_server) = (RwSignal::new(String::new()), RwSignal::new(None), RwSignal::new(true));
    let lock = StoredValue::new_local(None);
    on_cleanup(move || visit.dispatch(Event::Left));
    spawn_local_scoped_with_cancellation(async move { has_server.set(!matches!(api::campaign().await, Ok(None))) });
    Effect::new(move || {
        typed.track();
        problem.set(None);
        visit.dispatch(Event::EditReceipt);
    });
    // Enter only ever finds, so that a second one cannot delete.
    let find = move |event: SubmitEvent| {
        event.prevent_default();
        let Ok(receipt) = Receipt::try_from(typed.get()) else { return problem.set(Some(t("withdraw.malformed"))) };
        spawn_local(async move {
            // Without the lock, it is the other tab that has the takes, and that forgets them.
            if lock.try_with_value(Option::is_none) == Some(true)
                && let Ok(held) = visit.lock_and_load().await
            {
                lock.try_set_value(Some(held));
            }
            visit.press(Event::FindClips(receipt));
        });
    };
    let stage = Memo::new(move |_| visit.with(|visit| visit.withdrawal().clone()));
    let problem = Memo::new(move |_| match has_server.get() {
        true => {
            problem.get().or_else(|| visit.with(|visit| visit.withdrawal_problem().cloned())).or(visit.problem.get())
        }
        false => Some(t("withdraw.no_server")),
    });
    let news = move || {
        let (kind, icon, text) = match stage.get() {
            Withdrawal::Asking => return None,
            Withdrawal::Found { clips, unsent } => ("notice warning", "alert", warning(clips as usize, unsent)),
            Withdrawal::Deleted(0) => ("notice", "check", t("withdraw.done_with_none")),
            Withdrawal::Deleted(clips) => ("notice", "check", t_count("withdraw.done", clips as usize)),
            Withdrawal::AlreadyWithdrawn => ("notice", "check", t("withdraw.already")),
        };
        Some(view! {
            <p class=kind>
                <Icon name=icon />
                <span>{text}</span>
            </p>
        })
    };
    let is_busy = Signal::derive(move || visit.with(Visit::is_withdrawing));
    let action = move || match stage.get() {
        Withdrawal::Found { clips, .. } => {
            let text = t(if clips > 0 { "withdraw.action" } else { "withdraw.anyway" });
            let withdraw = move || visit.press(Event::Withdraw);
            view! { <Button kind="primary" icon="delete" text disabled=is_busy press=withdraw /> }.into_any()
        }
        _ => view! {
            <button class="button primary" disabled=move || !has_server.get()>
                {t("withdraw.find")}
            </button>
        }
        .into_any(),
    };
    view! {
        <form class="column" on:submit=find>
            <Heading text=t("nav.withdraw") />
            <p class="lead">{t("withdraw.lead")}</p>
            <ReceiptField typed />
            <Problem text=problem />
            <div role="status">{news}</div>
            {action}
        </form>
    }
}

fn warning(clips: usize, unsent: usize) -> String {
    let on_server = if clips > 0 { t_count("withdraw.found", clips) } else { t("withdraw.found_none") };
    if unsent > 0 { format!("{on_server} {}", t_count("withdraw.unsent", unsent)) } else { on_server }
}
