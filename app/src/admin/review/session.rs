//! Keeps a reviewer's queue and the server in step. Requests go one at a time, so they arrive in order.

use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures::future::{Either, join_all, select};
use futures::{FutureExt, StreamExt};
use gloo::timers::future::TimeoutFuture;
use js_sys::Uint8Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use rand::RngExt;
use sayso_campaign::wire::Code;
use sayso_campaign::wire::admin::{Batch, ReviewTab};

use super::outbox::{self, Submission};
use crate::admin::api;
use crate::api::Failure;
use crate::browser::random;
use crate::review_queue::{Change, ReviewQueue};

const RETRY_MS: u32 = 2000;
/// How often an empty queue asks for new clips.
const POLL_MS: u32 = 4000;

#[derive(Clone, Copy)]
pub struct ReviewSession {
    pub queue: RwSignal<ReviewQueue<Uint8Array>, LocalStorage>,
    /// The server's last.
    pub batch: RwSignal<Option<Batch>>,
    pub problem: RwSignal<Option<String>>,
    tab: StoredValue<ReviewTab>,
    to_send: StoredValue<UnboundedSender<Submission>>,
}

impl ReviewSession {
    pub fn open(link: String) -> Self {
        let tab = ReviewTab { seat: uuid::Builder::from_random_bytes(random().random()).into_uuid(), link: Some(link) };
        let (to_send, submissions) = unbounded();
        let session = Self {
            queue: RwSignal::new_local(ReviewQueue::default()),
            batch: RwSignal::new(None),
            problem: RwSignal::new(None),
            tab: StoredValue::new(tab.clone()),
            to_send: StoredValue::new(to_send),
        };
        let closing = window_event_listener_untyped("pagehide", move |_| session.release_clips());
        // Answers that are kept go out only if the reviewer comes back.
        let asking = window_event_listener_untyped("beforeunload", move |event| {
            if session.queue.read_untracked().unsent() > 0 {
                event.prevent_default();
            }
        });
        on_cleanup(move || [closing, asking].into_iter().for_each(WindowListenerHandle::remove));
        outbox::left_over(&tab).into_iter().for_each(|submission| session.send(submission));
        // It outlives the page, to send the last answers.
        spawn_local(session.work(tab, submissions));
        session
    }

    pub fn answer(self, heard: String) {
        let change = self.queue.write().answer(heard);
        self.submit(change);
    }

    pub fn undo(self) {
        let change = self.queue.write().undo();
        self.submit(change);
    }

    /// Gives them back to the other reviewers.
    pub fn release_clips(self) {
        self.tab.with_value(api::release_clips);
    }

    fn submit(self, change: Option<Change>) {
        if let Some(change) = change {
            let submission = (self.tab.get_value(), change);
            outbox::keep(&submission);
            self.send(submission);
        }
    }

    fn send(self, submission: Submission) {
        self.queue.write().on_sending(&submission.1);
        _ = self.to_send.read_value().unbounded_send(submission);
    }

    async fn work(self, tab: ReviewTab, mut submissions: UnboundedReceiver<Submission>) {
        let mut wants_clips = true;
        loop {
            while let Some(submission) = submissions.next().now_or_never().flatten() {
                self.deliver(submission).await;
            }
            if wants_clips {
                let refilled = self.refill(&tab).await;
                self.problem.try_set(refilled.err().map(|failure| failure.message()));
            }
            // Asking also renews our hold on the clips, which someone who has walked away should lose.
            wants_clips = match select(submissions.next(), TimeoutFuture::new(POLL_MS)).await {
                Either::Left((None, _)) => return api::release_clips(&tab),
                Either::Left((Some(submission), _)) => self.deliver(submission).map(|()| true).await,
                Either::Right(_) => self.queue.try_with_untracked(|queue| queue.current().is_none()) == Some(true),
            };
        }
    }

    /// Until the server has stored or refused it. Once the page is left, the outbox keeps it for the next visit.
    async fn deliver(self, submission: Submission) {
        let (tab, change) = &submission;
        let is_stored = loop {
            match api::review(tab, change).await {
                Ok(()) => break true,
                // After a sign-out it waits, since the link may be opened again.
                Err(failure) if failure.code().is_some_and(|code| code != Code::NotSignedIn) => break false,
                Err(_) if self.problem.is_disposed() => return,
                Err(failure) => self.problem.set(Some(failure.message())),
            }
            TimeoutFuture::new(RETRY_MS).await;
        };
        outbox::forget(&submission);
        self.queue.try_update(|queue| queue.on_reply(change, is_stored));
    }

    /// Asks again in place of clips that cannot be had, which the server has then set aside.
    async fn refill(self, tab: &ReviewTab) -> Result<(), Failure> {
        while !self.queue.is_disposed() {
            let batch = api::assign_clips(tab).await?;
            let new = self.queue.try_update(|queue| queue.on_batch(&batch)).unwrap_or_default();
            self.batch.try_set(Some(batch));
            let sounds = join_all(new.iter().map(|clip| api::review_audio(tab, &clip.id))).await;
            let mut failures = Vec::new();
            for (clip, audio) in new.into_iter().zip(sounds) {
                failures.extend(audio.map(|audio| self.queue.try_update(|queue| queue.add(clip, audio))).err());
            }
            let is_gone = |failure: &Failure| matches!(failure.code(), Some(Code::NotFound | Code::Conflict));
            // With a clip to play, answers must not wait behind a long run of lost ones.
            let has_clip = self.queue.try_with_untracked(|queue| queue.current().is_some() || queue.unsent() > 0);
            if failures.is_empty() || !failures.iter().all(is_gone) || has_clip == Some(true) {
                return failures.into_iter().find(|failure| !is_gone(failure)).map_or(Ok(()), Err);
            }
        }
        Ok(())
    }
}
