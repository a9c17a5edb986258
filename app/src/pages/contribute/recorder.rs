//! Joins the round's state machine to the microphone, the codec worker and the shelf.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use rand::RngExt;
use sayso_audio::take::{Fault, Rules};
use sayso_audio::{Sound, Tape, level};
use sayso_campaign::wire::Capture;
use sayso_campaign::{Cut, Pace, Prompt, Round, Timings, Verdict};
use wasm_bindgen::JsCast;

use super::Desk;
use crate::browser::{Inbox, Microphone, random};
use crate::codec;
use crate::sitting::{Delivery, Slot, Take};

const LIVE_BARS: usize = 72;
const TAPE: Duration = Timings::LONGEST_TAKE.saturating_add(Duration::from_secs(2));

#[derive(Clone, Copy)]
pub struct Recorder {
    desk: Desk,
    pub round: RwSignal<Round>,
    pub live: RwSignal<Vec<u8>>,
    /// What was wrong with the last take, and what came of it.
    pub feedback: RwSignal<Option<(Fault, Verdict)>>,
    pub kept_the_earlier_take: StoredValue<bool>,
}

impl Recorder {
    pub fn new(desk: Desk, prompts: Vec<Prompt>) -> Self {
        let round = Round::new(prompts, desk.campaign.read_untracked().timings);
        Self {
            desk,
            round: RwSignal::new(round),
            live: RwSignal::new(vec![0; LIVE_BARS]),
            feedback: RwSignal::new(None),
            kept_the_earlier_take: StoredValue::new(false),
        }
    }

    /// Runs the round for as long as the inbox is kept.
    pub fn connect(self, microphone: &Microphone) -> Inbox {
        let (mut tape, capture) = (Tape::new(microphone.rate, TAPE), microphone.capture);
        self.desk.problem.set(None);
        self.feedback.set(None);
        self.round.update(|round| round.resume(tape.now(), self.desk.sitting.read_untracked().pace));
        let (inbox, port) = Inbox::open(move |block| {
            let samples = block.unchecked_into::<js_sys::Float32Array>().to_vec();
            tape.push(&samples);
            self.live.update(|bars| {
                bars.remove(0);
                bars.push((level::peak(&samples).sqrt() * 300.0) as u8);
            });
            if let Some(cut) = self.round.try_update(|round| round.advance(tape.now())).flatten() {
                spawn_local(self.judge(tape.cut(cut.end, cut.length), cut, capture));
            }
        });
        microphone.send_to(&port);
        inbox
    }

    pub fn skip(self) {
        let Some(prompt) = self.round.write().skip() else { return };
        self.feedback.set(None);
        self.desk.attempt(async move { Ok(self.desk.save_slot(prompt.slot, |slot| slot.passed = true).await?) });
    }

    async fn judge(self, recording: Sound, cut: Cut, capture: Capture) {
        let verdict = self.check_and_store(&recording, cut, capture).await.unwrap_or_else(|problem| {
            self.desk.problem.set(Some(problem));
            Verdict::Lost
        });
        self.round.try_update(|round| round.judge(verdict));
    }

    async fn check_and_store(self, recording: &Sound, cut: Cut, capture: Capture) -> Result<Verdict, String> {
        let (timings, quality) = self.desk.campaign.with_untracked(|campaign| (campaign.timings, campaign.quality));
        let is_one_quick_word =
            timings.clip_ms <= Timings::default().clip_ms && self.desk.sitting.read_untracked().pace == Pace::Timed;
        let longest_phrase = (!is_one_quick_word).then_some(timings.clip());
        let rules = Rules { lead: cut.lead, length: timings.record(), min_level: quality.min_level, longest_phrase };
        let codec::CheckedTake { ogg, outline, fault } = codec::check(recording, rules).await?;
        let verdict = match fault {
            // Someone who speaks slowly cannot mend that by trying again.
            None | Some(Fault::TooLong) => Verdict::Good,
            Some(_) if cut.is_last_try => Verdict::Kept,
            Some(_) => Verdict::Again,
        };
        // A redo that went wrong must not cost the good take that it was to replace.
        let has_good_take = |slot: &Slot| slot.take.as_ref().is_some_and(|take| take.fault.is_none());
        let spares = verdict == Verdict::Kept
            && self.desk.sitting.read_untracked().slot(cut.prompt.slot).is_some_and(has_good_take);
        self.kept_the_earlier_take.try_set_value(spares);
        if verdict != Verdict::Again && !spares {
            let id = uuid::Builder::from_random_bytes(random().random()).into_uuid();
            let take = Some(Take { id, outline, fault, capture, delivery: Delivery::Unsent });
            let slot = cut.prompt.slot;
            let saving =
                self.desk.save(Some((id, ogg)), move |sitting| sitting.change_slot(slot, |slot| slot.take = take));
            saving.await.map_err(|error| error.0)?;
        }
        self.feedback.try_set(fault.map(|fault| (fault, verdict)));
        Ok(verdict)
    }
}
