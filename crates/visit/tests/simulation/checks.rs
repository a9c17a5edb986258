//! What must hold, by the server's own tables and by what each person really did.

use sayso_campaign::Receipt;
use sayso_visit::{Contribution, Fact, Screen, Slot};
use uuid::Uuid;

use crate::server::Clip;
use crate::world::{Fate, Flaw, World};

macro_rules! require {
    ($holds:expr, $($fault:tt)*) => {
        if !$holds {
            return Err(format!($($fault)*));
        }
    };
}

impl World<'_> {
    pub fn note_what_is_shown(&mut self) {
        let slots = self.devices.iter().flat_map(|browser| browser.disk.all()).flat_map(|shown| &shown.slots);
        for take in slots.filter(|slot| slot.is_sent()).flat_map(|slot| &slot.take) {
            self.recordings.get_mut(&take.id).unwrap().was_shown_as_sent = true;
        }
    }

    /// At any moment, each page's sentences are true of the server.
    pub async fn check_facts(&mut self) -> Result<(), String> {
        let clips = self.clips().await;
        for shown in self.devices.iter().flat_map(|browser| browser.disk.all()) {
            let facts = self.facts_of(shown);
            let allowed = facts.iter().map(|fact| match *fact {
                Fact::Sent { sent: clips, .. } | Fact::MayBeOnServer(clips) | Fact::BeingDeleted(clips) => clips,
                _ => 0,
            });
            let held = clips.iter().filter(|clip| shown.slot(clip.slot).is_some()).count();
            require!(held <= allowed.sum(), "the page says {facts:?}, and the server holds {held}");
            for take in shown.slots.iter().filter(|slot| slot.is_sent()).flat_map(|slot| &slot.take) {
                // No page can know of a withdrawal elsewhere before it asks.
                let is_there =
                    clips.iter().any(|clip| clip.id == take.id) || self.has_withdrawn(shown.receipt().unwrap()).await;
                require!(is_there, "the page shows {} as sent, and the server lacks it", take.id);
            }
        }
        Ok(())
    }

    /// Once every request has arrived, and every page has had a good network.
    pub async fn check_the_end(&mut self) -> Result<(), String> {
        let clips = self.clips().await;
        self.check_filing(&clips).await?;
        let contributions = || self.devices.iter().flat_map(|browser| browser.disk.all());
        let slot = |id: Uuid| contributions().find_map(|contribution| contribution.slot(id));
        for (id, recording) in &self.recordings {
            let is_on_server = clips.iter().any(|clip| clip.id == *id);
            let slot = slot(recording.slot);
            let is_on_device = slot.and_then(|slot| slot.take.as_ref()).is_some_and(|take| take.id == *id);
            let is_owned_up_to = slot.is_some_and(|slot| slot.offered && !slot.is_sent());
            match recording.fate {
                _ if self.has_withdrawn(&recording.receipt).await => {
                    // A page whose link was never used has no way to know, and sends nothing.
                    let can_ask = contributions().any(|it| it.slot(recording.slot).is_some() && has_session(it));
                    require!(!(is_on_server || is_on_device && can_ask), "{id} outlives a withdrawal");
                }
                Fate::Kept => {
                    require!(is_on_server || is_on_device, "{id} is lost: the server lacks it, and so does the device");
                    let is_shown_as_sent = slot.map_or(recording.was_shown_as_sent || is_on_server, Slot::is_sent);
                    require!(
                        is_on_server == is_shown_as_sent,
                        "the server holds {id} or not, unlike what the page says"
                    );
                }
                Fate::Redone | Fate::Deleted => {
                    require!(!is_on_device, "{id} is {:?}, and still on the device", recording.fate);
                    require!(!is_on_server || is_owned_up_to, "{id} is {:?}, and the server holds it", recording.fate);
                }
                // The request may have been lost, and then the page said so.
                Fate::Withdrawn => {}
            }
        }
        self.check_nothing_is_stuck()
    }

    async fn check_filing(&self, clips: &[Clip]) -> Result<(), String> {
        for clip in clips {
            let recording = &self.recordings[&clip.id];
            let person = &self.people[recording.person];
            let mut is_theirs = false;
            for receipt in person.receipts.iter().chain([&recording.receipt]) {
                is_theirs |= self.server.speaker_with(receipt).await.as_ref() == Some(&clip.speaker);
            }
            let is_shared =
                clips.iter().any(|it| it.speaker == clip.speaker && self.recordings[&it.id].person != recording.person);
            require!(is_theirs && !is_shared, "{clip:?} is filed under another speaker");
            require!(person.agreed_to.contains(&clip.consent_version), "{clip:?} is under terms that were not shown");
            require!(clip.prompt == recording.prompt, "{clip:?} was made under the prompt {:?}", recording.prompt);
        }
        Ok(())
    }

    /// Sending and deleting end by themselves, unless the page says what they wait for.
    fn check_nothing_is_stuck(&self) -> Result<(), String> {
        for visit in self.devices.iter().map(|browser| &browser.visit) {
            let screen = visit.screen();
            require!(
                !matches!(screen, Screen::Loading | Screen::Sending) && !visit.is_agreeing(),
                "stuck at {screen:?}"
            );
            let deleting = visit.current().count(Slot::is_being_deleted);
            require!(deleting == 0 || visit.notice().is_some(), "{deleting} deletions are stuck, with no reason given");
            let facts = visit.facts_of_earlier_speakers();
            require!(!facts.iter().any(|fact| matches!(fact, Fact::SpeakersQueued(_))), "stuck at {facts:?}");
        }
        Ok(())
    }

    async fn clips(&mut self) -> Vec<Clip> {
        self.server.clips(self.recordings.values().map(|recording| recording.slot)).await
    }

    async fn has_withdrawn(&self, receipt: &Receipt) -> bool {
        self.server.corpus.holdings(receipt).await.is_ok_and(|holdings| holdings.withdrawn)
    }

    fn facts_of(&self, shown: &Contribution) -> Vec<Fact> {
        match shown.takes().count() {
            takes @ 1.. if self.flaw == Some(Flaw::CountsOnlyAnswers) && shown.count(Slot::is_sent) == 0 => {
                vec![Fact::NoneSent(takes)]
            }
            _ => shown.facts(),
        }
    }
}

fn has_session(contribution: &Contribution) -> bool {
    contribution.agreement.as_ref().is_some_and(|agreement| agreement.session.is_some())
}
