use leptos::prelude::*;
use sayso_campaign::wire::admin::Teaching;

use super::Board;
use crate::admin::api;
use crate::route::Route;
use crate::widgets::Button;

#[component]
pub fn Teach(board: Board) -> impl IntoView {
    let (teaching, is_busy) = (RwSignal::new(Teaching::default()), RwSignal::new(false));
    board.watch(teaching, api::teaching);
    let teach = move || {
        is_busy.set(true);
        board.change(async move {
            let taught = api::teach().await;
            is_busy.try_set(false);
            taught.map(|taught| _ = teaching.try_set(taught))
        });
    };
    let forget = move || {
        board.ask_and_change("Listen will stop hearing the campaign’s words.".into(), "Remove", api::forget_teaching());
    };
    let result = move || {
        let report = teaching.get().report?;
        Some(view! {
            {report.lines().map(|line| view! { <p>{line.to_owned()}</p> }).collect_view()}
            <div class="row">
                <a class="button" href=Route::Listen.href()>
                    "Try it in Listen"
                </a>
                <a class="button" href="api/words" download="words.json">
                    "Save words.json"
                </a>
                <Button kind="quiet" text="Remove" press=forget />
            </div>
        })
    };
    let text = move || if is_busy.get() { "Teaching…" } else { "Teach the campaign’s words" }.to_owned();
    view! {
        <section class="card">
            <h2>"Recognizer"</h2>
            <p class="small">
                "It learns the words from the accepted clips, and Listen then hears them for every visitor. What it keeps is an average over speakers, and no recording."
            </p>
            <Button kind="primary" text=Signal::derive(text) disabled=is_busy press=teach />
            <div class="stack" role="status">
                {result}
            </div>
        </section>
    }
}
