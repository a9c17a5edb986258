use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use sayso_campaign::Receipt;

use crate::browser::TabLock;
use crate::sitting::Sitting;
use crate::texts::{t, t_count};
use crate::widgets::{Heading, Icon, Problem};
use crate::{api, storage};

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Asking,
    /// With how many clips the receipt has.
    Found(usize),
    Deleted(usize),
}

/// From asking to found, or from found to deleted.
async fn advance(step: Step, typed: String) -> Result<Step, String> {
    let receipt = Receipt::try_from(typed).map_err(|_| t("withdraw.malformed"))?;
    if api::campaign().await.map_err(|failure| failure.message())?.is_none() {
        return Err(t("withdraw.no_server"));
    }
    if !matches!(step, Step::Found(_)) {
        return Ok(Step::Found(api::count(receipt).await.map_err(|failure| failure.message())?.clips as usize));
    }
    let withdrawn = api::withdraw(receipt.clone()).await.map_err(|failure| failure.message())?;
    // If another tab has the takes, its next request finds that the session has ended.
    if let Some(_lock) = TabLock::acquire().await
        && let Ok(sitting) = storage::load().await
        && sitting.session().is_some_and(|session| session.receipt == receipt)
    {
        storage::save(&sitting, &Sitting::default(), None).await.map_err(|error| error.0)?;
    }
    Ok(Step::Deleted(withdrawn.clips as usize))
}

#[component]
pub fn Withdraw() -> impl IntoView {
    let (typed, step) = (RwSignal::new(String::new()), RwSignal::new(Step::Asking));
    let (problem, is_busy) = (RwSignal::new(None), RwSignal::new(false));
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        if is_busy.get() {
            return;
        }
        problem.set(None);
        is_busy.set(true);
        let advancing = advance(step.get(), typed.get());
        spawn_local(async move {
            problem.try_set(advancing.await.map(|next| step.try_set(next)).err());
            is_busy.try_set(false);
        });
    };
    let news = move || {
        let (kind, icon, text) = match step.get() {
            Step::Asking => return None,
            Step::Found(clips) => ("notice warning", "alert", t_count("withdraw.found", clips)),
            Step::Deleted(clips) => ("notice", "check", t_count("withdraw.done", clips)),
        };
        Some(view! {
            <p class=kind>
                <Icon name=icon />
                <span>{text}</span>
            </p>
        })
    };
    let is_found = move || matches!(step.get(), Step::Found(_));
    view! {
        <form class="column" on:submit=submit>
            <Heading text=t("nav.withdraw") />
            <p class="lead">{t("withdraw.lead")}</p>
            <label class="field">
                <span>{t("receipt.label")}</span>
                <input
                    class="code"
                    dir="ltr"
                    required
                    readonly=is_busy
                    autocomplete="off"
                    autocapitalize="characters"
                    spellcheck="false"
                    placeholder="XXXX-XXXX-XXXX"
                    bind:value=typed
                    on:input=move |_| step.set(Step::Asking)
                />
            </label>
            <Problem text=problem />
            <div role="status">{news}</div>
            <button class="button primary">
                {move || is_found().then(|| view! { <Icon name="delete" /> })}
                {move || t(if is_found() { "withdraw.action" } else { "withdraw.find" })}
            </button>
        </form>
    }
}
