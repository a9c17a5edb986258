use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;
use sayso_campaign::{Cue, Outcome, Pace, Prompt};
use sayso_visit::{Event, Step};

use super::next_speaker::NotYou;
use super::pace::PaceChoice;
use super::recorder::Recorder;
use crate::browser::WakeLock;
use crate::controller::Controller;
use crate::texts::{t, t_count, t_with};
use crate::widgets::{Button, Heading, Icon, Mic, MicChoice, MicProblem, Problem, Waveform, advice};

/// On a small phone.
const LONGEST_IN_LARGE_TYPE: usize = 12;
/// Counted down, before a take at the volunteer's own pace ends by itself.
const LAST_SECONDS: usize = 5;

#[component]
pub fn RoundScreen(visit: Controller, redo: Option<Prompt>, at_once: bool) -> impl IntoView {
    visit.bookmark.set(redo.as_ref().map(|prompt| prompt.slot));
    let total = if redo.is_some() { 1 } else { visit.peek(|visit| visit.current().slots.len()) };
    let recorder =
        Recorder::new(visit, redo.map_or_else(|| visit.peek(|visit| visit.current().pending()), |prompt| vec![prompt]));
    let mic = Mic::new(move |microphone| recorder.connect(microphone));
    let cue = Memo::new(move |_| recorder.round.read().cue());
    let remaining = Memo::new(move |_| recorder.round.read().remaining());
    let is_running = Memo::new(move |_| mic.is_on() || mic.is_opening());

    // The round and the microphone stop together, whichever stops first.
    Effect::new(move || match mic.is_on() {
        true => spawn_local_scoped_with_cancellation(async move {
            let _awake = WakeLock::acquire(move || mic.stop()).await;
            std::future::pending().await
        }),
        false => recorder.pause(),
    });
    Effect::new(move || match cue.get() {
        Cue::Paused if untrack(|| mic.is_on()) => mic.stop(),
        Cue::Finished => visit.dispatch(Event::Go(Step::Review)),
        _ => {}
    });
    if at_once {
        mic.start();
    }

    let timings = visit.campaign().timings;
    let time_left = move || match timings.time_for(remaining.get()).as_secs() {
        ..60 => t("round.under_a_minute"),
        seconds => t_count("round.minutes_left", ((seconds + 30) / 60) as usize),
    };
    let is_own_pace = Memo::new(move |_| visit.with(|visit| visit.current().pace) == Pace::Own);
    // One button throughout, so that the focus stays on it and a key or a switch can work the whole round.
    let main_action = Memo::new(move |_| match (is_running.get(), is_own_pace.get(), cue.get()) {
        (false, ..) => ("mic", "round.resume"),
        (_, false, _) => ("pause", "round.pause"),
        (.., Cue::Say(_)) => ("check", "round.end_take"),
        _ => ("mic", "round.begin_take"),
    });
    let press = move |_| match (is_running.get(), is_own_pace.get()) {
        (false, _) => mic.start(),
        (_, false) => mic.stop(),
        _ => recorder.round.write().press(),
    };
    let is_waiting = move || is_running.get() && is_own_pace.get() && matches!(cue.get(), Cue::Wait | Cue::Paused);
    // Whoever finds a paused round may be the next person at a shared device.
    let was_found_paused = Memo::new(move |earlier| earlier.map_or(!at_once, |&earlier| earlier) && !is_running.get());
    view! {
        <Heading text=t("round.title") unseen=true />
        <div class="progress">
            <span>{move || t_with("round.progress", &[("done", &(total - remaining.get())), ("total", &total)])}</span>
            <span>{time_left}</span>
            <progress aria-label=t("round.title") max=total value=move || total - remaining.get()></progress>
        </div>
        <Show when=move || was_found_paused.get()>
            <NotYou visit />
        </Show>
        <MicProblem mic />
        <Problem text=visit.notice() />
        <Stage visit recorder cue is_running />
        <div class="actions">
            <button
                type="button"
                class="button primary"
                aria-disabled=move || is_waiting().then_some("true")
                on:click=press
            >
                {move || view! { <Icon name=main_action.get().0 /> }}
                {move || t(main_action.get().1)}
            </button>
            <Show when=move || is_running.get() && is_own_pace.get()>
                <Button text=t("round.pause") press=move || mic.stop() />
            </Show>
            <Button text=t("round.skip") press=move || recorder.skip() />
            <Button text=t("round.review") press=move || visit.press(Event::Go(Step::Review)) />
        </div>
        <Show when=move || !is_running.get()>
            <PaceChoice visit />
            <MicChoice mic />
            {move || (!was_found_paused.get()).then(|| view! { <NotYou visit /> })}
        </Show>
    }
}

#[component]
fn Stage(visit: Controller, recorder: Recorder, cue: Memo<Cue>, is_running: Memo<bool>) -> impl IntoView {
    let campaign = visit.campaign();
    let prompt = move || match cue.get() {
        Cue::Ready(prompt) | Cue::Say(prompt) => Some(prompt.text),
        _ => None,
    };
    let caption = move || match cue.get() {
        Cue::Ready(_) => "round.ready",
        Cue::Say(_) => "round.say",
        _ if is_running.get() => "round.wait",
        _ => "round.paused",
    };
    let suspects_the_microphone = Memo::new(move |_| recorder.round.read().suspects_the_microphone());
    let seconds_left = Memo::new(move |_| recorder.round.read().time_left().map(|left| left.as_secs() as usize + 1));
    let feedback = move || {
        if let Some(seconds) = seconds_left.get().filter(|&seconds| seconds <= LAST_SECONDS) {
            return Some(t_count("round.ends_in", seconds));
        }
        let (fault, outcome) = recorder.feedback.get()?;
        let sequel = match outcome {
            _ if suspects_the_microphone.get() => "round.check_microphone",
            Outcome::Again => "round.again",
            _ => "round.kept",
        };
        Some(format!("{} {}", t(advice(fault)), t(sequel)))
    };
    view! {
        <section
            class="card stage"
            class:recording=move || matches!(cue.get(), Cue::Say(_))
            class:timed=move || visit.with(|visit| visit.current().pace) == Pace::Timed
            class:long=campaign.words.iter().any(|word| word.prompt.chars().count() > LONGEST_IN_LARGE_TYPE)
            style:--record=format!("{}ms", campaign.timings.record_ms)
        >
            <p class="caption">{move || t(caption())}</p>
            <p class="prompt" aria-live="assertive" dir=campaign.prompt_direction().name() lang=campaign.language.clone()>
                {prompt}
            </p>
            <Waveform bars=recorder.live />
            <p class="feedback" role="status">
                {feedback}
            </p>
        </section>
    }
}
