//! What stands around every page.

use leptos::prelude::*;

use crate::pages::{Contribute, Desk, Home, Listen, Withdraw};
use crate::route::Route;
use crate::texts::t;
use crate::widgets::{ChosenMicrophone, Icon};

pub fn mount() {
    if let Some(placeholder) = document().get_element_by_id("loading") {
        placeholder.remove();
    }
    leptos::mount::mount_to_body(Shell);
}

#[component]
fn Shell() -> impl IntoView {
    let route = RwSignal::new(Route::current());
    window_event_listener(leptos::ev::hashchange, move |_| route.set(Route::current()));
    provide_context(ChosenMicrophone::default());
    // It outlives its page, so a take that is being saved as the volunteer leaves is not lost.
    let desk = Desk::new();

    let link = move |to: Route, text: &str| {
        view! {
            <a href=to.href() aria-current=move || (route.get() == to).then_some("page")>
                {t(text)}
            </a>
        }
    };
    view! {
        <header class="masthead">
            <a class="brand" href=Route::Home.href()>
                <Icon name="logo" />
                "Sayso"
            </a>
            <nav aria-label=t(
                "nav.label",
            )>{link(Route::Contribute, "nav.contribute")} {link(Route::Listen, "nav.listen")}</nav>
        </header>
        <main>
            {move || match route.get() {
                Route::Home => view! { <Home /> }.into_any(),
                Route::Contribute => view! { <Contribute desk /> }.into_any(),
                Route::Listen => view! { <Listen /> }.into_any(),
                Route::Withdraw => view! { <Withdraw /> }.into_any(),
            }}
        </main>
        <footer>
            <span>{t("footer.promise")}</span>
            {link(Route::Withdraw, "nav.withdraw")}
        </footer>
    }
}
