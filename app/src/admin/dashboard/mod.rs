//! The organiser's page. It is in English alone, like the command line that goes with it.

mod clips;
mod download;
mod funnel;
mod growth;
mod import;
mod links;
mod noise;
mod people;
mod progress;
mod questions;
mod settings;
mod share;
mod tabs;
mod teach;

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use sayso_campaign::Campaign;
use sayso_campaign::wire::Code;
use sayso_campaign::wire::admin::{ClipFilter, Overview, Role};

use self::tabs::{Tab, Tabs};
use super::{api, sign_in};
use crate::api::Failure;
use crate::route::Route;
use crate::widgets::{Button, Heading, Icon, Player, Problem, Undo, confirm};

const UNREACHABLE: &str = "The server cannot be reached. Check your connection.";
const REFRESH: Duration = Duration::from_secs(15);

/// What the dashboard's parts share.
#[derive(Clone, Copy)]
struct Board {
    overview: Memo<Overview>,
    filter: RwSignal<ClipFilter>,
    tab: RwSignal<Tab>,
    player: Player,
    problem: RwSignal<Option<String>>,
    undo: Undo,
    /// Notified every few seconds, and when the organiser has changed something, so that every part asks again.
    refresh: Trigger,
}

impl Board {
    /// Shows what keeps the request from working.
    fn attempt(self, request: impl Future<Output = Result<(), Failure>> + 'static) {
        spawn_local(async move {
            let problem = request.await.err().map(explain);
            self.problem.try_update(|shown| *shown = problem.or(shown.take().filter(|earlier| earlier != UNREACHABLE)));
        });
    }

    fn change(self, request: impl Future<Output = Result<(), Failure>> + 'static) {
        self.problem.set(None);
        self.attempt(async move { request.await.map(|()| self.refresh.notify()) });
    }

    /// For a change that cannot be undone.
    fn ask_and_change(
        self,
        question: String,
        action: &'static str,
        request: impl Future<Output = Result<(), Failure>> + 'static,
    ) {
        spawn_local(async move {
            if confirm(&question, action).await {
                self.change(request);
            }
        });
    }

    /// Asks at each refresh, and whenever a signal that `request` reads changes.
    fn watch<T, F>(self, latest: RwSignal<T>, request: impl Fn() -> F + 'static)
    where
        T: PartialEq + Send + Sync + 'static,
        F: Future<Output = Result<T, Failure>> + 'static,
    {
        let shown_turn = StoredValue::new(0);
        Effect::new(move |earlier_turn: Option<u32>| {
            self.refresh.track();
            let (turn, asking) = (earlier_turn.unwrap_or_default() + 1, request());
            self.attempt(async move {
                let found = asking.await?;
                // An earlier request's answer may come last.
                if shown_turn.try_get_value().is_some_and(|shown| shown < turn) {
                    shown_turn.set_value(turn);
                    latest.maybe_update(|latest| std::mem::replace(latest, found) != *latest);
                }
                Ok(())
            });
            turn
        });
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
        Tab::Clips.open(self.tab);
    }
}

#[component]
pub fn Dashboard(campaign: Campaign) -> impl IntoView {
    let latest = RwSignal::new(None::<Overview>);
    let board = Board {
        overview: Memo::new(move |_| latest.get().unwrap_or_default()),
        filter: RwSignal::default(),
        tab: RwSignal::new(Tab::current().unwrap_or_default()),
        player: Player::new(),
        problem: RwSignal::default(),
        undo: Undo::new(),
        refresh: Trigger::new(),
    };
    board.watch(latest, || async { api::overview().await.map(Some) });
    let refresh = move || _ = (!document().hidden()).then(|| board.refresh.notify());
    let shown = window_event_listener_untyped("visibilitychange", move |_| refresh());
    on_cleanup(move || shown.remove());
    if let Ok(timer) = set_interval_with_handle(refresh, REFRESH) {
        on_cleanup(move || timer.clear());
    }
    let sign_out = move || board.attempt(sign_in::sign_out());
    let is_loaded = Memo::new(move |_| latest.read().is_some());
    let title = RwSignal::new(campaign.title.clone());
    let form = RwSignal::new(None);
    board.attempt(async move {
        let found = api::settings("en").await?;
        if found.is_new && Tab::current().is_none() {
            Tab::Settings.open(board.tab);
        }
        form.try_set(Some(found));
        Ok(())
    });
    // Hidden and not dropped, so that an import goes on and a half-filled form stays.
    let panel = move |tab: Tab, content: AnyView| {
        view! {
            <div class="panel" hidden=move || board.tab.get() != tab>
                {content}
            </div>
        }
    };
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
                <Tabs tab=board.tab />
                {panel(Tab::Overview, overview(board))}
                {panel(Tab::Clips, view! { <clips::Clips board /> }.into_any())}
                {panel(Tab::People, people(board))}
                {panel(Tab::Dataset, dataset(board))}
                {panel(Tab::Settings, view! { <settings::Settings board form title /> }.into_any())}
                <div class="whole row">
                    <Button kind="quiet" text="Sign out of this browser" press=sign_out />
                </div>
            </Show>
        </div>
    }
}

fn overview(board: Board) -> AnyView {
    view! {
        <Totals board />
        <growth::Growth board />
        <funnel::Funnel board />
        <div class="stack">
            <funnel::Losing board />
            <progress::Splits board />
        </div>
        <progress::Words board />
    }
    .into_any()
}

fn people(board: Board) -> AnyView {
    view! {
        <links::Links board role=Role::Reviewer />
        <links::Links board role=Role::Invitation />
        <people::Coverage board />
        <people::Speakers board />
    }
    .into_any()
}

fn dataset(board: Board) -> AnyView {
    view! {
        <download::Download board />
        <teach::Teach board />
        <import::Import board />
        <noise::Noises board />
    }
    .into_any()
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

fn explain(failure: Failure) -> String {
    match failure {
        Failure::Refused(refusal) if refusal.code == Code::NotSignedIn => {
            "This page needs the organiser’s link. `sayso token` makes one.".into()
        }
        Failure::Refused(refusal) if matches!(refusal.code, Code::BadRequest | Code::Conflict) => {
            format!("That did not work: {}.", refusal.error)
        }
        Failure::Unreachable => UNREACHABLE.into(),
        failure => failure.message(),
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
