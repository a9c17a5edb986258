//! What stands around every page.

use leptos::prelude::*;

use crate::browser::offline;
use crate::language::{LanguageChoice, Languages};
use crate::pages::{Contribute, Desk, Home, Listen, Office, Withdraw};
use crate::route::Route;

use crate::texts::t;
use crate::widgets::{ChosenMicrophone, Icon, ignore_double_clicks};

pub fn mount() {
    ignore_double_clicks();
    wasm_bindgen_futures::spawn_local(async {
        let languages = Languages::load().await;
        if let Some(placeholder) = document().get_element_by_id("loading") {
            placeholder.remove();
        }
        leptos::mount::mount_to_body(|| view! { <Shell languages /> });
    });
}

#[component]
fn Shell(languages: Languages) -> impl IntoView {
    let route = RwSignal::new(Route::current());
    offline::keep("page");
    if offline::is_installed() {
        offline::keep("recognizer");
    }

    window_event_listener(leptos::ev::hashchange, move |_| route.set(Route::current()));
    provide_context(ChosenMicrophone::default());
    // It outlives its page, so a take that is being saved as the volunteer leaves is not lost.
    let desk = Desk::new();
    // For someone who pressed Send with no network, and has now opened the site or the app again.
    leptos::task::spawn_local(async move {
        if desk.load().await.is_ok() && desk.sitting.read_untracked().sending && Route::current() == Route::Home {
            _ = window().location().replace(Route::Contribute.href());
        }
    });
    let is_held_up = move || desk.sitting.read().sending && route.get() != Route::Contribute;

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
            )>
                {link(Route::Contribute, "nav.contribute")} {link(Route::Listen, "nav.listen")}
                {link(Route::Teach, "nav.teach")}
            </nav>
        </header>
        <main>
            <Show when=is_held_up>
                <p class="notice warning held">{link(Route::Contribute, "sending.held")}</p>
            </Show>
            {move || match route.get() {
                Route::Home => view! { <Home /> }.into_any(),
                Route::Contribute => view! { <Contribute desk /> }.into_any(),
                Route::Listen => view! { <Listen /> }.into_any(),
                Route::Teach => view! { <Listen teaches=true /> }.into_any(),
                Route::Withdraw => view! { <Withdraw /> }.into_any(),
                Route::Review | Route::Dashboard => view! { <Office /> }.into_any(),
            }}
        </main>
        <footer>
            <span>{t("footer.promise")}</span>
            {link(Route::Withdraw, "nav.withdraw")}
            <LanguageChoice languages />
        </footer>
    }
}
