//! Browsing, playing and overruling clips.

use leptos::prelude::*;
use sayso_campaign::wire::admin::{ClipDetails, ClipFilter, Link, Role, Verdict};

use super::{Board, PlayButton, counted};
use crate::admin::api;
use crate::widgets::{Button, UndoNotice};

const PAGE: u32 = ClipFilter::PAGE as u32;

#[component]
pub fn Clips(board: Board) -> impl IntoView {
    let (filter, clips) = (board.filter, RwSignal::new(Vec::<ClipDetails>::new()));
    board.watch(clips, move || {
        let asked = filter.get();
        async move { api::clips(&asked).await }
    });
    let skip = move || filter.read().skip.unwrap_or_default();
    let row = move |id: String| {
        let clip = Memo::new(move |_| clips.read().iter().find(|clip| clip.id == id).cloned());
        view! { <li>{move || clip.get().map(|clip| view! { <Row board clip /> })}</li> }
    };
    let has_more = move || clips.read().len() == ClipFilter::PAGE;
    let has_pages = move || skip() > 0 || has_more();
    view! {
        <section class="card whole" aria-labelledby="clips">
            <h2 id="clips">"Clips"</h2>
            <Filters board />
            <Show when=move || !clips.read().is_empty()>
                <RulingsOnAll board />
            </Show>
            {move || clips.read().is_empty().then(|| view! { <p class="small">"No clips match."</p> })}
            <ul class="items clips">
                <For each=move || ids(&clips.read()) key=String::clone children=row />
            </ul>
            <UndoNotice undo=board.undo />
            <Show when=has_pages>
                <div class="row">
                    <Button
                        text="Newer"
                        disabled=Signal::derive(move || skip() == 0)
                        press=move || {
                            let to = skip() - PAGE;
                            filter.write().skip = Some(to);
                        }
                    />
                    <Button
                        text="Older"
                        disabled=Signal::derive(move || !has_more())
                        press=move || {
                            let to = skip() + PAGE;
                            filter.write().skip = Some(to);
                        }
                    />
                </div>
            </Show>
        </section>
    }
}

fn ids(clips: &[ClipDetails]) -> Vec<String> {
    clips.iter().map(|clip| clip.id.clone()).collect()
}

#[component]
fn Filters(board: Board) -> impl IntoView {
    let filter = board.filter;
    let set = move |change: fn(&mut ClipFilter, Option<String>)| {
        move |event| {
            filter.update(|filter| {
                change(filter, Some(event_target_value(&event)).filter(|value| !value.trim().is_empty()));
                filter.skip = None;
            })
        }
    };
    let labels =
        Memo::new(move |_| board.overview.read().words.iter().map(|word| word.label.clone()).collect::<Vec<_>>());
    let word = move |label: String| {
        let own = Some(label.clone());
        view! {
            <option value=label.clone() prop:selected=move || filter.read().word == own>
                {label.clone()}
            </option>
        }
    };
    let verdict = move |verdict: Verdict| {
        view! {
            <option value=verdict.name() prop:selected=move || filter.read().verdict == Some(verdict)>
                {verdict.description()}
            </option>
        }
    };
    let links = RwSignal::new(Vec::new());
    board.watch(links, api::links);
    let reviewers = move || {
        let option = move |Link { id, name, role, .. }| {
            let own = Some(id.clone());
            view! {
                <option value=id prop:selected=move || filter.read().reviewer == own>
                    {if name.is_empty() { role.name().into() } else { name }}
                </option>
            }
        };
        links
            .get()
            .into_iter()
            .filter(|link| link.role != Role::Invitation && link.clips > 0)
            .map(option)
            .collect_view()
    };
    let set_verdict = set(|filter, name| {
        filter.overruns = (name.as_deref() == Some("overruns")).then_some(true);
        filter.verdict = name.as_deref().and_then(Verdict::named);
    });
    let speaker = Memo::new(move |_| filter.read().speaker.clone().filter(|id| id.trim().len() == 8));
    let exclusion = move || {
        let id = StoredValue::new(speaker.get()?);
        let exclude =
            move |excluded| move || board.change(async move { api::exclude(id.get_value().trim(), excluded).await });
        Some(view! {
            <div class="row">
                <Button text="Exclude this speaker" press=exclude(true) />
                <Button kind="quiet" text="Take them back in" press=exclude(false) />
            </div>
        })
    };
    view! {
        <div class="filters">
            <label class="field">
                <span>"Word"</span>
                <select on:change=set(|filter, word| filter.word = word)>
                    <option value="" prop:selected=move || filter.read().word.is_none()>
                        "all"
                    </option>
                    {move || labels.get().into_iter().map(word).collect_view()}
                </select>
            </label>
            <label class="field">
                <span>"Verdict"</span>
                <select on:change=set_verdict>
                    <option
                        value=""
                        prop:selected=move || {
                            filter.with(|filter| filter.verdict.is_none() && filter.overruns.is_none())
                        }
                    >
                        "all"
                    </option>
                    {Verdict::ALL.map(verdict).into_iter().collect_view()}
                    <option value="overruns" prop:selected=move || filter.read().overruns.is_some()>
                        "speech cut off"
                    </option>
                </select>
            </label>
            <label class="field">
                <span>"Reviewer"</span>
                <select on:change=set(|filter, link| filter.reviewer = link)>
                    <option value="" prop:selected=move || filter.read().reviewer.is_none()>
                        "all"
                    </option>
                    {reviewers}
                </select>
            </label>
            <label class="field">
                <span>"Speaker"</span>
                <input
                    class="code"
                    placeholder="all"
                    spellcheck="false"
                    prop:value=move || filter.read().speaker.clone().unwrap_or_default()
                    on:input=set(|filter, id| filter.speaker = id)
                />
            </label>
        </div>
        {exclusion}
    }
}

