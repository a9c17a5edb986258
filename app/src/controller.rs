//! Runs the visit's state machine in the browser: it stores each change, shows it, and carries out its effects.

use futures::StreamExt;
use futures::channel::{mpsc, oneshot};
use futures::future::{AbortHandle, Abortable};
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use rand::RngExt;
use sayso_campaign::{Campaign, Prompt};
use sayso_visit::{Effect, Event, Notice, Take, Visit};
use uuid::Uuid;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use crate::browser::{TabLock, random};
use crate::route::Route;
use crate::texts::t;
use crate::{api, storage};

enum Input {
    Load,
    Event(Event),
    /// With the audio of its take.
    Recorded(Event, Uuid, JsValue),
}

/// An error is ready to show.
type Done = oneshot::Sender<Result<(), String>>;

#[derive(Clone, Copy)]
pub struct Controller {
    /// Never ahead of what is stored.
    state: RwSignal<Visit>,
    /// One of the device's own, such as full storage.
    pub problem: RwSignal<Option<String>>,
    /// The slot that was last redone or deleted, where the review puts the volunteer back.
    pub bookmark: RwSignal<Option<Uuid>>,
    /// Whether the browser has promised to keep the takes; `None` until it has been asked.
    pub is_persistent: RwSignal<Option<bool>>,
    queue: StoredValue<mpsc::UnboundedSender<(Input, Done)>, LocalStorage>,
}

impl Controller {
    pub fn new() -> Self {
        let (queue, mut inputs) = mpsc::unbounded();
        let controller = Self {
            state: RwSignal::default(),
            problem: RwSignal::default(),
            bookmark: RwSignal::default(),
            is_persistent: RwSignal::default(),
            queue: StoredValue::new_local(queue),
        };
        // One at a time and in order, and never cancelled with the screen that asked.
        spawn_local(async move {
            let mut requests = Vec::new();
            while let Some((input, done)) = inputs.next().await {
                let effects = controller.step(input).await.map_err(|error| error.0);
                _ = done.send(effects.as_ref().map(drop).map_err(Clone::clone));
                let effects = effects.unwrap_or_else(|problem| {
                    controller.problem.set(Some(problem));
                    controller.state.write().handle(Event::NotStored, &mut random())
                });
                effects.into_iter().for_each(|effect| controller.carry_out(effect, &mut requests));
            }
        });
        controller
    }

    pub fn with<T>(self, read: impl FnOnce(&Visit) -> T) -> T {
        self.state.with(read)
    }

    pub fn peek<T>(self, read: impl FnOnce(&Visit) -> T) -> T {
        self.state.with_untracked(read)
    }

    pub fn campaign(self) -> Campaign {
        self.peek(|visit| visit.campaign().cloned()).expect("only screens that have a campaign ask")
    }

    pub fn dispatch(self, event: Event) {
        drop(self.enqueue(Input::Event(event)));
    }

    /// For what the volunteer does, which also puts the last problem away.
    pub fn press(self, event: Event) {
        self.problem.set(None);
        self.dispatch(event);
    }

    /// Ends once the event has taken effect.
    pub async fn apply(self, event: Event) -> Result<(), String> {
        self.enqueue(Input::Event(event)).await
    }

    /// Stores the take under a new id.
    pub async fn record(self, contribution: Uuid, prompt: Prompt, take: Take, ogg: JsValue) -> Result<(), String> {
        let id = uuid::Builder::from_random_bytes(random().random()).into_uuid();
        let event = Event::Recorded { contribution, prompt, take: Take { id, ..take } };
        self.enqueue(Input::Recorded(event, id, ogg)).await?;
        if self.is_persistent.get_untracked().is_none() {
            self.is_persistent.set(Some(false));
            spawn_local(async move { self.is_persistent.set(Some(storage::persist().await)) });
        }
        Ok(())
    }

    /// Only the tab that keeps the lock may go on to change what is stored.
    pub async fn lock_and_load(self) -> Result<TabLock, String> {
        let lock = TabLock::acquire().await.ok_or_else(|| t("contribute.other_tab"))?;
        self.enqueue(Input::Load).await.map(|()| lock)
    }

    /// Reads what is stored, to show it and no more.
    pub async fn look(self) {
        _ = self.enqueue(Input::Load).await;
    }

    pub fn notice(self) -> Signal<Option<String>> {
        let text = |notice: &Notice| match notice {
            Notice::TermsChanged => t("consent.changed"),
            Notice::Withdrawn => t("consent.withdrawn"),
            Notice::UnknownToServer => t("review.unknown_to_server"),
            Notice::NoSuchReceipt => t("earlier.no_such_receipt"),
            Notice::Problem(problem) => problem.clone(),
        };
        Memo::new(move |_| self.problem.get().or_else(|| self.with(|visit| visit.notice().map(text)))).into()
    }

    fn enqueue(self, input: Input) -> impl Future<Output = Result<(), String>> {
        let (done, outcome) = oneshot::channel();
        _ = self.queue.read_value().unbounded_send((input, done));
        async { outcome.await.expect("every input is answered") }
    }

    async fn step(self, input: Input) -> Result<Vec<Effect>, storage::StorageError> {
        let (event, audio) = match input {
            Input::Load => {
                let stored = storage::load().await?;
                return Ok(self.state.write().handle(Event::Loaded(stored), &mut random()));
            }
            Input::Event(event) => (event, None),
            Input::Recorded(event, take, ogg) => (event, Some((take, ogg))),
        };
        let mut next = self.state.get_untracked();
        let before = next.stored().clone();
        let effects = next.handle(event, &mut random());
        if *next.stored() != before {
            storage::save(&before, next.stored(), audio).await?;
        }
        self.state.set(next);
        Ok(effects)
    }

    fn carry_out(self, effect: Effect, requests: &mut Vec<AbortHandle>) {
        match effect {
            Effect::Send(id, request) => {
                let (handle, registration) = AbortHandle::new_pair();
                requests.push(handle);
                let asking = async move { self.dispatch(Event::Answered(id, api::answer_to(request).await)) };
                spawn_local(async { _ = Abortable::new(asking, registration).await });
            }
            Effect::Abort => requests.drain(..).for_each(|request| request.abort()),
            Effect::Wait(longest) => spawn_local(async move {
                // At random, so that a crowd does not come back all at once.
                let longest = longest.as_millis() as u32;
                TimeoutFuture::new(random().random_range(longest / 2..longest)).await;
                self.dispatch(Event::Waited);
            }),
            Effect::ForgetLink => Route::hide_token(),
        }
    }
}
