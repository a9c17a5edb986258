//! Joins the round's state machine to the microphone, the codec worker and the visit.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use sayso_audio::take::{self, Fault, Rules};
use sayso_audio::{Sound, Tape, level};
use sayso_campaign::wire::Capture;
use sayso_campaign::{Cut, Outcome, Pace, Prompt, Round, Timings};
use sayso_visit::{Delivery, Event, Slot, Take};
use uuid::Uuid;
use wasm_bindgen::JsCast;

use crate::browser::{Inbox, Microphone};
use crate::codec;
use crate::controller::Controller;
use crate::texts::{t, t_count};

const LIVE_BARS: usize = 72;
const TAPE: Duration = Timings::LONGEST_TAKE.saturating_add(Duration::from_secs(2));

#[derive(Clone, Copy)]
pub struct Recorder {
    visit: Controller,
    contribution: Uuid,
    tape: StoredValue<Option<(Tape, Capture)>>,
    pub round: RwSignal<Round>,
    pub live: RwSignal<Vec<u8>>,
    /// What was wrong with the last take, and what came of it.
    pub feedback: RwSignal<Option<(Fault, Outcome)>>,
}

impl Recorder {
    pub fn new(visit: Controller, prompts: Vec<Prompt>) -> Self {
        let recorder = Self {
            visit,
            contribution: visit.peek(|visit| visit.current().id),
            tape: StoredValue::new(None),
            round: RwSignal::new(Round::new(prompts, visit.campaign().timings)),
            live: RwSignal::new(vec![0; LIVE_BARS]),
            feedback: RwSignal::new(None),
        };
        on_cleanup(move || recorder.pause());
        recorder
    }

    /// Runs the round for as long as the inbox is kept.
    pub fn connect(self, microphone: &Microphone) -> Inbox {
        self.pause();
        self.tape.set_value(Some((Tape::new(microphone.rate, TAPE), microphone.capture)));
        self.visit.problem.set(None);
        self.feedback.set(None);
        self.round.update(|round| round.resume(Duration::ZERO, self.pace()));
        let (inbox, port) = Inbox::open(move |block| {
            let samples = block.unchecked_into::<js_sys::Float32Array>().to_vec();
            let heard = self.tape.try_update_value(|tape| {
                let (tape, _) = tape.as_mut()?;
                tape.push(&samples);
                Some(tape.now())
            });
            let Some(now) = heard.flatten() else { return };
            self.live.update(|bars| {
                bars.remove(0);
                bars.push((level::peak(&samples).sqrt() * 300.0) as u8);
            });
            self.keep(self.round.try_update(|round| round.advance(now)).flatten());
        });
        microphone.send_to(&port);
        inbox
    }

    /// A word that has just been said is still kept.
    pub fn pause(self) {
        self.keep(self.round.try_update(Round::pause).flatten());
    }

    pub fn skip(self) {
        let Some(prompt) = self.round.write().skip() else { return };
        self.feedback.set(None);
        self.visit.press(Event::Skip(prompt.slot));
    }

    fn pace(self) -> Pace {
        self.visit.peek(|visit| visit.current().pace)
    }

    fn keep(self, cut: Option<Cut>) {
        let Some(cut) = cut else { return };
        let taped =
            self.tape.with_value(|tape| tape.as_ref().map(|(tape, capture)| (tape.cut(cut.end, cut.length), *capture)));
        let Some((recording, capture)) = taped else { return };
        spawn_local(async move {
            let outcome = self.check_and_store(&recording, cut, capture).await.unwrap_or_else(|problem| {
                self.visit.problem.set(Some(problem));
                Outcome::Lost
            });
            self.round.try_update(|round| round.judge(outcome));
        });
    }

    async fn check_and_store(self, recording: &Sound, cut: Cut, capture: Capture) -> Result<Outcome, String> {
        if take::was_muted(recording) {
            return Err(t("round.muted"));
        }
        let codec::CheckedTake { ogg, outline, fault } = codec::check(recording, self.rules(&cut)).await?;
        let outcome = match Take::is_good(fault) {
            true => Outcome::Good,
            false if cut.is_last_try => Outcome::Kept,
            false => Outcome::Again,
        };
        let had_good_take =
            self.visit.peek(|visit| visit.current().slot(cut.prompt.slot).is_some_and(Slot::has_good_take));
        let remark = if outcome == Outcome::Kept && had_good_take {
            Some(t("review.earlier_take_stays"))
        } else if outcome != Outcome::Again {
            let take = Take { id: Uuid::nil(), outline, fault, capture, delivery: Delivery::Unsent };
            self.visit.record(self.contribution, cut.prompt, take, ogg).await?;
            cut.has_run_out.then(|| t_count("round.ran_out", Timings::LONGEST_PROMPT.as_secs() as usize))
        } else {
            None
        };
        self.visit.problem.set(remark);
        self.feedback.try_set(fault.map(|fault| (fault, outcome)));
        Ok(outcome)
    }

    fn rules(self, cut: &Cut) -> Rules {
        let (campaign, is_timed) = (self.visit.campaign(), self.pace() == Pace::Timed);
        let is_one_quick_word = is_timed && campaign.timings.clip_ms <= Timings::default().clip_ms;
        Rules {
            lead: cut.lead,
            // At their own pace, all that lies between Record and Done, however softly it was said.
            length: if is_timed { campaign.timings.record() } else { cut.length },
            min_level: campaign.quality.min_level,
            longest_phrase: (!is_one_quick_word).then_some(campaign.timings.clip()),
        }
    }
}
