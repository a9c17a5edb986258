use sayso_campaign::wire::{Consent, Invitee, Session};
use sayso_campaign::{Receipt, SpeakerId};
use serde::{Deserialize, Serialize};

/// Who a speaker is, and what they have agreed to. It is made on the device, so agreeing needs no network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Agreement {
    /// That of the session, or of the ZIP.
    pub consent_version: String,
    /// A version that they have agreed to, and that the server has yet to record.
    pub unrecorded: Option<String>,
    /// In Unix seconds.
    pub agreed_at: Option<u32>,
    /// Drawn on the device for a ZIP, and replaced by the server's.
    pub speaker: SpeakerId,
    pub receipt: Option<Receipt>,
    pub session: Option<Session>,
    /// The token, the id and the name of the link that they came by.
    pub invitation: Option<String>,
    pub link: Option<String>,
    pub name: Option<String>,
}

impl Agreement {
    /// The terms that they last agreed to.
    pub fn version(&self) -> &String {
        self.unrecorded.as_ref().unwrap_or(&self.consent_version)
    }

    pub fn receipt(&self) -> Option<&Receipt> {
        self.receipt.as_ref().or(self.session.as_ref().map(|session| &session.receipt))
    }

    pub fn is_for_a_server(&self) -> bool {
        self.session.is_some() || self.unrecorded.is_some()
    }

    /// A reissued link has a new token, and the same id and speaker.
    pub(crate) fn is_of(&self, invitee: &Invitee) -> bool {
        self.link.as_ref() == Some(&invitee.link)
            || self.session.as_ref().is_some_and(|session| invitee.speaker.as_ref() == Some(&session.speaker))
    }

    pub(crate) fn adopt(&mut self, token: String, invitee: &Invitee) {
        (self.invitation, self.link, self.name) = (Some(token), Some(invitee.link.clone()), Some(invitee.name.clone()));
        self.receipt = Some(invitee.receipt.clone());
    }

    pub(crate) fn consent(&self, renews: bool) -> Consent {
        Consent {
            consent_version: if renews { &self.consent_version } else { self.version() }.clone(),
            receipt: self.receipt().cloned(),
            invitation: self.invitation.clone(),
            enrols: !renews,
            renews,
        }
    }
}
