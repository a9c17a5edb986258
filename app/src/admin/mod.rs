//! The pages behind a token: the review, and the organiser's dashboard.

mod api;
mod dashboard;
mod review;
mod sign_in;
mod upload;

use std::any::Any;

use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;
use sayso_campaign::Campaign;
use sayso_campaign::wire::admin::SignedIn;
use wasm_bindgen::prelude::*;

use crate::api::Failure;
use crate::language::Languages;
use crate::route::Route;
use crate::texts::t;
use crate::widgets::{ChosenMicrophone, Heading, Icon, Problem};

/// Freeing it takes the page down.
#[wasm_bindgen]
pub struct Mounted {
    _page: Box<dyn Any>,
}

pub fn mount(parent: web_sys::HtmlElement) -> Mounted {
    Mounted { _page: Box::new(leptos::mount::mount_to(parent, Admin)) }
}

#[component]
fn Admin() -> impl IntoView {
    provide_context(ChosenMicrophone::default());
    let (route, entry) = (Route::current(), RwSignal::new(None));
    spawn_local_scoped_with_cancellation(async move {
        let (_, entered) = futures::future::join(Languages::load(), enter(route)).await;
        entry.set(Some(entered.map_err(|failure| failure.message())));
    });
    let closed = |problem| {
        view! {
            <div class="column">
                <Heading text=t("office.closed") />
                <Problem text=Some(problem) />
            </div>
        }
        .into_any()
    };
    move || match entry.get() {
        None => ().into_any(),
        Some(Ok((campaign, _))) if route == Route::Dashboard => view! { <dashboard::Dashboard campaign /> }.into_any(),
        Some(Ok((campaign, Some(reviewer)))) => view! { <review::Review campaign reviewer /> }.into_any(),
        Some(Ok((_, None))) => closed(t("api.bad_link")),
        Some(Err(problem)) => closed(problem),
    }
}

async fn enter(route: Route) -> Result<(Campaign, Option<SignedIn>), Failure> {
    let signed_in = sign_in::for_tab(route).await?;
    Ok((crate::api::campaign().await?.ok_or(Failure::Unreachable)?, signed_in))
}

/// Something to know, which stops no work.
#[component]
fn Warning(#[prop(into)] text: Signal<Option<String>>) -> impl IntoView {
    let text = Memo::new(move |_| text.get());
    move || {
        text.get().map(|text| {
            view! {
                <p class="notice warning" role="status">
                    <Icon name="alert" />
                    <span>{text}</span>
                </p>
            }
        })
    }
}
