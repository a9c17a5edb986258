//! A word's examples: said at five prompts, or read from files.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use sayso_audio::take::{self, Fault, Rules};
use sayso_audio::{SampleRate, Sound, Tape};
use sayso_campaign::{Cue, Cut, Outcome, Pace, Prompt, Round, Timings};
use wasm_bindgen::JsCast;
use web_sys::File;

use super::{Class, LARGEST_MB};
use crate::browser::Inbox;
use crate::codec;
use crate::listen::engine::Example;
use crate::listen::failure::Failure;
use crate::listen::file::bytes_of;
use crate::texts::{t, t_count, t_with};
use crate::widgets::{Button, Mic, advice};

const EXAMPLES: usize = 5;
const FILES: std::ops::RangeInclusive<usize> = 3..=10;
const MOST_WORDS: usize = 20;
/// Long enough for a word of two seconds.
const TIMINGS: Timings = Timings { record_ms: 2200, pause_ms: 700, clip_ms: 2200 };
/// The recognizer is nearly blind to the level, so only what is all but silent is too quiet.
const MIN_LEVEL: f32 = 0.0005;

/// Says what is missing, before anyone has spoken in vain.
pub fn can_begin(class: Class) -> bool {
    let (name, taught) = (class.name.get(), class.recognizer.vocabulary.get().taught);
    let problem = match name.trim() {
        "" => Some(t("teach.unnamed")),
        name if taught.len() >= MOST_WORDS && !taught.iter().any(|word| word == name) => {
            Some(t_count("teach.full", MOST_WORDS))
        }
        _ => None,
    };
    class.problem.set(problem.clone());
    problem.is_none()
}

pub async fn from_files(class: Class, files: Vec<File>) -> Result<(), String> {
    if !FILES.contains(&files.len()) {
        return Err(t("teach.file_count"));
    }
    let mut examples = Vec::new();
    for file in &files {
        let read = async {
            let recording = codec::read(bytes_of(file, LARGEST_MB).await?).await?;
            if recording.damaged_at_ms.is_some() {
                return Err(Failure::plain(t("reason.damaged_audio")));
            }
            let example = Example { samples: recording.samples, sample_rate: SampleRate::SPEECH };
            class.recognizer.ready()?.check(&example).await.map(|()| example)
        };
        examples.push(read.await.map_err(|failure| failure.of(&file.name()))?);
    }
    class.conclude(examples).await
}

#[derive(Clone, Copy)]
pub struct Recording {
    class: Class,
    pub mic: Mic,
    listening: Mic,
    round: RwSignal<Round>,
    fault: RwSignal<Option<Fault>>,
    examples: StoredValue<Vec<Example>, LocalStorage>,
}

impl Recording {
    pub fn new(class: Class, listening: Mic) -> Self {
        let (round, fault) = (RwSignal::new(Round::new([], TIMINGS)), RwSignal::new(None));
        let (this, examples) = (StoredValue::new(None::<Self>), StoredValue::new_local(Vec::new()));
        let mic = Mic::new(move |microphone| {
            let mut tape = Tape::new(microphone.rate, 2 * TIMINGS.record());
            let prompt = Prompt { slot: Default::default(), label: String::new(), text: class.name.get_untracked() };
            examples.set_value(Vec::new());
            round.set(Round::new(vec![prompt; EXAMPLES], TIMINGS));
            round.write().resume(Duration::ZERO, Pace::Timed);
            let (inbox, port) = Inbox::open(move |block| {
                tape.push(&block.unchecked_into::<js_sys::Float32Array>().to_vec());
                if let (Some(cut), Some(Some(this))) =
                    (round.try_update(|round| round.advance(tape.now())).flatten(), this.try_get_value())
                {
                    spawn_local(this.judge(tape.cut(cut.end, cut.length), cut));
                }
            });
            microphone.send_to(&port);
            inbox
        });
        let recording = Self { class, mic, listening, round, fault, examples };
        this.set_value(Some(recording));
        recording
    }

    pub fn is_running(self) -> bool {
        self.mic.is_on() || self.mic.is_opening()
    }

    pub fn start(self) {
        self.listening.stop();
        self.fault.set(None);
        self.round.set(Round::new([], TIMINGS));
        self.mic.start();
    }

    async fn judge(self, recording: Sound, cut: Cut) {
        let rules =
            Rules { lead: cut.lead, length: cut.length, min_level: MIN_LEVEL, longest_phrase: Some(TIMINGS.clip()) };
        let mut fault = take::cut(&recording, rules).fault;
        if fault.is_none() {
            let example = Example { samples: recording.samples.as_slice().into(), sample_rate: recording.rate };
            match async { self.class.recognizer.ready()?.check(&example).await }.await {
                Ok(()) => _ = self.examples.try_update_value(|examples| examples.push(example)),
                Err(failure) if failure.is("classes_only") => return self.give_up(self.class.refusal(&failure)),
                Err(failure) => fault = Some(if failure.is("too_long") { Fault::TooLong } else { Fault::Noisy }),
            }
        }
        self.fault.try_set(fault);
        // A bad example is never kept: it would be matched for good.
        let cue = self.round.try_update(|round| {
            round.judge(if fault.is_some() { Outcome::Again } else { Outcome::Good });
            round.cue()
        });
        match (cue, fault) {
            (Some(Cue::Finished), _) if untrack(|| self.mic.is_on()) => {
                self.mic.stop();
                let examples = self.examples.get_value();
                self.class.attempt(async move { self.class.conclude(examples).await.map(|()| self.listening.start()) });
            }
            (Some(Cue::Paused), Some(fault)) => self.give_up(format!("{} {}", why(fault), t("round.check_microphone"))),
            _ => {}
        }
    }

    fn give_up(self, problem: String) {
        self.mic.stop();
        self.class.problem.try_set(Some(problem));
    }
}

fn why(fault: Fault) -> String {
    t(if fault == Fault::TooLong { "teach.too_long" } else { advice(fault) })
}

#[component]
pub fn Stage(recording: Recording) -> impl IntoView {
    let cue = Memo::new(move |_| recording.round.read().cue());
    let done = Memo::new(move |_| (EXAMPLES - recording.round.read().remaining()) % EXAMPLES);
    let prompt = move || if let Cue::Say(prompt) = cue.get() { Some(prompt.text) } else { None };
    let caption = move || {
        let progress = t_with("round.progress", &[("done", &(done.get() + 1)), ("total", &EXAMPLES)]);
        format!("{} · {progress}", t(if prompt().is_some() { "round.say" } else { "round.wait" }))
    };
    view! {
        <div class="card stage timed long" class:recording=move || prompt().is_some() style:--record=format!("{}ms", TIMINGS.record_ms)>
            <p class="caption">{caption}</p>
            <p class="prompt" aria-live="assertive" dir="auto">{prompt}</p>
            <p class="feedback" role="status">{move || recording.fault.get().map(|fault| format!("{} {}", why(fault), t("round.again")))}</p>
            <Button kind="quiet" text=t("teach.cancel") press=move || recording.mic.stop() />
        </div>
    }
}
