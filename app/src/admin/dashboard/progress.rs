//! How far each word and each split has come.

use leptos::prelude::*;
use sayso_campaign::wire::admin::{ClipFilter, SplitSize, WordProgress};

use super::{Bar, Board, counted, figure};

#[component]
pub fn Words(board: Board) -> impl IntoView {
    let row = move |WordProgress { label, goal, clips }| {
        let filter = ClipFilter { word: Some(label.clone()), ..ClipFilter::default() };
        let waiting = (clips.waiting > 0).then(|| format!(" + {}", figure(clips.waiting)));
        let goal_text = if goal > 0 { format!(" of {}", figure(goal)) } else { ", not listed now".into() };
        view! {
            <li>
                <button type="button" class="link" dir="auto" on:click=move |_| board.browse(filter.clone())>
                    {label}
                </button>
                <span>
                    <strong>{figure(clips.accepted)}</strong>
                    <span class="small">{waiting}{goal_text}</span>
                </span>
                <Bar solid=clips.accepted faint=clips.waiting whole=goal />
            </li>
        }
    };
    view! {
        <section class="card whole">
            <div class="ends">
                <h2>"Words against their goals"</h2>
                <p class="legend small">
                    <span></span>
                    "accepted"
                    <span class="faint"></span>
                    "waiting"
                </p>
            </div>
            <ul class="bars goals">{move || board.overview.read().words.iter().cloned().map(row).collect_view()}</ul>
        </section>
    }
}

#[component]
pub fn Splits(board: Board) -> impl IntoView {
    let rows = move || {
        let (splits, all) = board.overview.with(|overview| (overview.splits.clone(), overview.clips));
        let row = |SplitSize { split, speakers, clips }| {
            let waiting = (clips.waiting > 0).then(|| format!(" + {} waiting", figure(clips.waiting)));
            view! {
                <li>
                    <span>{split.name()}<span class="small">", " {counted(speakers, "speaker")}</span></span>
                    <span>
                        <strong>{figure(clips.accepted)}</strong>
                        <span class="small">{waiting}</span>
                    </span>
                    <Bar solid=clips.accepted faint=clips.waiting whole=all.accepted + all.waiting />
                </li>
            }
        };
        splits.into_iter().map(row).collect_view()
    };
    view! {
        <section class="card">
            <h2>"Splits"</h2>
            <ul class="bars">{rows}</ul>
            <p class="small">
                "A speaker’s id decides their split: one in ten goes to validation, and one to testing."
            </p>
        </section>
    }
}
