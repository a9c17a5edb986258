//! The state, and what each of the volunteer's actions does to it.

use rand::{Rng, RngExt};
use sayso_campaign::wire::Invitee;
use sayso_campaign::{Campaign, Receipt};
use uuid::Uuid;

use crate::requests::Requests;
use crate::withdrawal::Inquiry;
use crate::{Agreement, Contribution, Delivery, Effect, Event, Notice, Screen, Slot, Step, Stored, new_id};

#[derive(Clone, Debug, Default)]
pub struct Visit {
    pub(crate) stored: Stored,
    pub(crate) has_lock: bool,
    pub(crate) is_shown: bool,
    pub(crate) campaign: Option<Campaign>,
    pub(crate) has_server: bool,
    /// An invitation that has been opened, and not yet agreed under.
    pub(crate) link: Option<Link>,
    /// Whether this browser has finished a round; `None` until the server has been asked.
    pub(crate) is_done: Option<bool>,
    /// The contribution whose speaker is known to be at this tab.
    pub(crate) confirmed: Option<Uuid>,
    /// The terms stay up until the server has recorded the agreement, or has failed to.
    pub(crate) is_agreeing: bool,
    /// The round is to end even though prompts are left.
    pub(crate) is_finishing: bool,
    pub(crate) step: Step,
    pub(crate) notice: Option<Notice>,
    pub(crate) requests: Requests,
    pub(crate) inquiry: Inquiry,
    pub(crate) effects: Vec<Effect>,
}

#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub token: String,
    /// `None` until it has been checked; or else whom it is for, or why it cannot be used.
    pub invitee: Option<Result<Invitee, String>>,
}

impl Visit {
    /// Receipts are drawn from `random`, so it must be unguessable.
    pub fn handle(&mut self, event: Event, random: &mut impl Rng) -> Vec<Effect> {
        self.apply(event, random);
        if self.is_shown {
            self.conclude_sending();
            self.start_requests();
        }
        std::mem::take(&mut self.effects)
    }

    pub fn stored(&self) -> &Stored {
        &self.stored
    }

    pub fn current(&self) -> &Contribution {
        &self.stored.current
    }

    fn apply(&mut self, event: Event, random: &mut impl Rng) {
        match event {
            Event::Loaded(stored) => (self.stored, self.has_lock) = (stored, true),
            Event::Entered(token) => self.enter(token, random),
            Event::Left => {
                self.abort();
                (self.has_lock, self.is_shown, self.is_agreeing) = (false, false, false);
                self.inquiry = Inquiry::default();
            }
            Event::Refresh => self.refresh(),
            Event::Waited => self.requests.is_waiting = false,
            Event::Answered(request, outcome) => self.take_answer(request, outcome, random),
            Event::NotStored => {
                self.abort();
                self.back_off();
                (self.is_agreeing, self.inquiry.is_busy) = (false, false);
            }
            Event::Recorded { contribution, prompt, take } => {
                if let Some(owner) = self.stored.find(contribution).filter(|owner| !owner.finished) {
                    owner.put(prompt, Some(take));
                }
            }
            Event::EditReceipt => self.inquiry = Inquiry::default(),
            Event::FindClips(receipt) => self.find_clips(receipt),
            Event::Withdraw => self.withdraw(),
            action if self.is_shown => self.act(action, random),
            _ => {}
        }
    }

    /// What can be done only while Contribute is shown.
    fn act(&mut self, action: Event, random: &mut impl Rng) {
        self.notice = None;
        let current = &mut self.stored.current;
        match action {
            Event::Agree { consent_version, now } => self.agree(consent_version, now, random),
            Event::DropLink => {
                self.drop_link();
                self.confirmed = None;
            }
            Event::ConfirmSpeaker => (self.confirmed, current.is_in_doubt) = (Some(current.id), false),
            Event::NextSpeaker => {
                self.stored.hand_over();
                self.is_done = None;
                self.retry();
            }
            Event::Reclaim(receipt) => self.reclaim(&receipt, random),
            Event::Go(step) => self.step = step,
            Event::SetPace(pace) => current.pace = pace,
            Event::Skip(slot) => current.slot_mut(slot).into_iter().for_each(|slot| slot.passed = true),
            Event::Delete(slot) => {
                if let Some(slot) = current.slot(slot) {
                    current.put(slot.prompt.clone(), None);
                }
                self.retry();
            }
            Event::Send => self.send(false),
            Event::Finish => self.send(true),
            Event::StopSending => {
                (current.sending, self.step) = (false, Step::Review);
                self.abort();
                // An upload whose answer was not waited for may have arrived.
                self.requests.checked.clear();
            }
            Event::Saved(revision) => (current.saved, self.step) = (Some(revision), Step::Saved),
            _ => {}
        }
    }

