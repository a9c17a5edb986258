//! What the page says of where takes are. The simulation holds each of these against the server.

use crate::{Contribution, Slot, Visit};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fact {
    NoTakes,
    /// So many takes are here, and nothing has left the device.
    NoneSent(usize),
    Sent {
        sent: usize,
        total: usize,
    },
    /// The server may hold so many more: uploads that were not answered, and takes that have been redone since.
    MayBeOnServer(usize),
    /// Deleted here, and still to be deleted on the server.
    BeingDeleted(usize),
    AllInZip(usize),
    ChangedSinceZip,
    /// Earlier speakers, whose takes or deletions go out by themselves.
    SpeakersQueued(usize),
    /// Earlier speakers, whose takes go out only if they come back.
    SpeakersAwaited(usize),
}

impl Contribution {
    pub fn facts(&self) -> Vec<Fact> {
        let (total, sent) = (self.takes().count(), self.count(Slot::is_sent));
        let unsure = self.count(|slot| slot.is_unsent() && slot.offered);
        let deleting = self.count(Slot::is_being_deleted);
        let is_saved = self.saved == Some(self.revision);
        let summary = match total {
            0 => Fact::NoTakes,
            _ if is_saved && self.session().is_none() => Fact::AllInZip(total),
            _ if sent + unsure + deleting == 0 => Fact::NoneSent(total),
            _ => Fact::Sent { sent, total },
        };
        let details = [
            (unsure > 0).then_some(Fact::MayBeOnServer(unsure)),
            (deleting > 0).then_some(Fact::BeingDeleted(deleting)),
            (self.saved.is_some() && !is_saved).then_some(Fact::ChangedSinceZip),
        ];
        [summary].into_iter().chain(details.into_iter().flatten()).collect()
    }
}

impl Visit {
    pub fn facts_of_earlier_speakers(&self) -> Vec<Fact> {
        let needs_its_speaker = |waiting: &&Contribution| {
            self.requests.refused.contains(&waiting.id)
                || waiting.count(Slot::is_unsent) > 0 && (!self.may_upload(waiting) || self.is_uninvited(waiting))
        };
        let awaited = self.stored.waiting.iter().filter(needs_its_speaker).count();
        let queued = self.stored.waiting.len() - awaited;
        let facts = [
            (queued > 0).then_some(Fact::SpeakersQueued(queued)),
            (awaited > 0).then_some(Fact::SpeakersAwaited(awaited)),
        ];
        facts.into_iter().flatten().collect()
    }
}
