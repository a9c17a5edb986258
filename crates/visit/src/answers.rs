//! What each of the server's answers does to the state.

use std::time::Duration;

use rand::Rng;
use sayso_campaign::Campaign;
use sayso_campaign::wire::{Code, Invitee};
use uuid::Uuid;

use crate::requests::{Job, Purpose};
use crate::{Answer, Delivery, Failure, Notice, RequestId, Screen, Step, Visit};

/// A browser that keeps no cookies would otherwise renew its session for ever.
const MOST_REFUSALS: u8 = 9;

impl Visit {
    pub(crate) fn take_answer(&mut self, request: RequestId, outcome: Result<Answer, Failure>, random: &mut impl Rng) {
        // One that was aborted says nothing of the state as it is now.
        let Some(place) = self.requests.under_way.iter().position(|(id, _)| *id == request) else { return };
        if outcome.is_ok() {
            (self.requests.trouble, self.requests.last_wait) = (None, Duration::ZERO);
        }
        match (self.requests.under_way.remove(place).1, outcome) {
            (Purpose::Campaign, Ok(Answer::Campaign { campaign, has_server })) => {
                self.take_campaign(campaign, has_server, random);
            }
            (Purpose::Campaign, Err(failure)) => {
                // One that is known stays in use, since it may be the proxy that is at fault.
                self.requests.wants_campaign = failure.is_passing || self.campaign.is_none();
                self.try_later(failure);
            }
            (Purpose::IsDone, outcome) => self.is_done = Some(matches!(outcome, Ok(Answer::IsDone(true)))),
            (Purpose::Invitee(token), Ok(Answer::Invitee(invitee))) => self.take_invitee(token, Ok(invitee)),
            (Purpose::Invitee(token), Err(failure)) => self.take_invitee(token, Err(failure.message)),
            (Purpose::FindClips(receipt), outcome) => self.take_clips_found(receipt, outcome),
            (Purpose::Withdraw(receipt), outcome) => self.take_withdrawal(receipt, outcome),
            (Purpose::For(id, job), Ok(answer)) => self.take_success(id, job, answer, random),
            (Purpose::For(id, job), Err(failure)) => self.take_failure(id, job, failure),
            (_, Ok(_)) => {}
        }
    }

    fn take_campaign(&mut self, campaign: Campaign, has_server: bool, random: &mut impl Rng) {
        let was_reading = self.screen() == Screen::Consent;
        (self.has_server, self.requests.wants_campaign) = (has_server, false);
        let version = campaign.consent_version.clone();
        let Some(earlier) = self.campaign.replace(campaign) else { return self.resume(random) };
        if earlier.consent_version != version && was_reading {
            (self.notice, self.is_agreeing) = (Some(Notice::TermsChanged), false);
        }
        self.is_agreeing &= has_server && !self.is_shut_out();
        self.replan(random);
    }

    fn take_invitee(&mut self, token: String, invitee: Result<Invitee, String>) {
        let Some(link) = self.link.as_mut().filter(|link| link.token == token) else { return };
        let current = &mut self.stored.current;
        match (current.agreement.as_mut(), invitee) {
            // Their own link, reissued.
            (Some(agreement), Ok(invitee)) if agreement.is_of(&invitee) && !current.finished => {
                agreement.adopt(token, &invitee);
                current.is_in_doubt = false;
                self.drop_link();
                self.abort();
                self.retry();
                self.notice = None;
            }
            (_, invitee) => link.invitee = Some(invitee),
        }
    }