    fn enter(&mut self, token: Option<String>, random: &mut impl Rng) {
        (self.is_shown, self.is_done, self.is_finishing, self.notice) = (true, None, false, None);
        self.link = token.map(|token| Link { token, invitee: None });
        let current = &self.stored.current;
        if !current.finished && self.link.as_ref().is_some_and(|link| current.invitation() == Some(&link.token)) {
            self.drop_link();
        }
        self.stored.current.is_in_doubt |= self.link.is_some() && self.stored.current.agreement.is_some();
        // Format 1 was first written with no id, and with no receipt where there is no server.
        if let Contribution { id, agreement: Some(agreement), .. } = &mut self.stored.current
            && id.is_nil()
        {
            *id = new_id(random);
            agreement.receipt = agreement.receipt().cloned().or_else(|| Some(Receipt::from_secret(random.random())));
        }
        self.refresh();
        self.resume(random);
    }

    fn refresh(&mut self) {
        self.retry();
        self.requests.wants_campaign = true;
        self.requests.checked.clear();
        if let Some(link) = &mut self.link {
            link.invitee.take_if(|checked| checked.is_err());
        }
    }

    pub(crate) fn drop_link(&mut self) {
        self.link = None;
        self.effects.push(Effect::ForgetLink);
    }

    fn agree(&mut self, version: String, now: u32, random: &mut impl Rng) {
        let Some(campaign) = self.campaign.as_ref().filter(|_| self.screen() == Screen::Consent && !self.is_agreeing)
        else {
            return;
        };
        if version != campaign.consent_version {
            self.notice = Some(Notice::TermsChanged);
            return;
        }
        let is_shared = campaign.shared_devices;
        let invited = self.link.take().and_then(|link| Some((link.token, link.invitee?.ok()?)));
        if let Some((_, invitee)) = &invited {
            self.drop_link();
            self.stored.hand_over();
            self.stored.bring_back(|waiting| waiting.agreement.as_ref().is_some_and(|it| it.is_of(invitee)));
        }
        let current = &mut self.stored.current;
        let agreement = current.agreement.get_or_insert_with(|| {
            current.id = new_id(random);
            Agreement {
                consent_version: version.clone(),
                unrecorded: None,
                agreed_at: None,
                speaker: random.random::<u32>().into(),
                receipt: Some(Receipt::from_secret(random.random())),
                session: None,
                invitation: None,
                link: None,
                name: None,
            }
        });
        agreement.agreed_at = Some(now);
        match self.has_server {
            true => agreement.unrecorded = Some(version),
            false => (agreement.consent_version, agreement.unrecorded, agreement.session) = (version, None, None),
        }
        if let Some((token, invitee)) = invited {
            agreement.adopt(token, &invitee);
            let elsewhere = invitee.held.into_iter().filter(|clip| current.slot(clip.slot).is_none());
            current.sent_elsewhere = elsewhere.map(|clip| clip.word).collect();
        }
        // At a shared device, whoever agrees now sees the takes before any goes out.
        current.sending &= !is_shared;
        current.is_in_doubt = false;
        (self.confirmed, self.is_agreeing) = (Some(current.id), self.has_server);
        self.abort();
        self.retry();
        self.resume(random);
    }

    fn reclaim(&mut self, receipt: &Receipt, random: &mut impl Rng) {
        if self.current().agreement.is_none() && self.stored.bring_back(|waiting| waiting.receipt() == Some(receipt)) {
            (self.confirmed, self.stored.current.is_in_doubt) = (Some(self.current().id), false);
            self.retry();
            self.resume(random);
        } else {
            self.notice = Some(Notice::NoSuchReceipt);
        }
    }

    fn send(&mut self, finishes: bool) {
        let current = &mut self.stored.current;
        current.slots.iter_mut().filter(|slot| slot.is_unsent()).for_each(|slot| slot.mark(Delivery::Unsent));
        (current.sending, self.is_finishing, self.step) = (self.has_server, finishes, Step::Review);
        self.retry();
    }

    /// Picks the round up where it was left.
    pub(crate) fn resume(&mut self, random: &mut impl Rng) {
        self.replan(random);
        self.step = match self.current().count(Slot::is_pending) {
            0 => Step::Review,
            pending if pending == self.current().slots.len() => Step::Check,
            _ => Step::Round { redo: None, at_once: false },
        };
    }

    /// A round that is being recorded ends if its prompts change.
    pub(crate) fn replan(&mut self, random: &mut impl Rng) {
        let current = &mut self.stored.current;
        let Some(campaign) = self.campaign.as_ref().filter(|_| current.agreement.is_some() && !current.finished) else {
            return;
        };
        let before = current.pending();
        current.replan(&campaign.words, random);
        if matches!(self.step, Step::Round { redo: None, .. }) && current.pending() != before {
            self.step = Step::Review;
        }
    }

    /// Whether all that is left is to tell the server that the round is over.
    pub(crate) fn is_ready_to_finish(&self) -> bool {
        let current = self.current();
        let is_complete = self.is_finishing || current.count(Slot::is_pending) == 0;
        current.sending && is_complete && current.is_settled() && current.count(Slot::is_sent) > 0
    }

    fn conclude_sending(&mut self) {
        let finishing = self.is_ready_to_finish().then_some(self.current().id);
        for contribution in self.stored.all_mut().filter(|contribution| Some(contribution.id) != finishing) {
            contribution.sending &= contribution.count(|slot| slot.awaits_upload() || slot.is_being_deleted()) > 0;
        }
        self.stored.waiting.retain(|contribution| !contribution.is_settled());
    }
}
