use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;
use sayso_campaign::{Cue, Pace, Prompt, Verdict};

use super::pace::PaceChoice;
use super::recorder::Recorder;
use super::start_over::StartOver;
use super::{Desk, Screen};
use crate::browser::WakeLock;
use crate::texts::{t, t_count, t_with};
use crate::widgets::{Button, Heading, Icon, Mic, MicChoice, MicProblem, Problem, Waveform, advice};

/// On a small phone.
const LONGEST_IN_LARGE_TYPE: usize = 12;

#[component]
pub fn RoundScreen(desk: Desk, redo: Option<Prompt>, at_once: bool) -> impl IntoView {
    desk.bookmark.set(redo.as_ref().map(|prompt| prompt.slot));
    let total = if redo.is_some() { 1 } else { desk.sitting.read_untracked().slots.len() };
    let recorder =
        Recorder::new(desk, redo.map_or_else(|| desk.sitting.read_untracked().pending(), |prompt| vec![prompt]));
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
        false => recorder.round.write().pause(),
    });
    Effect::new(move || match cue.get() {
        Cue::Paused if untrack(|| mic.is_on()) => mic.stop(),
        Cue::Finished => {
            desk.show(Screen::Review);
            desk.problem.set(recorder.kept_the_earlier_take.get_value().then(|| t("review.earlier_take_stays")));
        }
        _ => {}
    });
    if at_once {
        mic.start();
    }

    let time_left = move || match desk.campaign.read().timings.time_for(remaining.get()).as_secs() {
        ..60 => t("round.under_a_minute"),
        seconds => t_count("round.minutes_left", ((seconds + 30) / 60) as usize),
    };
    let is_own_pace = Memo::new(move |_| desk.sitting.read().pace == Pace::Own);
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
            <StartOver desk />
        </Show>
        <MicProblem mic />
        <Problem text=desk.problem />
        <Stage desk recorder cue is_running />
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
            <Button text=t("round.review") press=move || desk.show(Screen::Review) />
        </div>
        <Show when=move || !is_running.get()>
            <PaceChoice desk />
            <MicChoice mic />
            {move || (!was_found_paused.get()).then(|| view! { <StartOver desk /> })}
        </Show>
    }
}

#[component]
fn Stage(desk: Desk, recorder: Recorder, cue: Memo<Cue>, is_running: Memo<bool>) -> impl IntoView {
    let campaign = desk.campaign.get_untracked();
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
    let feedback = move || {
        let (fault, verdict) = recorder.feedback.get()?;
        let outcome = match verdict {
            _ if suspects_the_microphone.get() => "round.check_microphone",
            Verdict::Again => "round.again",
            _ => "round.kept",
        };
        Some(format!("{} {}", t(advice(fault)), t(outcome)))
    };
    view! {
        <section
            class="card stage"
            class:recording=move || matches!(cue.get(), Cue::Say(_))
            class:timed=move || desk.sitting.read().pace == Pace::Timed
            class:long=campaign.words.iter().any(|word| word.prompt.chars().count() > LONGEST_IN_LARGE_TYPE)
            style:--record=format!("{}ms", campaign.timings.record_ms)
        >
            <p class="caption">{move || t(caption())}</p>
            <p class="prompt" aria-live="assertive" lang=campaign.language dir=campaign.direction.name()>
                {prompt}
            </p>
            <Waveform bars=recorder.live />
            <p class="feedback" role="status">
                {feedback}
            </p>
        </section>
    }
}