    fn take_success(&mut self, id: Uuid, job: Job, answer: Answer, random: &mut impl Rng) {
        let is_ready_to_finish = id == self.current().id && self.is_ready_to_finish();
        let Some(contribution) = self.stored.find(id) else { return };
        match (job, answer) {
            (_, Answer::Holdings(holdings)) if holdings.withdrawn => self.forget_withdrawn(id),
            (_, Answer::Holdings(holdings)) => {
                contribution.reconcile(&holdings.held);
                self.requests.checked.push(id);
                self.replan(random);
            }
            (_, Answer::Session(session)) => {
                let Some(agreement) = &mut contribution.agreement else { return };
                if let Some(version) = agreement.unrecorded.take_if(|_| job == Job::Enrol) {
                    agreement.consent_version = version;
                    self.requests.checked.push(id);
                }
                (agreement.speaker, agreement.session) = (session.speaker.clone(), Some(session));
                self.requests.lapsed.retain(|lapsed| *lapsed != id);
                self.is_agreeing &= id != self.current().id;
            }
            (Job::Upload { slot, revision } | Job::Delete { slot, revision }, _) => {
                self.requests.refusals = 0;
                if let Some(slot) = contribution.slot_mut(slot).filter(|slot| slot.revision == revision) {
                    slot.offered = slot.take.is_some();
                    slot.mark(Delivery::Sent);
                }
            }
            (Job::Finish, _) if is_ready_to_finish => contribution.finish(),
            _ => {}
        }
    }

    fn take_failure(&mut self, id: Uuid, job: Job, failure: Failure) {
        let may_be_mended = self.requests.refusals < MOST_REFUSALS;
        match (job, failure.code) {
            _ if failure.is_passing => self.try_later(failure),
            (_, Some(Code::Withdrawn)) => self.forget_withdrawn(id),
            (_, Some(Code::UnknownReceipt)) | (Job::Renew, Some(Code::NoSession)) => self.start_again(id),
            (_, Some(Code::NoSession | Code::WrongToken)) if may_be_mended => {
                self.requests.refusals += 1;
                self.requests.lapsed.push(id);
            }
            (_, Some(Code::OutdatedConsent)) if may_be_mended => {
                self.requests.refusals += 1;
                self.requests.wants_campaign = true;
            }
            // One refused take does not hold the others up.
            (
                Job::Upload { slot, revision },
                Some(Code::UnlistedWord | Code::BadAudio | Code::TooLarge | Code::Conflict),
            ) => {
                let slot = self.stored.find(id).and_then(|contribution| contribution.slot_mut(slot));
                if let Some(slot) = slot.filter(|slot| slot.revision == revision) {
                    slot.mark(Delivery::Refused(failure.message));
                }
            }
            _ => self.give_up(id, failure),
        }
    }

    fn try_later(&mut self, failure: Failure) {
        (self.requests.trouble, self.is_agreeing) = (Some(failure.message), false);
        self.back_off();
    }

    fn give_up(&mut self, id: Uuid, failure: Failure) {
        self.requests.refused.push(id);
        // The campaign may have come to need an invitation.
        self.requests.wants_campaign |= failure.code == Some(Code::NotInvited);
        let current = &mut self.stored.current;
        if id != current.id {
            return;
        }
        self.is_agreeing = false;
        if std::mem::take(&mut current.sending) {
            self.step = Step::Review;
        }
        match failure.code {
            Some(Code::AlreadyDone) if current.takes().next().is_none() => {
                self.stored.hand_over();
                self.is_done = Some(true);
            }
            _ => self.notice = Some(Notice::Problem(failure.message)),
        }
    }

    fn forget_withdrawn(&mut self, id: Uuid) {
        if self.stored.forget(|contribution| contribution.id == id) {
            (self.notice, self.is_done, self.is_agreeing) = (Some(Notice::Withdrawn), None, false);
        }
    }

    fn start_again(&mut self, id: Uuid) {
        if self.stored.forget(|contribution| contribution.id == id && contribution.finished) {
            self.is_done = None;
        } else if id == self.current().id && self.current().takes().next().is_some() {
            (self.notice, self.step) = (Some(Notice::UnknownToServer), Step::Review);
        }
        if let Some(contribution) = self.stored.find(id) {
            contribution.start_again();
        }
    }
}
