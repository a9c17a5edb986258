//! Listen and Teach: the recognizer, live and on files. No audio leaves the device.

mod board;
mod controls;
mod embed;
mod engine;
mod failure;
mod file;
mod hearing;
mod history;
mod keyword;
mod live;
mod model;
mod recognizer;
mod sample;
mod spectrogram;
mod teach;
mod typed;

use std::any::Any;

use hearing::Hearing;
use leptos::html::Section;
use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;
use recognizer::Recognizer;
use wasm_bindgen::prelude::*;

use crate::language::Languages;
use crate::route::Route;
use crate::texts::t;
use crate::widgets::{Button, ChosenMicrophone, Heading};

/// Freeing it takes the page down.
#[wasm_bindgen(js_name = MountedListen)]
pub struct Mounted {
    _page: Box<dyn Any>,
}

pub fn mount(parent: web_sys::HtmlElement) -> Mounted {
    let page = || {
        provide_context(ChosenMicrophone::default());
        let (recognizer, has_texts) = (Recognizer::new(), RwSignal::new(false));
        spawn_local_scoped_with_cancellation(async move {
            Languages::load().await;
            has_texts.set(true);
        });
        move || has_texts.get().then(|| view! { <Listen recognizer teaches=Route::current() == Route::Teach /> })
    };
    Mounted { _page: Box::new(leptos::mount::mount_to(parent, page)) }
}

#[component]
fn Listen(recognizer: Recognizer, teaches: bool) -> impl IntoView {
    let hearing = Hearing::new(recognizer);
    let board = NodeRef::<Section>::new();
    let to_the_game = move || {
        board.get_untracked().inspect(|board| board.scroll_into_view());
    };
    view! {
        <div class="intro">
            <Heading text=t(if teaches { "teach.title" } else { "listen.title" }) />
            <p class="lead">{t(if teaches { "teach.lead" } else { "listen.lead" })}</p>
            {(!teaches)
                .then(|| view! { <Button kind="quiet to-the-game" icon="star" text=t("game.go") press=to_the_game /> })}
        </div>
        <div class="listen" class:teaching=teaches>
            {teaches.then(|| view! { <teach::Teach recognizer listening=hearing.mic /> })}
            <live::Live hearing>{(!teaches).then(|| view! { <typed::TypedWords recognizer /> })}</live::Live>
            {(!teaches).then(|| view! { <board::Board hearing board /> })}
            <history::History heard=hearing.heard />
            <controls::Controls recognizer mic=hearing.mic />
            <file::FileDrop recognizer />
            {(!teaches)
                .then(|| {
                    view! {
                        <model::ModelChoice recognizer />
                        <embed::Embed recognizer />
                    }
                })}
        </div>
    }
}
