use leptos::prelude::*;

use crate::browser::Support;
use crate::texts::t;
use crate::widgets::{CopyButton, Heading, Problem};

/// Shown in place of the terms, so that no one agrees and only then finds that they cannot record.
#[component]
pub fn Unsupported() -> impl IntoView {
    let is_http = Support::detect() == Support::NotHttps;
    view! {
        <div class="column">
            <Heading text=t("unsupported.title") />
            <Problem text=Some(t(if is_http { "mic.not_https" } else { "mic.unsupported" })) />
            {(!is_http).then(WayOut)}
        </div>
    }
}

/// Ways to carry the address over to a real browser.
#[component]
pub fn WayOut() -> impl IntoView {
    let address = window().location().href().unwrap_or_default();
    let is_android = window().navigator().user_agent().is_ok_and(|agent| agent.contains("Android"));
    let intent = address.split_once("://").filter(|_| is_android).map(|(scheme, rest)| {
        view! {
            <a class="button" href=format!("intent://{rest}#Intent;scheme={scheme};end")>
                {t("unsupported.open")}
            </a>
        }
    });
    view! { <div class="row">{intent} <CopyButton label="unsupported.copy" text=address /></div> }
}
