//! Sends the unsent takes. A take counts as sent only when the server has said so.

use futures::future::select;
use futures::{StreamExt, TryStreamExt};
use gloo::events::EventListener;
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use rand::RngExt;
use sayso_campaign::Prompt;
use sayso_campaign::wire::Session;

use super::desk::Setback;
use super::{Desk, Screen};
use crate::api::{self, Failure};
use crate::browser::random;
use crate::sitting::{Delivery, Take};
use crate::storage;

const AT_ONCE: usize = 3;
const FIRST_WAIT_MS: u32 = 1000;
const LONGEST_WAIT_MS: u32 = 15_000;

#[derive(Clone, Copy)]
pub struct Sender {
    pub desk: Desk,
    pub is_waiting: RwSignal<bool>,
}

impl Sender {
    pub async fn send_all(self) -> Result<(), Setback> {
        let sitting = self.desk.sitting.get_untracked();
        let Some(session) = sitting.session() else { return Ok(()) };
        self.desk.save(None, |sitting| sitting.sending = true).await?;
        let sending = futures::stream::iter(sitting.unsent()).map(Ok);
        sending.try_for_each_concurrent(AT_ONCE, |(prompt, take)| self.send(session, prompt, take)).await?;
        if !self.desk.sitting.read_untracked().is_complete() {
            return self.stop().await;
        }
        self.persistently(api::finish).await?;
        self.desk.thank().await
    }

    pub async fn stop(self) -> Result<(), Setback> {
        let saved = self.desk.save(None, |sitting| sitting.sending = false).await;
        self.desk.show(Screen::Review);
        Ok(saved?)
    }

    async fn send(self, session: &Session, prompt: &Prompt, take: &Take) -> Result<(), Setback> {
        let ogg = storage::audio(take.id).await?;
        self.desk.save_slot(prompt.slot, |slot| slot.offered = true).await?;
        let delivery = match self.persistently(|| api::put_clip(session, prompt, take, &ogg)).await {
            Ok(()) => Delivery::Sent,
            // One refused take does not hold the others up.
            Err(failure @ Failure::Refused(_)) if !failure.needs_consent() => Delivery::Refused(failure.message()),
            Err(failure) => return Err(failure.into()),
        };
        let take = Take { delivery, ..take.clone() };
        Ok(self.desk.save_slot(prompt.slot, |slot| slot.take = Some(take)).await?)
    }

    async fn persistently<T, F: Future<Output = Result<T, Failure>>>(
        self,
        request: impl Fn() -> F,
    ) -> Result<T, Failure> {
        let mut wait = FIRST_WAIT_MS;
        loop {
            let outcome = request().await;
            let is_unreachable = outcome.as_ref().is_err_and(Failure::is_passing);
            self.is_waiting.set(is_unreachable);
            if !is_unreachable {
                return outcome;
            }
            let (reconnect, reconnected) = futures::channel::oneshot::channel();
            let _online = EventListener::once(&window(), "online", |_| _ = reconnect.send(()));
            // At random, so that a crowd does not come back all at once.
            select(TimeoutFuture::new(random().random_range(wait / 2..wait)), reconnected).await;
            wait = LONGEST_WAIT_MS.min(wait * 2);
        }
    }
}
