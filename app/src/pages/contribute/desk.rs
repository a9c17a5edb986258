use std::sync::Arc;

use futures::lock::Mutex;
use leptos::prelude::*;
use leptos::task::spawn_local;
use sayso_campaign::wire::Code;
use sayso_campaign::{Campaign, Prompt};
use uuid::Uuid;
use wasm_bindgen::JsValue;

use crate::api::{self, Failure};
use crate::browser::{json, to_the_end};
use crate::sitting::{Sitting, Slot};
use crate::storage::{self, StorageError};

#[derive(Clone, PartialEq)]
pub enum Screen {
    Loading,
    /// Nothing can be done until the problem is mended.
    Halted,
    Uninvited,
    /// An invitation was opened, and the device holds someone else's takes.
    Handover,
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

impl From<StorageError> for Setback {
    fn from(error: StorageError) -> Self {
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
    pub(super) interrupted: StoredValue<Option<Screen>>,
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

    pub async fn load(self) -> Result<(), StorageError> {
        let _after_any_save = self.saving.get_value().lock_owned().await;
        self.set_sitting.set(storage::load().await?);
        Ok(())
    }

    /// The change shows only once it is stored, so what the volunteer sees is never lost.
    pub(super) async fn save(
        self,
        audio: Option<(Uuid, JsValue)>,
        change: impl FnOnce(&mut Sitting) + 'static,
    ) -> Result<(), StorageError> {
        // Leaving a screen cancels its work, and must not leave this half done.
        to_the_end(async move {
            let _turn = self.saving.get_value().lock_owned().await;
            let before = self.sitting.get_untracked();
            let mut after = before.clone();
            change(&mut after);
            storage::save(&before, &after, audio).await?;
            self.set_sitting.set(after);
            Ok(())
        })
        .await
    }

    pub(super) async fn save_slot(
        self,
        slot: Uuid,
        change: impl FnOnce(&mut Slot) + 'static,
    ) -> Result<(), StorageError> {
        self.save(None, move |sitting| sitting.change_slot(slot, change)).await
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
    pub fn message(self) -> String {
        match self {
            Self::Api(failure) => failure.message(),
            Self::Device(message) => message,
        }
    }
}
