//! What the recognizer hears live, from the microphone or the sample, and what follows from it.

use leptos::html::Canvas;
use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;
use rand::RngExt;

use super::Recognizer;
use super::engine::{Detection, Report, Stream};
use super::sample::Sample;
use super::spectrogram::Spectrogram;
use crate::browser::{Microphone, WakeLock, random};
use crate::game::Game;
use crate::widgets::Mic;

const HISTORY: usize = 50;

/// Newest first, each with a number of its own.
pub type Heard = RwSignal<Vec<(u32, Detection)>>;

#[derive(Clone, Copy)]
pub struct Hearing {
    pub recognizer: Recognizer,
    pub mic: Mic,
    pub sample: Sample,
    pub heard: Heard,
    pub game: RwSignal<Game>,
    pub step_ms: RwSignal<Option<f64>>,
    pub canvas: NodeRef<Canvas>,
}

impl Hearing {
    pub fn new(recognizer: Recognizer) -> Self {
        let (heard, step_ms, canvas) = (Heard::default(), RwSignal::new(None), NodeRef::<Canvas>::new());
        let game = RwSignal::new(Game::new(random().random()));
        let on_word = move |detection: Detection| {
            game.try_update(|game| game.hear(&detection.word));
            heard.try_update(|heard| {
                heard.insert(0, (heard.first().map_or(0, |(number, _)| number + 1), detection));
                heard.truncate(HISTORY);
            });
        };
        let connect = move |microphone: &Microphone| -> Option<Stream> {
            let mut spectrogram = canvas.get_untracked().and_then(|canvas| Spectrogram::on(&canvas));
            let on_report = move |report: Report| {
                spectrogram.as_mut().map(|spectrogram| spectrogram.draw(&report.frames.to_vec()));
                if report.step_ms.is_some() {
                    step_ms.try_set(report.step_ms);
                }
            };
            let engine = recognizer.ready().ok()?;
            Some(engine.listen(microphone, on_word, on_report, move |failure| recognizer.fail(failure)))
        };
        let hearing = Self {
            recognizer,
            mic: Mic::new(connect).outlasting_interruptions(),
            sample: Sample::new(connect),
            heard,
            game,
            step_ms,
            canvas,
        };
        Effect::new(move || {
            let is_ready = recognizer.is_ready();
            untrack(|| hearing.change_engine(is_ready));
        });
        Effect::new(move || {
            if hearing.mic.is_on() {
                hearing.sample.stop();
                spawn_local_scoped_with_cancellation(async {
                    let _awake = WakeLock::acquire(|| {}).await;
                    std::future::pending().await
                });
            }
        });
        hearing
    }

    pub fn uses_the_microphone(self) -> bool {
        self.mic.is_on() || self.mic.is_opening()
    }

    pub fn is_on(self) -> bool {
        self.mic.is_on() || self.sample.is_playing()
    }

    /// A new engine has a clock of its own, so the earlier times would mislead.
    fn change_engine(self, is_ready: bool) {
        self.sample.stop();
        match (is_ready, self.uses_the_microphone()) {
            (true, true) => self.mic.start(),
            (false, true) => self.mic.stop(),
            (_, false) => {}
        }
        if is_ready {
            self.heard.write().clear();
        }
    }
}
