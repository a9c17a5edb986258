use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use sayso_campaign::Receipt;

use crate::browser::TabLock;
use crate::sitting::Sitting;
use crate::texts::{t, t_count};
use crate::widgets::{Heading, Icon, Problem};
use crate::{api, shelf};

/// Gives how many clips the server deleted.
async fn withdraw(typed: String) -> Result<usize, String> {
    let receipt = Receipt::try_from(typed).map_err(|_| t("withdraw.malformed"))?;
    if api::campaign().await.map_err(|failure| failure.message())?.is_none() {
        return Err(t("withdraw.no_server"));
    }
    let withdrawn = api::withdraw(receipt.clone()).await.map_err(|failure| failure.message())?;
    // If another tab has the takes, its next request finds that the session has ended.
    if let Some(_lock) = TabLock::acquire().await
        && let Ok(sitting) = shelf::load().await
        && sitting.session().is_some_and(|session| session.receipt == receipt)
    {
        shelf::save(&sitting, &Sitting::default(), None).await.map_err(|error| error.0)?;
    }
    Ok(withdrawn.clips as usize)
}

#[component]
pub fn Withdraw() -> impl IntoView {
    let typed = RwSignal::new(String::new());
    let outcome = RwSignal::new(None::<Result<usize, String>>);
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        outcome.set(None);
        let typed = typed.get();
        spawn_local(async move { _ = outcome.try_set(Some(withdraw(typed).await)) });
    };
    let confirmation = move || {
        let clips = outcome.get()?.ok()?;
        Some(view! {
            <p class="notice">
                <Icon name="check" />
                <span>{t_count("withdraw.done", clips)}</span>
            </p>
        })
    };
    view! {
        <form class="column" on:submit=submit>
            <Heading text=t("nav.withdraw") />
            <p class="lead">{t("withdraw.lead")}</p>
            <label class="field">
                <span>{t("receipt.label")}</span>
                <input
                    class="code"
                    required
                    autocomplete="off"
                    autocapitalize="characters"
                    spellcheck="false"
                    placeholder="XXXX-XXXX-XXXX"
                    bind:value=typed
                />
            </label>
            <Problem text=Signal::derive(move || outcome.get()?.err()) />
            <div role="status">{confirmation}</div>
            <button class="button primary">
                <Icon name="delete" />
                {t("withdraw.action")}
            </button>
        </form>
    }
}
