use std::sync::Arc;

use futures::lock::Mutex;
use leptos::prelude::*;
use leptos::task::spawn_local;
use rand::RngExt;
use sayso_campaign::wire::{Code, Consent};
use sayso_campaign::{Campaign, Prompt, plan};
use uuid::Uuid;
use wasm_bindgen::JsValue;

use crate::api::{self, Failure};
use crate::browser::{json, random};
use crate::shelf::{self, ShelfError};
use crate::sitting::{Agreement, Sitting, Slot};

#[derive(Clone, PartialEq)]
pub enum Screen {
    Loading,
    /// Nothing can be done until the problem is mended.
    Halted,
    Consent,
    Check,
    /// All that is pending, or one prompt again.
    Round {
        redo: Option<Prompt>,
        at_once: bool,
    },
    Review,
    Receipt,
    Sending,
    Thanks,
}

/// Why a step could not be done.
pub enum Setback {
    Api(Failure),
    /// Ready to show.
    Device(String),
}

impl From<Failure> for Setback {
    fn from(failure: Failure) -> Self {
        Self::Api(failure)
    }
}

impl From<ShelfError> for Setback {
    fn from(error: ShelfError) -> Self {
        Self::Device(error.0)
    }
}

/// The state of Contribute, and the steps that change it.
#[derive(Clone, Copy)]
pub struct Desk {
    pub campaign: RwSignal<Campaign>,
    pub has_server: RwSignal<bool>,
    pub problem: RwSignal<Option<String>>,
    pub is_busy: RwSignal<bool>,
    /// The slot that was last redone or deleted, where the review puts the volunteer back.
    pub bookmark: RwSignal<Option<Uuid>>,
    /// Always what the shelf holds: only [`Self::save`] changes it.
    pub sitting: ReadSignal<Sitting>,
    set_sitting: WriteSignal<Sitting>,
    screen: RwSignal<Screen>,
    /// Where agreeing again leads back to.
    interrupted: StoredValue<Option<Screen>>,
    saving: StoredValue<Arc<Mutex<()>>>,
}

impl Desk {
    pub fn new() -> Self {
        let built_in = json::parse(include_str!(concat!(env!("OUT_DIR"), "/campaign.json")));
        let (sitting, set_sitting) = signal(Sitting::default());
        Self {
            campaign: RwSignal::new(built_in.expect("the build wrote a campaign")),
            has_server: RwSignal::new(false),
            problem: RwSignal::new(None),
            is_busy: RwSignal::new(false),
            bookmark: RwSignal::new(None),
            sitting,
            set_sitting,
            screen: RwSignal::new(Screen::Loading),
            interrupted: StoredValue::new(None),
            saving: StoredValue::new(Arc::default()),
        }
    }

    pub(super) fn screen(self) -> Screen {
        self.screen.get()
    }

    pub(super) fn show(self, screen: Screen) {
        self.problem.set(None);
        self.screen.set(screen);
    }

    pub(super) fn halt(self, problem: String) {
        self.show(Screen::Halted);
        self.problem.set(Some(problem));
    }

    /// Picks up where this device left off.
    pub(super) async fn open(self) {
        match self.resume().await {
            Ok(screen) => self.show(screen),
            Err(setback) => self.halt(setback.message()),
        }
    }

    async fn resume(self) -> Result<Screen, Setback> {
        let after_any_save = self.saving.get_value().lock_owned().await;
        self.set_sitting.set(shelf::load().await?);
        drop(after_any_save);
        self.fetch_campaign().await?;
        let is_done = self.has_server.get_untracked() && api::is_done().await?;
        if is_done && self.sitting.read_untracked().slots.is_empty() {
            return Ok(Screen::Thanks);
        }
        // That round has been withdrawn since, or was for an earlier campaign at this address.
        if self.sitting.read_untracked().finished {
            self.forget().await?;
        }
        Ok(self.next_screen())
    }

