use leptos::prelude::*;

use crate::route::Route;

/// Each has an address, such as `#/dashboard?clips`.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Overview,
    Clips,
    People,
    Dataset,
    Settings,
}

impl Tab {
    const ALL: [Self; 5] = [Self::Overview, Self::Clips, Self::People, Self::Dataset, Self::Settings];

    pub fn current() -> Option<Self> {
        let hash = window().location().hash().ok()?;
        Self::ALL.into_iter().find(|tab| tab.href() == hash)
    }

    /// A changed address would have the whole page drawn again, so it is only added to the history.
    pub fn open(self, shown: RwSignal<Self>) {
        if Self::current() != Some(self) {
            _ = window().history().and_then(|history| history.push_state_with_url(&0.into(), "", Some(&self.href())));
        }
        shown.try_set(self);
        window().scroll_to_with_x_and_y(0.0, 0.0);
    }

    fn name(self) -> &'static str {
        ["Overview", "Clips", "People", "Dataset", "Settings"][self as usize]
    }

    fn href(self) -> String {
        format!("{}?{}", Route::Dashboard.href(), self.name().to_lowercase())
    }
}

#[component]
pub fn Tabs(tab: RwSignal<Tab>) -> impl IntoView {
    let going_back = window_event_listener(leptos::ev::popstate, move |_| tab.set(Tab::current().unwrap_or_default()));
    on_cleanup(move || going_back.remove());
    let link = move |to: Tab| {
        let open = move |event: leptos::ev::MouseEvent| {
            if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
                event.prevent_default();
                to.open(tab);
            }
        };
        view! {
            <a href=to.href() aria-current=move || (tab.get() == to).then_some("page") on:click=open>
                {to.name()}
            </a>
        }
    };
    view! {
        <nav class="tabs whole" aria-label="Dashboard">
            {Tab::ALL.map(link).into_iter().collect_view()}
        </nav>
    }
}
