//! One volunteer's round as the device keeps it. Its fields are the stored format: see `storage.rs`.

use sayso_audio::take::Fault;
use sayso_campaign::wire::{Capture, Session};
use sayso_campaign::{Pace, Prompt, SpeakerId};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sitting {
    /// `None` until the volunteer has agreed.
    pub agreement: Option<Agreement>,
    pub slots: Vec<Slot>,
    pub pace: Pace,
    /// Send was pressed, and is neither through nor stopped. It carries on at the next visit.
    pub sending: bool,
    pub finished: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Agreement {
    pub consent_version: String,
    pub speaker: SpeakerId,
    /// `None` where there is no server.
    pub session: Option<Session>,
    /// The token of the link that they came by.
    pub invitation: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub prompt: Prompt,
    pub take: Option<Take>,
    /// Skipped or deleted, and so not asked for again unless the volunteer wants it.
    pub passed: bool,
    /// An upload was begun, so the server may hold a take even if its answer never came.
    pub offered: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Take {
    pub id: Uuid,
    #[serde(with = "serde_bytes")]
    pub outline: Vec<u8>,
    pub fault: Option<Fault>,
    pub capture: Capture,
    pub delivery: Delivery,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Delivery {
    Unsent,
    Sent,
    Refused(String),
}

impl Sitting {
    /// Agreeing again, to new terms or after a session ended, keeps the round as it is.
    pub fn agree(&mut self, agreement: Agreement, plan: Vec<Prompt>) {
        // A server that does not know the earlier speaker has none of their clips either.
        if self.agreement.replace(agreement.clone()).is_some_and(|earlier| earlier.speaker != agreement.speaker) {
            self.sending = false;
            for slot in &mut self.slots {
                slot.offered = false;
                slot.take.iter_mut().for_each(|take| take.delivery = Delivery::Unsent);
            }
        }
        // With nothing to lose, the round is of the words as they are now.
        if self.takes().next().is_none() {
            self.slots =
                plan.into_iter().map(|prompt| Slot { prompt, take: None, passed: false, offered: false }).collect();
        }
    }

    pub fn session(&self) -> Option<&Session> {
        self.agreement.as_ref()?.session.as_ref()
    }

    pub fn invitation(&self) -> Option<&String> {
        self.agreement.as_ref()?.invitation.as_ref()
    }

    pub fn pending(&self) -> Vec<Prompt> {
        self.slots.iter().filter(|slot| slot.take.is_none() && !slot.passed).map(|slot| slot.prompt.clone()).collect()
    }

    pub fn takes(&self) -> impl Iterator<Item = (&Prompt, &Take)> {
        self.slots.iter().filter_map(|slot| Some((&slot.prompt, slot.take.as_ref()?)))
    }

    /// Refused takes too: pressing Send gives them another chance.
    pub fn unsent(&self) -> impl Iterator<Item = (&Prompt, &Take)> {
        self.takes().filter(|(_, take)| take.delivery != Delivery::Sent)
    }

    pub fn sent(&self) -> usize {
        self.takes().filter(|(_, take)| take.delivery == Delivery::Sent).count()
    }

    /// Nothing is left to record, and the server has every take.
    pub fn is_complete(&self) -> bool {
        self.pending().is_empty() && self.sent() > 0 && self.sent() == self.takes().count()
    }

    pub fn slot(&self, slot: Uuid) -> Option<&Slot> {
        self.slots.iter().find(|candidate| candidate.prompt.slot == slot)
    }

    pub fn change_slot(&mut self, slot: Uuid, change: impl FnOnce(&mut Slot)) {
        self.slots.iter_mut().find(|candidate| candidate.prompt.slot == slot).map(change);
    }

    /// The slots that the round has reached, grouped by word in alphabetical order.
    pub fn by_word(&self) -> Vec<(String, Vec<Uuid>)> {
        let mut reached: Vec<_> = self.slots.iter().filter(|slot| slot.take.is_some() || slot.passed).collect();
        reached.sort_by_key(|slot| &slot.prompt.label);
        let group =
            |slots: &[&Slot]| (slots[0].prompt.text.clone(), slots.iter().map(|slot| slot.prompt.slot).collect());
        reached.chunk_by(|a, b| a.prompt.label == b.prompt.label).map(group).collect()
    }

    /// Keeps only what the thanks need, so that no voice stays behind on the device.
    pub fn finish(&mut self) {
        self.slots.clear();
        (self.sending, self.finished) = (false, true);
    }
}

impl Slot {
    pub fn clear(&mut self) {
        *self = Self { prompt: self.prompt.clone(), take: None, passed: true, offered: false };
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;
    use sayso_campaign::{Campaign, plan};

    use super::*;

    fn agree(sitting: &mut Sitting, seed: u64) {
        let agreement =
            Agreement { consent_version: seed.to_string(), speaker: 1.into(), session: None, invitation: None };
        sitting
            .agree(agreement, plan(&Campaign::speech_commands().words, &mut Xoshiro256PlusPlus::seed_from_u64(seed)));
    }

    fn take(delivery: Delivery) -> Option<Take> {
        Some(Take { id: Uuid::nil(), outline: vec![], fault: None, capture: Capture::default(), delivery })
    }

    #[test]
    fn agreeing_again_keeps_the_takes_and_the_order() {
        let mut sitting = Sitting::default();
        agree(&mut sitting, 1);
        sitting.slots[0].take = take(Delivery::Unsent);
        let before = sitting.slots.clone();
        agree(&mut sitting, 2);
        assert_eq!(sitting.slots, before);
        assert_eq!(sitting.pending().len(), 134);
    }

    #[test]
    fn under_a_new_speaker_id_every_take_is_unsent_again() {
        let mut sitting = Sitting::default();
        agree(&mut sitting, 1);
        sitting.slots[0].take = take(Delivery::Sent);
        sitting.agree(
            Agreement { consent_version: "1".into(), speaker: 2.into(), session: None, invitation: None },
            Vec::new(),
        );
        assert_eq!((sitting.sent(), sitting.unsent().count()), (0, 1));
    }

    #[test]
    fn a_round_is_complete_only_when_nothing_is_pending_unsent_or_refused() {
        let mut sitting = Sitting::default();
        agree(&mut sitting, 1);
        sitting.slots[0].take = take(Delivery::Sent);
        assert!(!sitting.is_complete());
        sitting.slots[1..].iter_mut().for_each(Slot::clear);
        assert!(sitting.is_complete());
        for delivery in [Delivery::Unsent, Delivery::Refused(String::new())] {
            sitting.slots[1].take = take(delivery);
            assert!(!sitting.is_complete());
        }
    }
}
