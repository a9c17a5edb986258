use rand::Rng;
use sayso_campaign::wire::{HeldClip, Session};
use sayso_campaign::{Pace, Prompt, Receipt, Word, plan};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{Agreement, Delivery, Slot, Take};

/// One speaker's round as the device keeps it. Its fields are the stored format, to which they are only added.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Contribution {
    pub id: Uuid,
    /// `None` until the volunteer has agreed.
    pub agreement: Option<Agreement>,
    pub slots: Vec<Slot>,
    pub pace: Pace,
    /// Send was pressed, and is neither through nor stopped. It carries on at the next visit.
    pub sending: bool,
    pub finished: bool,
    /// Someone else's link has been opened here since its speaker was last known to be at the device.
    pub is_in_doubt: bool,
    /// Counts the changes to its takes.
    pub revision: u32,
    /// That of the last ZIP.
    pub saved: Option<u32>,
    /// A label for each clip that an invited speaker has sent by another device, or in an earlier visit.
    pub sent_elsewhere: Vec<String>,
}

impl Contribution {
    pub fn receipt(&self) -> Option<&Receipt> {
        self.agreement.as_ref()?.receipt()
    }

    pub fn invitation(&self) -> Option<&String> {
        self.agreement.as_ref()?.invitation.as_ref()
    }

    pub fn count(&self, holds: impl Fn(&Slot) -> bool) -> usize {
        self.slots.iter().filter(|slot| holds(slot)).count()
    }

    pub fn pending(&self) -> Vec<Prompt> {
        self.slots.iter().filter(|slot| slot.is_pending()).map(|slot| slot.prompt.clone()).collect()
    }

    pub fn takes(&self) -> impl Iterator<Item = (&Prompt, &Take)> {
        self.slots.iter().filter_map(|slot| Some((&slot.prompt, slot.take.as_ref()?)))
    }

    pub fn slot(&self, slot: Uuid) -> Option<&Slot> {
        self.slots.iter().find(|candidate| candidate.prompt.slot == slot)
    }

    /// The slots that the round has reached, grouped by their prompt in the order of the labels.
    pub fn by_word(&self) -> Vec<(String, Vec<Uuid>)> {
        let mut reached: Vec<_> =
            self.slots.iter().filter(|slot| !slot.is_pending()).map(|slot| &slot.prompt).collect();
        reached.sort_by_key(|prompt| (&prompt.label, &prompt.text));
        let group = |prompts: &[&Prompt]| (prompts[0].text.clone(), prompts.iter().map(|prompt| prompt.slot).collect());
        reached.chunk_by(|a, b| (&a.label, &a.text) == (&b.label, &b.text)).map(group).collect()
    }

    /// Whether its unsent takes outlast a change of speaker: Send was pressed, or the link leads back to them.
    pub fn outlasts_handover(&self) -> bool {
        self.sending || self.invitation().is_some()
    }

    pub(crate) fn session(&self) -> Option<&Session> {
        self.agreement.as_ref()?.session.as_ref()
    }

    /// Whether the server has every take, and none that was deleted.
    pub(crate) fn is_settled(&self) -> bool {
        !self.slots.iter().any(|slot| slot.is_unsent() || slot.is_being_deleted())
    }

    pub(crate) fn slot_mut(&mut self, slot: Uuid) -> Option<&mut Slot> {
        self.slots.iter_mut().find(|candidate| candidate.prompt.slot == slot)
    }

    /// `prompt` is what the volunteer saw, even if the campaign has changed or dropped it since.
    pub(crate) fn put(&mut self, prompt: Prompt, take: Option<Take>) {
        self.revision += 1;
        let offered = self.slot(prompt.slot).is_some_and(|slot| slot.offered);
        let changed = Slot { prompt, passed: take.is_none(), take, offered, revision: self.revision };
        match self.slot_mut(changed.prompt.slot) {
            Some(slot) => *slot = changed,
            None => self.slots.push(changed),
        }
    }

    pub(crate) fn discard_unsent(&mut self) {
        let unsent: Vec<_> =
            self.slots.iter().filter(|slot| slot.is_unsent()).map(|slot| slot.prompt.clone()).collect();
        unsent.into_iter().for_each(|prompt| self.put(prompt, None));
    }

    /// Brings what is still to be asked into line with the words as they are now.
    pub(crate) fn replan(&mut self, words: &[Word], random: &mut impl Rng) {
        let is_listed = |slot: &Slot| words.iter().any(|word| word.label == slot.prompt.label);
        self.slots.retain(|slot| slot.take.is_some() || slot.offered || is_listed(slot));
        let mut missing = still_wanted(words, &self.sent_elsewhere);
        for word in &mut missing {
            let reached = self.count(|slot| slot.prompt.label == word.label && !slot.is_pending());
            word.takes = word.takes.saturating_sub(reached as u16);
            self.slots.retain_mut(|slot| {
                if slot.prompt.label != word.label || !slot.is_pending() {
                    return true;
                }
                slot.prompt.text.clone_from(&word.prompt);
                word.takes.checked_sub(1).inspect(|&left| word.takes = left).is_some()
            });
        }
        self.slots.extend(plan(&missing, random).into_iter().map(Slot::new));
    }

    /// Takes the server's word for which takes it has. One that it lacks may still be on its way.
    pub(crate) fn reconcile(&mut self, held: &[HeldClip]) {
        for slot in &mut self.slots {
            if slot.take.as_ref().is_some_and(|take| held.iter().any(|clip| clip.id == take.id)) {
                slot.mark(Delivery::Sent);
            } else if slot.is_sent() {
                slot.mark(Delivery::Unsent);
            }
        }
        if self.invitation().is_some() {
            let elsewhere = held.iter().filter(|clip| self.slot(clip.slot).is_none());
            self.sent_elsewhere = elsewhere.map(|clip| clip.word.clone()).collect();
        }
    }

    /// For a server that no longer knows the speaker, and so has none of their clips either.
    pub(crate) fn start_again(&mut self) {
        if let Some(agreement) = &mut self.agreement {
            (agreement.receipt, agreement.unrecorded) =
                (agreement.receipt().cloned(), Some(agreement.version().clone()));
            agreement.session = None;
        }
        self.sending = false;
        for slot in &mut self.slots {
            slot.offered = false;
            slot.mark(Delivery::Unsent);
        }
    }

    /// Keeps only what the thanks need, so that no voice stays behind on the device.
    pub(crate) fn finish(&mut self) {
        self.slots.clear();
        (self.sending, self.finished) = (false, true);
    }
}

/// What is left of the round after the clips with those labels. After a whole round, the next begins.
pub(crate) fn still_wanted(words: &[Word], sent: &[String]) -> Vec<Word> {
    let sent = |word: &Word| sent.iter().filter(|&label| *label == word.label).count();
    let rounds = words.iter().filter_map(|word| sent(word).checked_div(word.takes.into())).min().unwrap_or_default();
    let left = |word: &Word| ((rounds + 1) * usize::from(word.takes)).saturating_sub(sent(word)) as u16;
    words.iter().map(|word| Word { takes: left(word), ..word.clone() }).collect()
}
