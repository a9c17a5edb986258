//! Who has spoken.

use leptos::prelude::*;
use sayso_campaign::wire::admin::{ClipFilter, Speaker};

use super::tabs::Tab;
use super::{Bar, Board, counted, figure};
use crate::admin::api;

const MOST_SHOWN: usize = 50;

#[component]
pub fn Coverage(board: Board) -> impl IntoView {
    let coverage = Memo::new(move |_| board.overview.read().coverage.clone());
    let speakers = Memo::new(move |_| board.overview.read().splits.iter().map(|split| split.speakers).sum::<u32>());
    move || {
        let whole = speakers.get();
        let row = move |(value, count): (String, u32)| {
            view! {
                <li>
                    <span dir="auto">{value}</span>
                    <span>{figure(count)}</span>
                    <Bar solid=count whole />
                </li>
            }
        };
        let card = move |(field, values): (String, std::collections::BTreeMap<String, u32>)| {
            let unknown = whole.saturating_sub(values.values().sum());
            let rows = values.into_iter().take(MOST_SHOWN).chain((unknown > 0).then(|| ("not given".into(), unknown)));
            view! {
                <section class="card">
                    <h2>"Speakers by " {field.replace('_', " ")}</h2>
                    <ul class="bars">{rows.map(row).collect_view()}</ul>
                </section>
            }
        };
        coverage.get().into_iter().map(card).collect_view()
    }
}

#[component]
pub fn Speakers(board: Board) -> impl IntoView {
    let (speakers, sought) = (RwSignal::new(Vec::<Speaker>::new()), RwSignal::new(String::new()));
    // The list may be long, so it is fetched only while it is shown.
    board.watch(speakers, move || {
        let is_shown = board.tab.get() == Tab::People;
        async move { if is_shown { api::speakers().await } else { Ok(Vec::new()) } }
    });
    let row = move |Speaker { id, name, clips, fields }| {
        let filter = ClipFilter { speaker: Some(id.clone()), ..ClipFilter::default() };
        view! {
            <li>
                <div class="about">
                    <button type="button" class="link code" on:click=move |_| board.browse(filter.clone())>
                        {id}
                    </button>
                    <strong dir="auto">{name}</strong>
                    <span class="small">{counted(clips, "clip")}</span>
                    {fields.into_values().map(|value| view! { <bdi class="tag plain">{value}</bdi> }).collect_view()}
                </div>
            </li>
        }
    };
    let list = move || {
        let (sought, all) = (sought.get().trim().to_lowercase(), speakers.read());
        let mut found = all.iter().filter(|one| one.id.contains(&sought) || one.name.to_lowercase().contains(&sought));
        let rows = found.by_ref().take(MOST_SHOWN).cloned().map(row).collect_view();
        let others = Some(found.count() as u32).filter(|&others| others > 0);
        view! {
            <ul class="items">{rows}</ul>
            {others.map(|others| view! { <p class="small">"And " {counted(others, "other")} "."</p> })}
        }
    };
    view! {
        <section class="card whole">
            <h2>"Speakers"</h2>
            <p class="small">"Which name became which id. Only you see the names: they go into no export."</p>
            <label class="field">
                <span>"Find a name or an id"</span>
                <input type="search" dir="auto" bind:value=sought />
            </label>
            {list}
        </section>
    }
}
