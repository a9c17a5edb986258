//! What the page shows, all of it derived from the state.

use sayso_campaign::wire::Invitee;
use sayso_campaign::{Campaign, Prompt, Word};

use crate::contribution::still_wanted;
use crate::visit::Link;
use crate::{Slot, Visit};

#[derive(Clone, Debug, PartialEq)]
pub enum Screen {
    Loading,
    /// The campaign cannot be had, for this cause.
    Unavailable(String),
    /// The invitation cannot be used, for this cause.
    BadLink(String),
    Uninvited,
    /// An invitation was opened, and the device holds someone else's unsent takes.
    Handover,
    /// The device holds a round, and whoever opened this tab may not be its speaker.
    ConfirmSpeaker,
    Consent,
    At(Step),
    Sending,
    Thanks,
}

/// The screens among which a volunteer who has agreed moves freely.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Step {
    #[default]
    Check,
    /// All that is pending, or one prompt again.
    Round {
        redo: Option<Prompt>,
        at_once: bool,
    },
    Review,
    Receipt,
    /// What to do with the ZIP.
    Saved,
}

/// News that stays until the volunteer's next action.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    TermsChanged,
    /// They withdrew elsewhere, so the device has forgotten them.
    Withdrawn,
    /// The server has lost its data, or is another one.
    UnknownToServer,
    NoSuchReceipt,
    /// Ready to show.
    Problem(String),
}

impl Visit {
    pub fn screen(&self) -> Screen {
        let current = self.current();
        match &self.link {
            _ if !self.is_shown => return Screen::Loading,
            Some(Link { invitee: None, .. }) => return Screen::Loading,
            Some(Link { invitee: Some(Err(cause)), .. }) => return Screen::BadLink(cause.clone()),
            // The receipt needs no network.
            None if current.finished => return Screen::Thanks,
            _ => {}
        }
        let Some(campaign) = &self.campaign else {
            return self.requests.trouble.clone().map_or(Screen::Loading, Screen::Unavailable);
        };
        if self.link.is_some() {
            let holds_takes = current.count(Slot::is_unsent) > 0 && !current.sending;
            return if holds_takes { Screen::Handover } else { Screen::Consent };
        }
        match &current.agreement {
            None if self.needs_to_know_if_done() => Screen::Loading,
            None if self.is_done == Some(true) => Screen::Thanks,
            None if campaign.invited_only => Screen::Uninvited,
            None => Screen::Consent,
            Some(_) if current.is_in_doubt => Screen::ConfirmSpeaker,
            Some(_) if campaign.shared_devices && self.confirmed != Some(current.id) => Screen::ConfirmSpeaker,
            Some(_) if self.is_shut_out() && current.count(|slot| slot.take.is_some() || slot.offered) == 0 => {
                Screen::Uninvited
            }
            Some(_) if self.is_shut_out() => Screen::At(Step::Review),
            Some(_) if self.is_agreeing || self.must_agree_again() => Screen::Consent,
            Some(_) if current.sending => Screen::Sending,
            Some(_) => Screen::At(self.step.clone()),
        }
    }

    pub fn campaign(&self) -> Option<&Campaign> {
        self.campaign.as_ref()
    }

    pub fn has_server(&self) -> bool {
        self.has_server
    }

    pub fn notice(&self) -> Option<&Notice> {
        self.notice.as_ref()
    }

    pub fn is_agreeing(&self) -> bool {
        self.is_agreeing
    }

    /// Why the last request failed, until one succeeds.
    pub fn trouble(&self) -> Option<&String> {
        self.requests.trouble.as_ref()
    }

    /// Whom the invitation that has just been opened is for.
    pub fn invitee(&self) -> Option<&Invitee> {
        self.link.as_ref()?.invitee.as_ref()?.as_ref().ok()
    }

    pub fn must_agree_again(&self) -> bool {
        let (Some(agreement), Some(campaign), None) = (&self.current().agreement, &self.campaign, &self.link) else {
            return false;
        };
        *agreement.version() != campaign.consent_version || agreement.is_for_a_server() != self.has_server
    }

    /// They began with no invitation, and the campaign has since come to need one. They can still delete.
    pub fn is_shut_out(&self) -> bool {
        self.campaign.as_ref().is_some_and(|campaign| campaign.invited_only) && self.current().invitation().is_none()
    }

    /// What whoever agrees now is asked for.
    pub fn words_to_say(&self) -> Vec<Word> {
        let sent = self.invitee().map_or_else(
            || self.current().sent_elsewhere.clone(),
            |invitee| invitee.held.iter().map(|clip| clip.word.clone()).collect(),
        );
        let mut words = still_wanted(self.campaign.as_ref().map_or(&[], |campaign| &campaign.words), &sent);
        words.retain(|word| word.takes > 0);
        words
    }

    /// A redo answers the word's prompt as it is now.
    pub fn redo(&self, prompt: &Prompt) -> Step {
        let word = self.campaign.iter().flat_map(|campaign| &campaign.words).find(|word| word.label == prompt.label);
        let text = word.map_or(&prompt.text, |word| &word.prompt).clone();
        Step::Round { redo: Some(Prompt { text, ..prompt.clone() }), at_once: true }
    }

    pub(crate) fn needs_to_know_if_done(&self) -> bool {
        let has_one_round = self.has_server && self.campaign.as_ref().is_some_and(|it| !it.shared_devices);
        has_one_round && self.is_done.is_none() && self.current().agreement.is_none()
    }
}