#[component]
fn RulingsOnAll(board: Board) -> impl IntoView {
    let done = RwSignal::new(None);
    let ruling = move |action: &'static str, accept: Option<bool>| {
        let rule = move || {
            let filter = board.filter.get_untracked();
            let question = format!(
                "{action}: this is for every clip that the filters let through, on all pages. It replaces earlier rulings on them."
            );
            board.ask_and_change(question, action, async move {
                let clips = api::overrule_all(&filter, accept).await?.clips;
                done.try_set(Some(format!("That was {}.", counted(clips, "clip"))));
                Ok(())
            });
        };
        view! { <Button kind="quiet" text=action press=rule /> }
    };
    view! {
        <div class="row">
            {ruling("Accept all", Some(true))} {ruling("Reject all", Some(false))} {ruling("Take rulings back", None)}
            <span class="small" role="status">
                {done}
            </span>
        </div>
    }
}

#[component]
fn Row(board: Board, clip: ClipDetails) -> impl IntoView {
    let ClipDetails { id, word, speaker, verdict, reason, overruns, is_overruled, reviewers } = clip;
    let (name, own) = (format!("{word} by {speaker}"), StoredValue::new(id.clone()));
    let play = move || {
        let id = own.get_value();
        board.play(id.clone(), async move { api::clip_audio(&id).await });
    };
    let earlier = is_overruled.then_some(verdict == Verdict::Accepted);
    let ruling = |text: &'static str, accept: Option<bool>| {
        let done = match accept {
            Some(true) => format!("Accepted {name}."),
            Some(false) => format!("Rejected {name}."),
            None => format!("Took back the ruling on {name}."),
        };
        // The row may leave the list, and its own Undo with it.
        let rule = move |_| {
            let (id, done) = (own.get_value(), done.clone());
            board.change(async move {
                api::overrule(&id, accept).await?;
                board.undo.offer(done, move || board.change(async move { api::overrule(&id, earlier).await }));
                Ok(())
            });
        };
        view! {
            <button type="button" class="link" aria-label=format!("{text}: {name}") on:click=rule>
                {text}
            </button>
        }
    };
    let rulings = match verdict {
        Verdict::Excluded => vec![],
        _ if is_overruled => vec![ruling("Undo", None)],
        Verdict::Accepted => vec![ruling("Reject", Some(false))],
        Verdict::Waiting => vec![ruling("Accept", Some(true)), ruling("Reject", Some(false))],
        _ => vec![ruling("Accept", Some(true))],
    };
    let kind = match verdict {
        Verdict::Accepted => "tag",
        Verdict::Waiting => "tag plain",
        _ => "tag danger",
    };
    let filter = ClipFilter { speaker: Some(speaker.clone()), ..ClipFilter::default() };
    view! {
        <PlayButton board id name=name.clone() press=play />
        <div class="about">
            <strong dir="auto">{word}</strong>
            <button type="button" class="link code" on:click=move |_| board.browse(filter.clone())>
                {speaker}
            </button>
            <span class=kind>{reason}</span>
            {(!reviewers.is_empty())
                .then(|| view! { <span class="small">"by " <bdi>{reviewers.join(", ")}</bdi></span> })}
            {overruns.then(|| view! { <span class="tag warning">"speech cut off"</span> })}
        </div>
        {rulings}
    }
}
