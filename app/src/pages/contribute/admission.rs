//! Who is at the device, and what they have agreed to.

use leptos::prelude::*;
use rand::RngExt;
use sayso_campaign::wire::{Code, Consent};
use sayso_campaign::{Campaign, plan};

use super::desk::Setback;
use super::{Desk, Screen};
use crate::api::{self, Failure};
use crate::browser::random;
use crate::route::Route;
use crate::sitting::{Agreement, Sitting};
use crate::texts::t;

impl Desk {
    /// Picks up where this device left off.
    pub(super) async fn open(self) {
        match self.resume().await {
            Ok(screen) => self.show(screen),
            Err(setback) => self.halt(setback.message()),
        }
    }

    async fn resume(self) -> Result<Screen, Setback> {
        self.load().await?;
        self.fetch_campaign().await?;
        let sitting = self.sitting.get_untracked();
        if self.has_a_newcomer() {
            // One person's takes must never go out under another's link.
            return Ok(if sitting.unsent().next().is_some() { Screen::Handover } else { Screen::Consent });
        } else if sitting.slots.is_empty() {
            if self.has_server.get_untracked() && api::is_done().await? {
                return Ok(Screen::Thanks);
            }
            // That round has been withdrawn since, was for an earlier campaign, or was the last speaker's.
            if sitting.finished {
                self.forget().await?;
            }
            if self.campaign.read_untracked().invited_only {
                return Ok(Screen::Uninvited);
            }
        }
        Ok(self.next_screen())
    }

    pub(super) async fn fetch_campaign(self) -> Result<(), Failure> {
        match api::campaign().await? {
            Some(campaign) => {
                self.campaign.set(campaign);
                self.has_server.set(true);
            }
            // These takes were made for a server, which is not answering as it should.
            None if self.sitting.read_untracked().session().is_some() => return Err(Failure::Unreachable),
            None => {}
        }
        Ok(())
    }

    fn next_screen(self) -> Screen {
        let sitting = self.sitting.read_untracked();
        let is_current = |agreement: &Agreement| {
            agreement.consent_version == self.campaign.read_untracked().consent_version
                && agreement.session.is_some() == self.has_server.get_untracked()
        };
        match sitting.pending().len() {
            _ if !sitting.agreement.as_ref().is_some_and(is_current) => Screen::Consent,
            _ if sitting.sending => Screen::Sending,
            0 => Screen::Review,
            pending if pending == sitting.slots.len() => Screen::Check,
            _ => Screen::Round { redo: None, at_once: false },
        }
    }

    /// Whether an invitation has been opened that starts a new round. The last one stays until they have agreed.
    pub(super) fn has_a_newcomer(self) -> bool {
        let sitting = self.sitting.read_untracked();
        Route::invitation().is_some_and(|invitation| sitting.invitation() != Some(&invitation) || sitting.finished)
    }

    pub(super) async fn agree(self) -> Result<(), Setback> {
        let Campaign { consent_version, words, shared_devices, .. } = self.campaign.get_untracked();
        let is_newcomer = self.has_a_newcomer();
        let receipt = self.sitting.read_untracked().session().map(|session| session.receipt.clone());
        let invitation = Route::invitation().or_else(|| self.sitting.read_untracked().invitation().cloned());
        let consent = |receipt| {
            let consent = Consent { consent_version: consent_version.clone(), receipt, invitation: invitation.clone() };
            async move { api::consent(&consent).await }
        };
        // At a shared device, whoever agrees now sees the takes before any goes out.
        let mut looks_first = shared_devices || is_newcomer;
        let session = match self.has_server.get_untracked() {
            true => Some(match consent(receipt).await {
                // They start as a new speaker, and see the new receipt before anything is sent.
                Err(failure) if failure.code() == Some(Code::UnknownReceipt) => {
                    looks_first = true;
                    consent(None).await?
                }
                Err(failure) if failure.code() == Some(Code::Withdrawn) => {
                    self.start_over().await?;
                    return Err(Setback::Device(t("consent.withdrawn")));
                }
                session => session?,
            }),
            false => None,
        };
        let speaker =
            session.as_ref().map_or_else(|| random().random::<u32>().into(), |session| session.speaker.clone());
        let agreement = Agreement { consent_version, speaker, session, invitation };
        self.save(None, move |sitting| {
            if is_newcomer {
                *sitting = Sitting::default();
            }
            sitting.sending &= !looks_first;
            sitting.agree(agreement, plan(&words, &mut random()));
        })
        .await?;
        Route::hide_token();
        let interrupted = self.interrupted.write_value().take().filter(|_| !looks_first);
        self.show(interrupted.unwrap_or_else(|| self.next_screen()));
        Ok(())
    }

    /// For the next speaker.
    pub(super) async fn start_over(self) -> Result<(), Setback> {
        // A link that has been opened is the newcomer's, unless it is the one that was just used.
        if Route::invitation().as_ref() == self.sitting.read_untracked().invitation() {
            Route::hide_token();
        }
        self.forget().await?;
        self.open().await;
        Ok(())
    }
}
