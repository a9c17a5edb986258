//! What stands around every page.

use leptos::prelude::*;
use sayso_visit::Visit;

use crate::browser::offline;
use crate::controller::Controller;
use crate::language::{LanguageChoice, Languages};
use crate::pages::{Contribute, Home, Lazy, Withdraw};
use crate::route::Route;

use crate::texts::t;
use crate::widgets::{ChosenMicrophone, Icon, ignore_double_clicks};

pub fn mount() {
    ignore_double_clicks();
    wasm_bindgen_futures::spawn_local(async {
        // Texts that come late draw the page again, which loses nothing: every take is stored.
        let (arrive, arrived) = futures::channel::oneshot::channel();
        let languages = ArcRwSignal::new(Languages::load_or_later(|late| _ = arrive.send(late)).await);
        if let Some(placeholder) = document().get_element_by_id("loading") {
            placeholder.remove();
        }
        let shown = languages.clone();
        leptos::mount::mount_to_body(|| view! { <Site languages=shown /> });
        if let Ok(late) = arrived.await {
            languages.set(late);
        }
    });
}

#[component]
fn Site(languages: ArcRwSignal<Languages>) -> impl IntoView {
    let route = RwSignal::new(Route::current());
    offline::keep("page");
    if offline::is_installed() {
        offline::keep("recognizer");
    }

    window_event_listener(leptos::ev::hashchange, move |_| {
        // The dashboard's tabs are one page, which keeps its state from one to the next.
        let is_another_tab = route.get_untracked() == Route::Dashboard && Route::token().is_none();
        if !(is_another_tab && Route::current() == Route::Dashboard) {
            route.set(Route::current());
        }
    });
    provide_context(ChosenMicrophone::default());
    // It outlives its page, so a take that is being saved as the volunteer leaves is not lost.
    let visit = Controller::new();
    // For someone who pressed Send with no network, and has now opened the site or the app again.
    leptos::task::spawn_local(async move {
        visit.look().await;
        if visit.peek(has_clips_to_send) && Route::current() == Route::Home {
            _ = window().location().replace(Route::Contribute.href());
        }
    });
    move || view! { <Shell visit route languages=languages.get() /> }
}

fn has_clips_to_send(visit: &Visit) -> bool {
    visit.stored().all().any(|contribution| contribution.sending)
}

#[component]
fn Shell(visit: Controller, route: RwSignal<Route>, languages: Languages) -> impl IntoView {
    let is_held_up = move || visit.with(has_clips_to_send) && route.get() != Route::Contribute;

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
                Route::Contribute => view! { <Contribute visit /> }.into_any(),
                Route::Listen | Route::Teach => view! { <Lazy script="./listen.js" /> }.into_any(),
                Route::Withdraw => view! { <Withdraw visit /> }.into_any(),
                Route::Review | Route::Dashboard => view! { <Lazy script="./admin.js" /> }.into_any(),
            }}
        </main>
        <footer>
            <span>{t("footer.promise")}</span>
            {link(Route::Withdraw, "nav.withdraw")}
            <LanguageChoice languages />
        </footer>
    }
}
