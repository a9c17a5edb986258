//! The microphone as pages use it: on only while its page is showing and wants it.

use std::any::Any;
use std::rc::Rc;

use futures::future::{AbortHandle, Abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;
use sayso_audio::take::Fault;

use super::Problem;
use crate::browser::{Device, Microphone, MicrophoneError};
use crate::texts::{t, t_count};

/// The device's id, shared by all pages. Empty means the browser's default.
#[derive(Clone, Copy, Default)]
pub struct ChosenMicrophone(RwSignal<String>);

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
    devices: RwSignal<Vec<Device>>,
    chosen: RwSignal<String>,
    connect: StoredValue<Connect, LocalStorage>,
    /// The task that owns the open microphone.
    task: StoredValue<Option<AbortHandle>>,
}

impl Mic {
    pub fn new<T: 'static>(connect: impl Fn(&Microphone) -> T + 'static) -> Self {
        let mic = Self {
            state: RwSignal::new(State::Off),
            devices: RwSignal::default(),
            chosen: expect_context::<ChosenMicrophone>().0,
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
        let (handle, registration) = AbortHandle::new_pair();
        self.task.set_value(Some(handle.clone()));
        spawn_local(async move {
            // Never abandoned half way, or a microphone granted later would stay on.
            let opened =
                Microphone::open(&self.chosen.get_untracked(), move || self.end(State::Failed(MicrophoneError::Lost)))
                    .await;
            match opened {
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
        self.chosen.set(microphone.device.clone());
        self.devices.set(Microphone::devices().await.unwrap_or_default());
        std::future::pending().await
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

#[component]
pub fn MicProblem(mic: Mic) -> impl IntoView {
    let text = move || {
        let State::Failed(error) = mic.state.get() else { return None };
        Some(t(match error {
            MicrophoneError::NotHttps => "mic.not_https",
            MicrophoneError::Unsupported => "mic.unsupported",
            MicrophoneError::Denied => "mic.denied",
            MicrophoneError::Missing => "mic.missing",
            MicrophoneError::Busy => "mic.busy",
            MicrophoneError::Lost => "mic.lost",
        }))
    };
    view! { <Problem text=Signal::derive(text) /> }
}

#[component]
pub fn MicChoice(mic: Mic) -> impl IntoView {
    let choose = move |event| {
        mic.chosen.set(event_target_value(&event));
        if mic.state.get_untracked() != State::Off {
            mic.start();
        }
    };
    let option = move |(index, Device { id, name })| {
        let (value, name) = (String::clone(&id), Some(name).filter(|name| !name.is_empty()));
        view! {
            <option value=value prop:selected=move || mic.chosen.read() == id>
                {name.unwrap_or_else(|| t_count("mic.unnamed", index + 1))}
            </option>
        }
    };
    let is_unknown = move || mic.devices.read().is_empty();
    view! {
        <label class="field">
            <span>{t("mic.choice")}</span>
            <select on:change=choose disabled=is_unknown>
                {move || is_unknown().then(|| view! { <option>{t("mic.default")}</option> })}
                {move || mic.devices.get().into_iter().enumerate().map(option).collect_view()}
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
