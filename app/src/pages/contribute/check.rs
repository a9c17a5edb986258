use leptos::prelude::*;
use leptos::task::spawn_local;
use sayso_audio::level;
use sayso_visit::{Event, Step};
use wasm_bindgen::JsCast;

use super::next_speaker::NotYou;
use super::pace::PaceChoice;
use crate::browser::Inbox;
use crate::codec;
use crate::controller::Controller;
use crate::texts::t;
use crate::widgets::{Button, Heading, Mic, MicChoice, MicProblem, Problem};

/// The meter's range, in decibels below full scale.
const RANGE_DB: f32 = 60.0;
/// How far the meter falls with each block of samples, so that it does not flicker.
const FALL: f32 = 0.015;
/// A word's peak stands about this far above the mean of the second that holds it.
const PEAK_TO_MEAN: f32 = 15.0;

#[component]
pub fn Check(visit: Controller) -> impl IntoView {
    let meter = RwSignal::new(0.0f32);
    let verdict = RwSignal::new("check.speak");
    let loud_enough = visit.campaign().quality.min_level * PEAK_TO_MEAN;
    let mic = Mic::new(move |microphone| {
        let mut since_clipping = u32::MAX;
        verdict.set("check.speak");
        let (inbox, port) = Inbox::open(move |block| {
            let peak = level::peak(&block.unchecked_into::<js_sys::Float32Array>().to_vec());
            meter.update(|shown| *shown = (1.0 + 20.0 * peak.log10() / RANGE_DB).max(*shown - FALL).clamp(0.0, 1.0));
            since_clipping = if peak >= 0.99 { 0 } else { since_clipping.saturating_add(1) };
            if peak >= loud_enough {
                verdict.set(if since_clipping < 50 { "check.loud" } else { "check.good" });
            }
        });
        microphone.send_to(&port);
        inbox
    });
    mic.start();
    // A failure shows at the first take, which tries again.
    spawn_local(async { _ = codec::load().await });

    let percent = Memo::new(move |_| if mic.is_on() { (meter.get() * 100.0) as u8 } else { 0 });
    let status = Memo::new(move |_| match (mic.is_on(), mic.is_opening()) {
        (true, _) => verdict.get(),
        (_, true) => "check.allow",
        _ => "check.off",
    });
    let action = move || match mic.is_on() {
        true => {
            let start = move || visit.press(Event::Go(Step::Round { redo: None, at_once: true }));
            view! { <Button kind="primary" icon="mic" text=t("check.start") press=start /> }.into_any()
        }
        false => {
            let opening = Signal::derive(move || mic.is_opening());
            view! { <Button kind="primary" text=t("check.switch_on") disabled=opening press=move || mic.start() /> }
                .into_any()
        }
    };
    view! {
        <Heading text=t("check.title") />
        <p class="lead">{t("check.lead")}</p>
        <MicProblem mic />
        <Problem text=visit.notice() />
        <section class="card">
            <p class="verdict" role="status">
                {move || t(status.get())}
            </p>
            <div class="meter" role="meter" aria-label=t("check.meter") aria-valuenow=percent>
                <div style:width=move || format!("{}%", percent.get())></div>
            </div>
            <MicChoice mic />
            <PaceChoice visit />
        </section>
        <div class="actions">{action}</div>
        <NotYou visit />
    }
}
