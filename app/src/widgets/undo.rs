use leptos::prelude::*;

use crate::texts::t;

/// What was done, and how to take it back.
type Offer = (String, Box<dyn FnOnce()>);

/// The last step that can be taken back. It stays on offer until the next one, or until its screen is left.
#[derive(Clone, Copy)]
pub struct Undo(RwSignal<Option<Offer>, LocalStorage>);

impl Undo {
    pub fn new() -> Self {
        Self(RwSignal::new_local(None))
    }

    pub fn offer(self, done: String, take_back: impl FnOnce() + 'static) {
        self.0.try_set(Some((done, Box::new(take_back))));
    }
}

#[component]
pub fn UndoNotice(undo: Undo) -> impl IntoView {
    let take_back = move |_| {
        let offer = undo.0.write().take();
        if let Some((_, take_back)) = offer {
            take_back();
        }
    };
    let notice = move || {
        let done = undo.0.read().as_ref()?.0.clone();
        Some(view! {
            <p class="notice">
                <span>{done}</span>
                <button type="button" on:click=take_back>
                    {t("undo")}
                </button>
            </p>
        })
    };
    view! {
        <div class="undo" role="status">
            {notice}
        </div>
    }
}
