//! Where clips are lost, and by whom.

use leptos::prelude::*;
use sayso_campaign::wire::admin::{ClipFilter, SpeakerTally, Stage, Verdict};

use super::{Bar, Board, counted, figure};

#[component]
pub fn Funnel(board: Board) -> impl IntoView {
    let reason = move |clips: u32, text: &str, filter: ClipFilter| {
        let text = format!("{} {text}", figure(clips));
        (clips > 0).then(|| {
            view! {
                <button type="button" class="link" on:click=move |_| board.browse(filter.clone())>
                    {text}
                </button>
            }
        })
    };
    let stages = move || {
        let (clips, overruns) = board.overview.with(|overview| (overview.clips, overview.overruns));
        let stage = |(place, Stage { name, passed, stopped })| {
            let lost = |&verdict: &Verdict| {
                reason(
                    clips.of(verdict),
                    verdict.description(),
                    ClipFilter { verdict: Some(verdict), ..ClipFilter::default() },
                )
            };
            let flagged = ClipFilter { overruns: Some(true), ..ClipFilter::default() };
            view! {
                <li>
                    <span>{name}</span>
                    <strong>{figure(passed)}</strong>
                    <Bar
                        solid=passed
                        faint=if stopped.contains(&Verdict::Waiting) { clips.waiting } else { 0 }
                        whole=clips.total()
                    />
                    <span class="reasons">
                        {stopped.iter().map(lost).collect_view()}
                        {reason(if place == 0 { overruns } else { 0 }, "with speech cut off", flagged)}
                    </span>
                </li>
            }
        };
        clips.funnel().into_iter().enumerate().map(stage).collect_view()
    };
    view! {
        <section class="card">
            <h2>"Quality control"</h2>
            <ol class="bars funnel">{stages}</ol>
        </section>
    }
}

#[component]
pub fn Losing(board: Board) -> impl IntoView {
    let row = move |SpeakerTally { speaker, clips }| {
        let cause =
            Verdict::ALL[2..].iter().max_by_key(|&&verdict| clips.of(verdict)).map(|verdict| verdict.description());
        let filter = ClipFilter { speaker: Some(speaker.clone()), ..ClipFilter::default() };
        view! {
            <li>
                <span>
                    <button type="button" class="link code" on:click=move |_| board.browse(filter.clone())>
                        {speaker}
                    </button>
                    <span class="small">" " {cause}</span>
                </span>
                <span>{format!("{} of {}", figure(clips.lost()), counted(clips.total(), "clip"))}</span>
                <Bar solid=clips.lost() whole=clips.total() />
            </li>
        }
    };
    let losing = Memo::new(move |_| board.overview.read().losing.clone());
    view! {
        <section class="card">
            <h2>"Speakers who lose most"</h2>
            {move || losing.read().is_empty().then(|| view! { <p class="small">"No one has lost a clip."</p> })}
            <ul class="bars losses">{move || losing.get().into_iter().map(row).collect_view()}</ul>
        </section>
    }
}
