//! What people do. They go by the screen alone, and answer its questions truly.

use rand::RngExt;
use rand::seq::IndexedRandom;
use sayso_campaign::Prompt;
use sayso_visit::{Delivery, Event, Screen, Slot, Step, Take, Visit, Withdrawal};
use uuid::Uuid;

use crate::world::{Fate, Recording, World};

impl World<'_> {
    pub fn act(&mut self, device: usize) {
        let (visit, person) = (self.devices[device].visit.clone(), self.devices[device].person);
        let (roll, is_theirs) =
            (self.random.random_range(0..100), self.owners.get(&visit.current().id) == Some(&person));
        if self.devices[device].is_on_withdraw {
            return self.act_on_withdraw(device, &visit, roll);
        }
        let is_named_otherwise = |name: Option<&String>| name.is_some_and(|name| *name != self.people[person].name);
        let event = match visit.screen() {
            Screen::Loading => return,
            Screen::Unavailable(_) => Event::Refresh,
            Screen::BadLink(_) | Screen::Uninvited => return self.arrive(device, person),
            _ if is_named_otherwise(visit.invitee().map(|invitee| &invitee.name)) => {
                // The page that they are left with may be the last speaker's, so they open their own link.
                self.dispatch(device, Event::DropLink);
                if self.people[person].link.is_some() {
                    self.arrive(device, person);
                }
                return;
            }
            Screen::Handover => return self.hand_over(device),
            Screen::ConfirmSpeaker if is_theirs => Event::ConfirmSpeaker,
            Screen::ConfirmSpeaker => return self.hand_over(device),
            Screen::Consent if roll < 15 && visit.current().agreement.is_none() && visit.invitee().is_none() => {
                let Some(receipt) = self.people[person].receipts.last() else { return };
                Event::Reclaim(receipt.clone())
            }
            Screen::Consent => return self.agree(device, &visit),
            Screen::Sending if roll < 25 => Event::StopSending,
            Screen::Sending | Screen::Thanks if roll < 45 && self.campaign.shared_devices => {
                self.hand_over(device);
                self.devices[device].person = (person + 1) % self.people.len();
                return;
            }
            Screen::Thanks if roll < 50 => return self.arrive(device, person),
            Screen::Sending | Screen::Thanks => return,
            Screen::At(Step::Round { redo: Some(prompt), .. }) => {
                self.record(device, prompt);
                Event::Go(Step::Review)
            }
            Screen::At(Step::Round { redo: None, .. }) => match visit.current().pending().into_iter().next() {
                Some(prompt) if roll < 80 => return self.record(device, prompt),
                Some(prompt) if roll < 85 => Event::Skip(prompt.slot),
                _ => Event::Go(Step::Review),
            },
            Screen::At(Step::Review) => return self.review(device, &visit, roll),
            Screen::At(_) => Event::Go(Step::Round { redo: None, at_once: true }),
        };
        self.dispatch(device, event);
    }

    fn review(&mut self, device: usize, visit: &Visit, roll: u32) {
        let current = visit.current();
        let reached: Vec<_> = current.slots.iter().filter(|slot| !slot.is_pending()).collect();
        let event = match (roll, reached.choose(&mut self.random)) {
            (0..20, Some(Slot { prompt, take: Some(_), .. })) => {
                if self.dispatch(device, Event::Delete(prompt.slot)) {
                    self.seal(prompt.slot, Fate::Deleted);
                    // Undo.
                    if roll < 5 {
                        self.record(device, prompt.clone());
                    }
                }
                return;
            }
            (0..40, Some(slot)) => Event::Go(visit.redo(&slot.prompt)),
            (40..85, _) if current.count(Slot::is_unsent) > 0 => Event::Send,
            (40..55, _) if current.count(Slot::is_sent) > 0 => Event::Finish,
            (97.., _) => return self.hand_over(device),
            _ => Event::Go(Step::Round { redo: None, at_once: true }),
        };
        self.dispatch(device, event);
    }

    fn act_on_withdraw(&mut self, device: usize, visit: &Visit, roll: u32) {
        let receipt = self.people[self.devices[device].person].receipts.last().cloned();
        match (visit.withdrawal(), receipt) {
            _ if visit.is_withdrawing() && roll < 90 => {}
            (Withdrawal::Asking, Some(receipt)) if roll < 60 => _ = self.dispatch(device, Event::FindClips(receipt)),
            (Withdrawal::Found { .. }, Some(receipt)) if roll < 80 => {
                self.dispatch(device, Event::Withdraw);
                let theirs = self.recordings.values_mut().filter(|recording| recording.receipt == receipt);
                theirs.for_each(|recording| recording.fate = Fate::Withdrawn);
            }
            _ => self.devices[device].open_contribute(&mut self.random),
        }
    }

    fn agree(&mut self, device: usize, visit: &Visit) {
        let (person, version) = (self.devices[device].person, visit.campaign().unwrap().consent_version.clone());
        self.people[person].agreed_to.push(version.clone());
        self.dispatch(device, Event::Agree { consent_version: version, now: 0 });
        let current = self.devices[device].visit.current();
        if let Some(receipt) = current.receipt()
            && *self.owners.entry(current.id).or_insert(person) == person
        {
            // A reissued link brings a new one.
            self.people[person].receipts.push(receipt.clone());
        }
    }

    fn record(&mut self, device: usize, prompt: Prompt) {
        let (current, person) = (self.devices[device].visit.current(), self.devices[device].person);
        let (contribution, receipt) = (current.id, current.receipt().unwrap().clone());
        let (id, slot, text) = (Uuid::from_u128(self.random.random()), prompt.slot, prompt.text.clone());
        let take = Take { id, outline: vec![], fault: None, capture: Default::default(), delivery: Delivery::Unsent };
        if self.dispatch(device, Event::Recorded { contribution, prompt, take }) {
            self.seal(slot, Fate::Redone);
            let recording =
                Recording { person, slot, prompt: text, receipt, fate: Fate::Kept, was_shown_as_sent: false };
            self.recordings.insert(id, recording);
        }
    }

    /// The page warns that this discards the takes that nothing leads back to.
    fn hand_over(&mut self, device: usize) {
        let last = self.devices[device].visit.current().clone();
        if self.dispatch(device, Event::NextSpeaker) && !last.outlasts_handover() {
            last.slots
                .iter()
                .filter(|slot| slot.is_unsent())
                .for_each(|slot| self.seal(slot.prompt.slot, Fate::Deleted));
        }
    }

    fn seal(&mut self, slot: Uuid, fate: Fate) {
        let is_live = |recording: &Recording| matches!(recording.fate, Fate::Kept | Fate::Redone);
        let earlier = self.recordings.values_mut().filter(|recording| recording.slot == slot && is_live(recording));
        earlier.for_each(|recording| recording.fate = fate);
    }
}
