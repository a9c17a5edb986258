//! Teaching the recognizer words of one's own. The examples stay in this browser.

mod examples;

use js_sys::JsString;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::File;

use super::Recognizer;
use super::engine::{Example, Lesson};
use super::failure::Failure;
use super::file::{FileButton, bytes_of};
use super::typed::{quoted, tags};
use crate::browser::blob;
use crate::texts::{t, t_with};
use crate::widgets::{Button, Icon, Mic, MicProblem, Problem, Undo, UndoNotice};

const LARGEST_MB: u32 = 32;

#[derive(Clone, Copy)]
struct Class {
    recognizer: Recognizer,
    name: RwSignal<String>,
    problem: RwSignal<Option<String>>,
    is_busy: RwSignal<bool>,
    undo: Undo,
}

impl Class {
    fn attempt(self, step: impl Future<Output = Result<(), String>> + 'static) {
        self.problem.set(None);
        self.is_busy.set(true);
        spawn_local(async move {
            if let Err(problem) = step.await {
                self.problem.try_set(Some(problem));
            }
            self.is_busy.try_set(false);
        });
    }

    /// The examples become the word that is named.
    async fn conclude(self, examples: Vec<Example>) -> Result<(), String> {
        let name = self.name.try_get_untracked().unwrap_or_default();
        let word = JsString::from(name.trim()).normalize("NFC").into();
        self.learn(Lesson::Teach(word, examples)).await.map_err(|failure| self.refusal(&failure))?;
        self.name.try_set(String::new());
        Ok(())
    }

    /// Says what it took away, which can then be brought back.
    async fn learn(self, lesson: Lesson) -> Result<(), Failure> {
        let forgotten = if let Lesson::Forget(word) = &lesson { Some(quoted(word)) } else { None };
        let (before, replaced) = self.recognizer.learn(lesson).await?;
        let replaced = replaced.iter().map(|word| quoted(word)).reduce(|all, word| format!("{all}, {word}"));
        let text = forgotten.map(|words| t_with("teach.forgotten", &[("words", &words)]));
        let text = text.or(replaced.map(|words| t_with("teach.replaced", &[("words", &words)])));
        if let Some(text) = text {
            let put_back = async move { self.recognizer.learn(Lesson::Add(before.into())).await };
            self.undo.offer(text, move || self.attempt(async { put_back.await.map(drop).map_err(|why| why.reason()) }));
        }
        Ok(())
    }

    fn refusal(self, failure: &Failure) -> String {
        failure.of(&quoted(&self.name.try_get_untracked().unwrap_or_default()))
    }
}

#[component]
pub fn Teach(recognizer: Recognizer, listening: Mic) -> impl IntoView {
    let class = Class {
        recognizer,
        name: RwSignal::default(),
        problem: RwSignal::default(),
        is_busy: RwSignal::default(),
        undo: Undo::new(),
    };
    let recording = examples::Recording::new(class, listening);
    let is_teaching = move || class.is_busy.get() || recording.is_running();
    let is_blocked = Signal::derive(move || !recognizer.is_ready() || is_teaching());
    let is_taught = move || recognizer.vocabulary.read().taught.iter().any(|word| word == class.name.read().trim());
    let say = move |event: SubmitEvent| {
        event.prevent_default();
        if !is_blocked.get() && examples::can_begin(class) {
            recording.start();
        }
    };
    let from_files = Callback::new(move |(files,): (Vec<File>,)| {
        if !is_blocked.get() && examples::can_begin(class) {
            class.attempt(examples::from_files(class, files));
        }
    });
    let drop = move |event: leptos::ev::DragEvent| {
        event.prevent_default();
        from_files.run((blob::files_in(event.data_transfer().and_then(|transfer| transfer.files())),));
    };
    view! {
        <section class="card teach" on:dragover=|event| event.prevent_default() on:drop=drop>
            <form on:submit=say>
                <label class="field">
                    <span>{t("teach.name")}</span>
                    <input maxlength="60" autocomplete="off" dir="auto" readonly=is_teaching bind:value=class.name />
                </label>
                <Show when=is_taught>
                    <p class="notice warning" role="status">
                        {t("teach.will_replace")}
                    </p>
                </Show>
                <div class="row">
                    <button class="button primary" disabled=is_blocked>
                        <Icon name="mic" />
                        {t("teach.say")}
                    </button>
                    <FileButton
                        icon="file"
                        text="teach.files"
                        accept=blob::AUDIO_FILES
                        multiple=true
                        disabled=is_blocked
                        choose=from_files
                    />
                </div>
            </form>
            <MicProblem mic=recording.mic />
            <Problem text=class.problem />
            <Show when=move || recording.is_running()>
                <examples::Stage recording />
            </Show>
            <Taught class is_blocked />
        </section>
    }
}

#[component]
fn Taught(class: Class, is_blocked: Signal<bool>) -> impl IntoView {
    let recognizer = class.recognizer;
    let row = move |word: String| {
        let (label, own) = (t_with("teach.forget", &[("word", &word)]), word.clone());
        let doubts = tags(&recognizer.doubts.read(), &word, false);
        let forget = move |_| {
            let lesson = Lesson::Forget(own.clone());
            class.attempt(async move { class.learn(lesson).await.map_err(|failure| failure.reason()) })
        };
        view! {
            <li>
                <div class="about">
                    <strong dir="auto">{word}</strong>
                    {doubts}
                </div>
                <button
                    type="button"
                    class="icon-button"
                    aria-label=label.clone()
                    title=label
                    disabled=is_blocked
                    on:click=forget
                >
                    <Icon name="delete" />
                </button>
            </li>
        }
    };
    let save = move || {
        class.attempt(async move {
            let file = recognizer.taught_file().await.map_err(|failure| failure.reason())?;
            blob::save(&file, "application/json", "sayso-words.json").map_err(|_| t("review.cannot_save"))
        })
    };
    let load = move |files: Vec<File>| {
        class.attempt(async move {
            for file in files {
                let read = async { class.learn(Lesson::Add(bytes_of(&file, LARGEST_MB).await?.into())).await };
                read.await.map_err(|failure| failure.of(&file.name()))?;
            }
            Ok(())
        })
    };
    let has_none = Signal::derive(move || recognizer.vocabulary.read().taught.is_empty());
    view! {
        <h2>{t("teach.yours")}</h2>
        {move || has_none.get().then(|| view! { <p class="small">{t("teach.none")}</p> })}
        <ul class="items" aria-live="polite">
            {move || recognizer.vocabulary.get().taught.into_iter().map(row).collect_view()}
        </ul>
        <UndoNotice undo=class.undo />
        <div class="row">
            <Button icon="download" text=t("teach.save") disabled=has_none press=save />
            <FileButton icon="send" text="teach.load" accept=".json,application/json" disabled=is_blocked choose=load />
        </div>
    }
}
