//! Speakers and clips over time.

use std::fmt::Write;

use js_sys::{Date, Intl};
use leptos::prelude::*;
use sayso_campaign::wire::admin::Hour;
use serde::Serialize;
use wasm_bindgen::JsCast;

use super::{Board, figure};
use crate::browser::json;

const HOUR_MS: f64 = 3_600_000.0;
/// So that a campaign's first hour does not fill the chart.
const FEWEST_HOURS: u32 = 6;
/// Past this, the hour of the day says nothing.
const MOST_HOURS_WITH_TIMES: u32 = 72;

#[component]
pub fn Growth(board: Board) -> impl IntoView {
    view! {
        <Chart board title="Speakers over time" added=|hour| hour.new_speakers />
        <Chart board title="Clips over time" added=|hour| hour.clips />
    }
}

#[component]
fn Chart(board: Board, title: &'static str, added: fn(&Hour) -> u32) -> impl IntoView {
    let chart = move || {
        let hours = board.overview.read().hours.clone();
        let (Some(first), Some(last)) = (hours.first(), hours.last()) else {
            return view! { <p class="small">"Nothing has arrived yet. Share the site’s address with your volunteers."</p> }.into_any();
        };
        let end = last.hour.max((Date::now() / HOUR_MS) as u32) + 1;
        let start = first.hour.min(end - FEWEST_HOURS);
        let total = hours.iter().map(added).sum::<u32>();
        let point = |hour: u32, sum: u32| {
            let (x, y) = (f64::from(hour - start) / f64::from(end - start), f64::from(sum) / f64::from(total.max(1)));
            format!("{:.1} {:.1}", 1000.0 * x, 100.0 - 100.0 * y)
        };
        let (mut line, mut sum) = (format!("M{}", point(start, 0)), 0);
        for hour in &hours {
            _ = write!(line, "L{}L{}", point(hour.hour, sum), point(hour.hour + 1, sum + added(hour)));
            sum += added(hour);
        }
        _ = write!(line, "L{}", point(end, sum));
        let [from, to] = [start, end].map(|hour| date(hour, end - start <= MOST_HOURS_WITH_TIMES));
        view! {
            <div class="chart" role="img" aria-label=format!("From 0 at {from} to {total} at {to}")>
                <span class="top">{figure(total)}</span>
                <span class="bottom">"0"</span>
                <svg viewBox="0 0 1000 100" preserveAspectRatio="none">
                    <path class="area" d=format!("{line}V100z") />
                    <path class="line" d=line />
                </svg>
                <div class="ends">
                    <span>{from.clone()}</span>
                    <span>{to.clone()}</span>
                </div>
            </div>
        }
        .into_any()
    };
    view! {
        <section class="card">
            <h2>{title}</h2>
            {chart}
        </section>
    }
}

/// In the organiser's time zone.
fn date(hour: u32, with_time: bool) -> String {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Style {
        date_style: &'static str,
        time_style: Option<&'static str>,
    }
    let style = json::to_js(&Style { date_style: "medium", time_style: with_time.then_some("short") });
    let format = Intl::DateTimeFormat::new(&js_sys::Array::of1(&"en-GB".into()), style.unchecked_ref()).format();
    format.call1(&style, &(f64::from(hour) * HOUR_MS).into()).ok().and_then(|text| text.as_string()).unwrap_or_default()
}
