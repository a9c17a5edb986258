//! The pages behind a token: the review, and the organiser's dashboard.

mod api;
mod dashboard;
mod review;

use std::any::Any;

use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;
use sayso_campaign::Campaign;
use wasm_bindgen::prelude::*;

use crate::api::Failure;
use crate::language::Languages;
use crate::route::Route;
use crate::texts::t;
use crate::widgets::{ChosenMicrophone, Heading, Problem};

/// Freeing it takes the page down.
#[wasm_bindgen]
pub struct Mounted {
    _page: Box<dyn Any>,
}

pub fn mount(parent: web_sys::HtmlElement) -> Mounted {
    Mounted { _page: Box::new(leptos::mount::mount_to(parent, Office)) }
}

#[component]
fn Office() -> impl IntoView {
    provide_context(ChosenMicrophone::default());
    let (route, entry) = (Route::current(), RwSignal::new(None));
    spawn_local_scoped_with_cancellation(async move {
        let (_, entered) = futures::future::join(Languages::load(), enter()).await;
        entry.set(Some(entered.map_err(|failure| failure.message())));
    });
    move || match entry.get() {
        None => ().into_any(),
        Some(Ok(campaign)) if route == Route::Review => view! { <review::Review campaign /> }.into_any(),
        Some(Ok(campaign)) => view! { <dashboard::Dashboard campaign /> }.into_any(),
        Some(Err(problem)) => view! {
            <div class="column">
                <Heading text=t("office.closed") />
                <Problem text=Some(problem) />
            </div>
        }
        .into_any(),
    }
}

async fn enter() -> Result<Campaign, Failure> {
    if let Some(token) = Route::token() {
        api::sign_in(token).await?;
        Route::hide_token();
    }
    crate::api::campaign().await?.ok_or(Failure::Unreachable)
}
