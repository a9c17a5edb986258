//! Keeps a reviewer's pile and the server in step. Requests go one at a time, so they arrive in order.

use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures::future::{Either, join_all, select};
use futures::{FutureExt, StreamExt};
use gloo::timers::future::TimeoutFuture;
use js_sys::Uint8Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use rand::RngExt;
use sayso_campaign::wire::Code;
use uuid::Uuid;

use crate::api::Failure;
use crate::browser::random;
use crate::office::api;
use crate::pile::Pile;

const RETRY_MS: u32 = 2000;
/// How often an empty pile asks for new clips.
const POLL_MS: u32 = 4000;

/// A clip's id, and the answer; or `None`, to take it back.
type Job = (String, Option<String>);

#[derive(Clone, Copy)]
pub struct Seat {
    id: Uuid,
    pub pile: RwSignal<Pile<Uint8Array>, LocalStorage>,
    /// In the whole campaign. `None` until the server has said.
    pub waiting: RwSignal<Option<u32>>,
    pub problem: RwSignal<Option<String>>,
    unsent: RwSignal<usize>,
    jobs: StoredValue<UnboundedSender<Job>>,
}

impl Seat {
    pub fn take() -> Self {
        let (jobs, inbox) = unbounded();
        let seat = Self {
            id: uuid::Builder::from_random_bytes(random().random()).into_uuid(),
            pile: RwSignal::new_local(Pile::default()),
            waiting: RwSignal::new(None),
            problem: RwSignal::new(None),
            unsent: RwSignal::new(0),
            jobs: StoredValue::new(jobs),
        };
        let closing = window_event_listener_untyped("pagehide", move |_| api::leave(seat.id));
        let asking = window_event_listener_untyped("beforeunload", move |event| {
            if seat.unsent.get_untracked() > 0 {
                event.prevent_default();
            }
        });
        on_cleanup(move || [closing, asking].into_iter().for_each(WindowListenerHandle::remove));
        // It outlives the page for as long as answers are still to be sent.
        spawn_local(seat.work(inbox));
        seat
    }

    pub fn answer(self, heard: String) {
        let clip = self.pile.write().answer(heard.clone());
        self.send(clip.map(|clip| (clip, Some(heard))));
    }

    pub fn undo(self) {
        let clip = self.pile.write().undo();
        self.send(clip.map(|clip| (clip, None)));
    }

    fn send(self, job: Option<Job>) {
        if let Some(job) = job {
            *self.unsent.write() += 1;
            _ = self.jobs.read_value().unbounded_send(job);
        }
    }

    async fn work(self, mut jobs: UnboundedReceiver<Job>) {
        let mut wants_clips = true;
        loop {
            if wants_clips {
                let refilled = self.refill().await;
                self.problem.try_set(refilled.err().map(|failure| failure.message()));
            }
            let mut job = match select(jobs.next(), TimeoutFuture::new(POLL_MS)).await {
                Either::Left((None, _)) => return api::leave(self.id),
                Either::Left((job, _)) => job,
                Either::Right(_) => None,
            };
            // Asking also renews our hold on the clips, which someone who has walked away should lose.
            wants_clips = job.is_some() || self.pile.try_with_untracked(|pile| pile.current().is_none()) == Some(true);
            while let Some((clip, heard)) = job {
                self.deliver(&clip, heard).await;
                job = jobs.next().now_or_never().flatten();
            }
        }
    }

    async fn deliver(self, clip: &str, heard: Option<String>) {
        while let Err(failure) = api::review(self.id, clip, heard.clone()).await {
            // Another reviewer has that clip now, and will answer it.
            if failure.code() != Some(Code::Conflict) {
                self.problem.try_set(Some(failure.message()));
            }
            if !failure.is_passing() {
                break;
            }
            TimeoutFuture::new(RETRY_MS).await;
        }
        self.unsent.try_update(|unsent| *unsent -= 1);
    }

    async fn refill(self) -> Result<(), Failure> {
        let batch = api::deal(self.id).await?;
        let is_in_step = self.unsent.try_get_untracked() == Some(0);
        let new = self
            .pile
            .try_update(|pile| if is_in_step { pile.keep_only(batch.clips) } else { pile.lacking(batch.clips) });
        let new = new.unwrap_or_default();
        let sounds = join_all(new.iter().map(|clip| api::review_audio(&clip.id))).await;
        let mut outcome = Ok(());
        for (clip, audio) in new.into_iter().zip(sounds) {
            outcome = outcome.and(audio.map(|audio| _ = self.pile.try_update(|pile| pile.add(clip, audio))));
        }
        self.waiting.try_set(Some(batch.waiting));
        outcome
    }
}
