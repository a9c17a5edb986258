//! The microphone as pages use it: on only while its page is showing and wants it.

use std::any::Any;
use std::rc::Rc;

use futures::future::{AbortHandle, Abortable};
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use sayso_audio::take::Fault;

use super::Problem;
use crate::browser::{Device, Flow, Microphone, MicrophoneError};
use crate::texts::{t, t_count};

const CHOICE: &str = "sayso_microphone";
/// Sound may take a moment to begin.
const SETTLING_MS: u32 = 3000;

/// The devices and the choice among them, shared by all pages.
#[derive(Clone, Copy, Default)]
pub struct ChosenMicrophone {
    /// Empty means the browser's default.
    id: RwSignal<String>,
    devices: RwSignal<Vec<Device>>,
}

impl ChosenMicrophone {
    /// The tab keeps it, since some pages are modules of their own.
    fn recall(self) -> String {
        let kept = window().session_storage().ok().flatten().and_then(|kept| kept.get_item(CHOICE).ok()?);
        kept.unwrap_or_else(|| self.id.get_untracked())
    }

    fn choose(self, id: String) {
        _ = window().session_storage().map(|kept| kept.map(|kept| kept.set_item(CHOICE, &id)));
        self.id.set(id);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Off,
    Opening,
    On,
    Failed(MicrophoneError),
}

/// Puts a microphone to use. What it gives is kept for as long as the microphone is on.
type Connect = Rc<dyn Fn(&Microphone) -> Box<dyn Any>>;

#[derive(Clone, Copy)]
pub struct Mic {
    state: RwSignal<State>,
    /// `None` until sound has begun, or has had time to.
    flow: RwSignal<Option<Flow>>,
    outlasts_interruptions: bool,
    chosen: ChosenMicrophone,
    connect: StoredValue<Connect, LocalStorage>,
    /// The task that owns the open microphone.
    task: StoredValue<Option<AbortHandle>>,
}

impl Mic {
    pub fn new<T: 'static>(connect: impl Fn(&Microphone) -> T + 'static) -> Self {
        let mic = Self {
            state: RwSignal::new(State::Off),
            flow: RwSignal::default(),
            outlasts_interruptions: false,
            chosen: expect_context(),
            connect: StoredValue::new_local(Rc::new(move |microphone: &Microphone| {
                Box::new(connect(microphone)) as Box<dyn Any>
            })),
            task: StoredValue::new(None),
        };
        let hidden = window_event_listener_untyped("visibilitychange", move |_| {
            if document().hidden() && mic.state.get_untracked() == State::On {
                mic.stop();
            }
        });
        on_cleanup(move || {
            hidden.remove();
            mic.release();
        });
        mic
    }

    /// A muted or suspended microphone otherwise stops, since half a take must not be kept.
    pub fn outlasting_interruptions(self) -> Self {
        Self { outlasts_interruptions: true, ..self }
    }

    pub fn is_on(self) -> bool {
        self.state.get() == State::On
    }

    pub fn is_opening(self) -> bool {
        self.state.get() == State::Opening
    }

    pub fn start(self) {
        // Its page may have been left while a step that leads here was under way.
        if self.state.is_disposed() {
            return;
        }
        self.release();
        self.state.set(State::Opening);
        self.flow.set(None);
        let device = self.chosen.recall();
        let (handle, registration) = AbortHandle::new_pair();
        self.task.set_value(Some(handle.clone()));
        spawn_local(async move {
            // Never abandoned half way, or a microphone granted later would stay on.
            match Microphone::open(&device, move |flow| self.follow(flow, false)).await {
                _ if handle.is_aborted() => {}
                Ok(_) if document().hidden() => self.stop(),
                Ok(microphone) => _ = Abortable::new(self.hold(microphone), registration).await,
                Err(error) => self.state.set(State::Failed(error)),
            }
        });
    }

    pub fn stop(self) {
        self.end(State::Off);
    }

    async fn hold(self, microphone: Microphone) {
        let _connection = self.connect.get_value()(&microphone);
        self.state.set(State::On);
        self.follow(microphone.flow(), false);
        self.chosen.choose(microphone.device.clone());
        self.chosen.devices.set(Microphone::devices().await.unwrap_or_default());
        TimeoutFuture::new(SETTLING_MS).await;
        self.follow(microphone.flow(), true);
        std::future::pending().await
    }

    fn follow(self, flow: Flow, has_settled: bool) {
        let has_begun = has_settled || self.flow.try_get_untracked().flatten().is_some();
        match interruption(flow) {
            Some(MicrophoneError::Lost) => self.end(State::Failed(MicrophoneError::Lost)),
            Some(_) if !has_begun => {}
            Some(error) if !self.outlasts_interruptions => self.end(State::Failed(error)),
            _ => _ = self.flow.try_set(Some(flow)),
        }
    }

    fn end(self, state: State) {
        self.release();
        self.state.try_set(state);
    }

    fn release(self) {
        if let Some(task) = self.task.try_update_value(Option::take).flatten() {
            task.abort();
        }
    }
}

fn interruption(flow: Flow) -> Option<MicrophoneError> {
    match flow {
        Flow::Live => None,
        Flow::Muted => Some(MicrophoneError::Muted),
        Flow::Suspended => Some(MicrophoneError::Suspended),
        Flow::Ended => Some(MicrophoneError::Lost),
    }
}

#[component]
pub fn MicProblem(mic: Mic) -> impl IntoView {
    let text = move || {
        let error = match mic.state.get() {
            State::Failed(error) => error,
            State::On => interruption(mic.flow.get()?)?,
            State::Off | State::Opening => return None,
        };
        Some(t(match error {
            MicrophoneError::NotHttps => "mic.not_https",
            MicrophoneError::Unsupported => "mic.unsupported",
            MicrophoneError::Denied => "mic.denied",
            MicrophoneError::Missing => "mic.missing",
            MicrophoneError::Busy => "mic.busy",
            MicrophoneError::Lost => "mic.lost",
            MicrophoneError::Muted => "mic.muted",
            MicrophoneError::Suspended => "mic.suspended",
        }))
    };
    view! { <Problem text=Signal::derive(text) /> }
}

#[component]
pub fn MicChoice(mic: Mic) -> impl IntoView {
    let choose = move |event| {
        mic.chosen.choose(event_target_value(&event));
        if mic.state.get_untracked() != State::Off {
            mic.start();
        }
    };
    let option = move |(index, Device { id, name })| {
        let (value, name) = (String::clone(&id), Some(name).filter(|name| !name.is_empty()));
        view! {
            <option value=value prop:selected=move || mic.chosen.id.read() == id>
                {name.unwrap_or_else(|| t_count("mic.unnamed", index + 1))}
            </option>
        }
    };
    let is_unknown = move || mic.chosen.devices.read().is_empty();
    view! {
        <label class="field">
            <span>{t("mic.choice")}</span>
            <select on:change=choose disabled=is_unknown>
                {move || is_unknown().then(|| view! { <option>{t("mic.default")}</option> })}
                {move || mic.chosen.devices.get().into_iter().enumerate().map(option).collect_view()}
            </select>
        </label>
    }
}

/// The text that says how to do better.
pub fn advice(fault: Fault) -> &'static str {
    match fault {
        Fault::TooQuiet => "advice.too_quiet",
        Fault::Noisy => "advice.noisy",
        Fault::Clipped => "advice.clipped",
        Fault::CutOff => "advice.cut_off",
        Fault::TooLong => "advice.too_long",
    }
}