    async fn fetch_campaign(self) -> Result<(), Failure> {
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
            0 => Screen::Review,
            pending if pending == sitting.slots.len() => Screen::Check,
            _ => Screen::Round { redo: None, at_once: false },
        }
    }

    /// The change shows only once it is stored, so what the volunteer sees is never lost.
    pub(super) async fn save(
        self,
        audio: Option<(Uuid, JsValue)>,
        change: impl FnOnce(&mut Sitting),
    ) -> Result<(), ShelfError> {
        let _turn = self.saving.get_value().lock_owned().await;
        let before = self.sitting.get_untracked();
        let mut after = before.clone();
        change(&mut after);
        shelf::save(&before, &after, audio).await?;
        self.set_sitting.set(after);
        Ok(())
    }

    pub(super) async fn save_slot(self, slot: Uuid, change: impl FnOnce(&mut Slot)) -> Result<(), ShelfError> {
        self.save(None, |sitting| sitting.change_slot(slot, change)).await
    }

    /// Runs one of the volunteer's steps, and shows what keeps it from working.
    pub(super) fn attempt(self, step: impl Future<Output = Result<(), Setback>> + 'static) {
        self.problem.set(None);
        self.is_busy.set(true);
        spawn_local(async move {
            if let Err(setback) = step.await {
                self.report(setback).await;
            }
            self.is_busy.set(false);
        });
    }

    pub(super) async fn report(self, setback: Setback) {
        match setback {
            Setback::Api(failure) if failure.code() == Some(Code::AlreadyDone) => self.show(Screen::Thanks),
            // The terms may have changed too, so they are fetched before they are shown.
            Setback::Api(failure) if failure.needs_consent() && self.fetch_campaign().await.is_ok() => {
                self.interrupted
                    .set_value(Some(self.screen.get_untracked()).filter(|screen| *screen != Screen::Consent));
                self.show(Screen::Consent);
            }
            setback => self.problem.set(Some(setback.message())),
        }
    }

    pub(super) async fn agree(self) -> Result<(), Setback> {
        let Campaign { consent_version, words, .. } = self.campaign.get_untracked();
        let receipt = self.sitting.read_untracked().session().map(|session| session.receipt.clone());
        let consent = |receipt| {
            let consent = Consent { consent_version: consent_version.clone(), receipt };
            async move { api::consent(&consent).await }
        };
        let session = match self.has_server.get_untracked() {
            true => Some(match consent(receipt).await {
                // They start as a new speaker, and see the new receipt before anything is sent.
                Err(failure) if failure.code() == Some(Code::UnknownReceipt) => {
                    self.interrupted.set_value(None);
                    consent(None).await?
                }
                session => session?,
            }),
            false => None,
        };
        let speaker =
            session.as_ref().map_or_else(|| random().random::<u32>().into(), |session| session.speaker.clone());
        let agreement = Agreement { consent_version, speaker, session };
        self.save(None, |sitting| sitting.agree(agreement, plan(&words, &mut random()))).await?;
        let interrupted = self.interrupted.write_value().take();
        self.show(interrupted.unwrap_or_else(|| self.next_screen()));
        Ok(())
    }

    /// From the server too, if it may have reached it.
    pub(super) async fn delete(self, slot: Uuid) -> Result<(), Setback> {
        let sitting = self.sitting.get_untracked();
        if let Some(session) = sitting.session().filter(|_| sitting.slot(slot).is_some_and(|slot| slot.offered)) {
            api::clear_slot(session, slot).await?;
        }
        self.save_slot(slot, Slot::clear).await?;
        self.bookmark.set(Some(slot));
        Ok(())
    }

    pub(super) async fn finish(self) -> Result<(), Setback> {
        api::finish().await?;
        self.thank().await
    }

    pub(super) async fn thank(self) -> Result<(), Setback> {
        self.save(None, Sitting::finish).await?;
        self.show(Screen::Thanks);
        Ok(())
    }

    pub(super) async fn forget(self) -> Result<(), Setback> {
        self.interrupted.set_value(None);
        Ok(self.save(None, |sitting| *sitting = Sitting::default()).await?)
    }
}

impl Setback {
    fn message(self) -> String {
        match self {
            Self::Api(failure) => failure.message(),
            Self::Device(message) => message,
        }
    }
}
