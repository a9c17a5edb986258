//! The organiser's page. It is in English alone, like the command line that goes with it.

mod clips;
mod download;
mod funnel;
mod growth;
mod links;
mod noise;
mod progress;

use std::time::Duration;

use leptos::html::Section;
use leptos::prelude::*;
use leptos::task::spawn_local;
use sayso_campaign::Campaign;
use sayso_campaign::wire::Code;
use sayso_campaign::wire::office::{ClipFilter, Overview, Role};

use super::api;
use crate::api::Failure;
use crate::route::Route;
use crate::widgets::{Button, Heading, Icon, Player, Problem};

const UNREACHABLE: &str = "The server cannot be reached. Check your connection.";
const REFRESH: Duration = Duration::from_secs(15);

/// What the dashboard's parts share.
#[derive(Clone, Copy)]
struct Board {
    overview: Memo<Overview>,
    filter: RwSignal<ClipFilter>,
    browser: NodeRef<Section>,
    player: Player,
    problem: RwSignal<Option<String>>,
    /// Notified when the organiser has changed something, so that every part asks again.
    changed: Trigger,
}

impl Board {
    /// Shows what keeps the request from working.
    fn attempt(self, request: impl Future<Output = Result<(), Failure>> + 'static) {
        spawn_local(async move {
            let problem = request.await.err().map(|failure| match failure {
                Failure::Refused(refusal) if refusal.code == Code::NotSignedIn => {
                    "This page needs the organiser’s link. `sayso token` makes one.".into()
                }
                Failure::Unreachable => UNREACHABLE.into(),
                failure => failure.message(),
            });
            self.problem.try_update(|shown| *shown = problem.or(shown.take().filter(|earlier| earlier != UNREACHABLE)));
        });
    }

    fn change(self, request: impl Future<Output = Result<(), Failure>> + 'static) {
        self.problem.set(None);
        self.attempt(async move { request.await.map(|()| self.changed.notify()) });
    }

    /// Stops it if it is playing.
    fn play(self, id: String, wav: impl Future<Output = Result<js_sys::Uint8Array, Failure>> + 'static) {
        if untrack(|| self.player.is_playing(&id)) {
            return self.player.stop();
        }
        self.attempt(async move {
            let played = self.player.play(id, &wav.await?.into(), "audio/wav").await;
            self.problem.try_set(played.err());
            Ok(())
        });
    }

    fn browse(self, filter: ClipFilter) {
        self.filter.set(filter);
        if let Some(browser) = self.browser.get_untracked() {
            _ = browser.focus();
            browser.scroll_into_view();
        }
    }
}

#[component]
pub fn Dashboard(campaign: Campaign) -> impl IntoView {
    let latest = RwSignal::new(None::<Overview>);
    let board = Board {
        overview: Memo::new(move |_| latest.get().unwrap_or_default()),
        filter: RwSignal::default(),
        browser: NodeRef::new(),
        player: Player::new(),
        problem: RwSignal::default(),
        changed: Trigger::new(),
    };
    let refresh =
        move || board.attempt(async move { api::overview().await.map(|overview| _ = latest.try_set(Some(overview))) });
    Effect::new(move || {
        board.changed.track();
        refresh();
    });
    if let Ok(timer) = set_interval_with_handle(move || _ = (!document().hidden()).then(refresh), REFRESH) {
        on_cleanup(move || timer.clear());
    }
    let sign_out = move || board.attempt(async { api::sign_out().await.map(|()| _ = window().location().reload()) });
    let is_loaded = Memo::new(move |_| latest.read().is_some());
    let title = campaign.title.clone();
    view! {
        <div class="dashboard" lang="en" dir="ltr">
            <div class="intro whole">
                <Heading text="Dashboard".into() />
                <p class="lead">
                    <bdi lang=campaign.language.clone()>{title}</bdi>
                </p>
            </div>
            <div class="whole alarm">
                <Problem text=board.problem />
            </div>
            <Show when=move || is_loaded.get()>
                <Totals board />
                <growth::Growth board />
                <funnel::Funnel board />
                <div class="stack">
                    <funnel::Losing board />
                    <progress::Splits board />
                </div>
                <progress::Words board />
                <clips::Clips board />
                <links::Links board role=Role::Reviewer />
                <links::Links board role=Role::Invitation />
                <noise::Noises board />
                <download::Download board />
                <div class="whole row">
                    <Button kind="quiet" text="Sign out of this browser" press=sign_out />
                </div>
            </Show>
        </div>
    }
}

#[component]
fn Totals(board: Board) -> impl IntoView {
    let total = move |name: &'static str, count: fn(&Overview) -> u32| {
        view! {
            <div class="card">
                <dt>{name}</dt>
                <dd>{move || figure(count(&board.overview.read()))}</dd>
            </div>
        }
    };
    let has_work = move || board.overview.read().clips.waiting > 0;
    view! {
        <dl class="totals whole">
            {total("Speakers", |overview| overview.speakers)} {total("Clips", |overview| overview.clips.total())}
            {total("Accepted", |overview| overview.clips.accepted)}
            {total("Waiting for review", |overview| overview.clips.waiting)}
        </dl>
        <Show when=has_work>
            <a class="onward whole" href=Route::Review.href()>
                "Review clips yourself"
                <Icon name="arrow" />
            </a>
        </Show>
    }
}

/// Accepted clips, then those that wait, as shares of `whole`.
#[component]
fn Bar(solid: u32, #[prop(optional)] faint: u32, whole: u32) -> impl IntoView {
    let share = |count: u32| format!("{:.2}%", 100.0 * f64::from(count) / f64::from(whole.max(solid + faint).max(1)));
    view! {
        <span class="bar" aria-hidden="true">
            <span style:width=share(solid)></span>
            <span class="faint" style:width=share(faint)></span>
        </span>
    }
}

#[component]
fn PlayButton(board: Board, id: String, name: String, #[prop(into)] press: Callback<()>) -> impl IntoView {
    view! {
        <button type="button" class="icon-button" aria-label=format!("Play {name}") on:click=move |_| press.run(())>
            {move || view! { <Icon name=if board.player.is_playing(&id) { "pause" } else { "play" } /> }}
        </button>
    }
}

/// With thousands set apart.
fn figure(number: u32) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", figure(number / 1000), number % 1000),
    }
}

fn counted(number: u32, noun: &str) -> String {
    format!("{} {noun}{}", figure(number), if number == 1 { "" } else { "s" })
}
