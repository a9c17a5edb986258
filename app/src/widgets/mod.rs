//! Parts that more than one page shows.

mod confirm;
mod copy;
mod double_press;
mod mic;
mod player;
mod undo;
mod waveform;

pub use confirm::confirm;
pub use copy::CopyButton;
pub use double_press::{KeyPresses, ignore_double_clicks};
use leptos::html::H1;
use leptos::prelude::*;
pub use mic::{ChosenMicrophone, Mic, MicChoice, MicProblem, advice};
pub use player::Player;
pub use undo::{Undo, UndoNotice};
pub use waveform::Waveform;

/// One of the symbols in `assets/icons/sprite.svg`.
#[component]
pub fn Icon(name: &'static str) -> impl IntoView {
    view! {
        <svg class="icon" aria-hidden="true">
            <use href=format!("#icon-{name}") />
        </svg>
    }
}

/// A screen's heading. It names the tab, and takes the focus so that a screen reader starts there.
#[component]
pub fn Heading(text: String, #[prop(optional)] unseen: bool) -> impl IntoView {
    document().set_title(&format!("{text} · Sayso"));
    let heading = NodeRef::<H1>::new();
    heading.on_load(|heading| {
        _ = heading.focus();
        window().scroll_to_with_x_and_y(0.0, 0.0);
    });
    view! {
        <h1 node_ref=heading tabindex="-1" class:unseen=unseen>
            {text}
        </h1>
    }
}

/// Announced as soon as there is one.
#[component]
pub fn Problem(#[prop(into)] text: Signal<Option<String>>) -> impl IntoView {
    move || {
        text.get().map(|text| {
            view! {
                <p class="notice danger" role="alert">
                    <Icon name="alert" />
                    <span>{text}</span>
                </p>
            }
        })
    }
}

#[component]
pub fn Button(
    #[prop(into)] text: Signal<String>,
    #[prop(optional)] icon: Option<&'static str>,
    /// `primary` or `quiet`.
    #[prop(optional)]
    kind: &'static str,
    #[prop(optional, into)] disabled: Signal<bool>,
    #[prop(into)] press: Callback<()>,
) -> impl IntoView {
    view! {
        <button type="button" class=format!("button {kind}") disabled=disabled on:click=move |_| press.run(())>
            {icon.map(|name| view! { <Icon name /> })}
            {text}
        </button>
    }
}
