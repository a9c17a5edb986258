//! Which requests to make. They follow from the state alone, so one that is lost is simply made again.

use std::time::Duration;

use sayso_campaign::Receipt;
use sayso_campaign::wire::ClipQuery;
use uuid::Uuid;

use crate::{Contribution, Effect, Request, RequestId, Upload, Visit};

const AT_ONCE: usize = 3;
const FIRST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(15);

#[derive(Clone, Debug, Default)]
pub(crate) struct Requests {
    last_id: RequestId,
    pub under_way: Vec<(RequestId, Purpose)>,
    pub wants_campaign: bool,
    pub is_waiting: bool,
    pub last_wait: Duration,
    pub trouble: Option<String>,
    /// The contributions that have been held against the server's list of clips,
    pub checked: Vec<Uuid>,
    /// those whose session has ended, or whose cookie another speaker's has replaced,
    pub lapsed: Vec<Uuid>,
    /// and those that the server turned away, until the volunteer tries again.
    pub refused: Vec<Uuid>,
    /// Refusals running that another session or a fresh campaign should have mended.
    pub refusals: u8,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Purpose {
    Campaign,
    IsDone,
    Invitee(String),
    For(Uuid, Job),
    FindClips(Receipt),
    Withdraw(Receipt),
}

/// Something that one contribution needs of the server.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Job {
    Check,
    Enrol,
    Renew,
    Upload { slot: Uuid, revision: u32 },
    Delete { slot: Uuid, revision: u32 },
    Finish,
}

impl Job {
    /// The others change the cookie or read the whole list of clips, and so run alone.
    fn is_of_a_slot(self) -> bool {
        matches!(self, Self::Upload { .. } | Self::Delete { .. })
    }
}

impl Visit {
    pub(crate) fn start_requests(&mut self) {
        if self.requests.is_waiting {
            return;
        }
        if let Some(token) = self.link.as_ref().filter(|link| link.invitee.is_none()).map(|link| link.token.clone()) {
            self.start(Purpose::Invitee(token.clone()), Request::Invitee(token));
        }
        if self.needs_to_know_if_done() {
            self.start(Purpose::IsDone, Request::IsDone);
        }
        if self.requests.wants_campaign {
            self.start(Purpose::Campaign, Request::Campaign);
        } else if self.has_server {
            self.start_jobs();
        }
    }

    pub(crate) fn start(&mut self, purpose: Purpose, request: Request) {
        let Requests { last_id, under_way, .. } = &mut self.requests;
        if under_way.iter().all(|(_, running)| *running != purpose) {
            last_id.0 += 1;
            under_way.push((*last_id, purpose));
            self.effects.push(Effect::Send(*last_id, request));
        }
    }

    pub(crate) fn abort(&mut self) {
        self.requests.under_way.clear();
        self.effects.push(Effect::Abort);
    }

    pub(crate) fn back_off(&mut self) {
        let requests = &mut self.requests;
        if !std::mem::replace(&mut requests.is_waiting, true) {
            requests.last_wait = (requests.last_wait * 2).clamp(FIRST_WAIT, LONGEST_WAIT);
            self.effects.push(Effect::Wait(requests.last_wait));
        }
    }

    /// At once, and also what was refused.
    pub(crate) fn retry(&mut self) {
        let requests = &mut self.requests;
        (requests.is_waiting, requests.last_wait, requests.refusals) = (false, Duration::ZERO, 0);
        requests.refused.clear();
    }

    /// Send was pressed, under the terms that the campaign has now.
    pub(crate) fn may_upload(&self, contribution: &Contribution) -> bool {
        contribution.sending && self.has_current_terms(contribution)
    }

    pub(crate) fn is_uninvited(&self, contribution: &Contribution) -> bool {
        contribution.invitation().is_none() && self.campaign.as_ref().is_some_and(|campaign| campaign.invited_only)
    }

    fn has_current_terms(&self, contribution: &Contribution) -> bool {
        let agreed = contribution.agreement.as_ref().zip(self.campaign.as_ref());
        agreed.is_some_and(|(agreement, campaign)| *agreement.version() == campaign.consent_version)
    }

    /// A browser has one session cookie, so speakers take turns.
    fn start_jobs(&mut self) {
        let mut work = self.stored.all().map(|contribution| (contribution.id, self.jobs(contribution)));
        let Some((id, jobs)) = work.find(|(_, jobs)| !jobs.is_empty()) else { return };
        drop(work);
        for job in jobs {
            let under_way = &self.requests.under_way;
            let is_in_the_way = |(_, purpose): &(_, Purpose)| match *purpose {
                Purpose::For(other, running) => other != id || !running.is_of_a_slot() || !job.is_of_a_slot(),
                _ => false,
            };
            if under_way.len() >= AT_ONCE || under_way.iter().any(is_in_the_way) {
                return;
            }
            if let Some(request) = self.stored.find(id).and_then(|contribution| contribution.begin(job)) {
                self.start(Purpose::For(id, job), request);
            }
        }
    }

    fn jobs(&self, contribution: &Contribution) -> Vec<Job> {
        let (id, requests) = (&contribution.id, &self.requests);
        let Some(agreement) = contribution.agreement.as_ref().filter(|_| !requests.refused.contains(id)) else {
            return Vec::new();
        };
        if agreement.session.is_some() && !requests.checked.contains(id) {
            return vec![Job::Check];
        }
        let is_uninvited = self.is_uninvited(contribution);
        if agreement.unrecorded.is_some() && self.has_current_terms(contribution) && !is_uninvited {
            return vec![Job::Enrol];
        }
        let uploads = self.may_upload(contribution) && !is_uninvited;
        let mut jobs = Vec::new();
        for changed in &contribution.slots {
            let (slot, revision) = (changed.prompt.slot, changed.revision);
            jobs.extend(changed.is_being_deleted().then_some(Job::Delete { slot, revision }));
            jobs.extend((uploads && changed.awaits_upload()).then_some(Job::Upload { slot, revision }));
        }
        jobs.extend((*id == self.current().id && self.is_ready_to_finish()).then_some(Job::Finish));
        if requests.lapsed.contains(id) && !jobs.is_empty() { vec![Job::Renew] } else { jobs }
    }
}

impl Contribution {
    fn begin(&mut self, job: Job) -> Option<Request> {
        let (agreement, csrf) = (self.agreement.as_ref()?, self.session().map(|session| session.csrf.clone()));
        Some(match job {
            Job::Check => Request::Holdings(agreement.session.as_ref()?.receipt.clone()),
            Job::Enrol | Job::Renew => Request::Consent(agreement.consent(job == Job::Renew)),
            Job::Delete { slot, revision } => Request::Delete { csrf: csrf?, slot, revision },
            Job::Finish => Request::Finish,
            Job::Upload { slot: id, revision } => {
                let slot = self.slot_mut(id)?;
                let (take, word, prompt) = (slot.take.as_ref()?, slot.prompt.label.clone(), slot.prompt.text.clone());
                let query = ClipQuery { word, slot: Some(id), revision: Some(revision), prompt: Some(prompt) };
                let upload = Upload { csrf: csrf?, take: take.id, query, capture: take.capture };
                slot.offered = true;
                Request::Upload(upload)
            }
        })
    }
}
