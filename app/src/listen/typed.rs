//! The box in which a typed word becomes a tile, and how each such word will be heard.

use leptos::ev::SubmitEvent;
use leptos::html::Input;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Recognizer;
use super::engine::{Typed, Warning};
use super::keyword::Keyword;
use crate::texts::{t, t_with};
use crate::widgets::{CopyButton, Icon, Problem};

#[derive(Clone, Copy)]
struct Editor {
    recognizer: Recognizer,
    words: RwSignal<String>,
    /// `None` while its field is hidden.
    pronunciation: RwSignal<Option<String>>,
    problem: RwSignal<Option<String>>,
    /// One change at a time, since each starts from the last one's list.
    is_busy: RwSignal<bool>,
}

impl Editor {
    fn add(self) {
        let (text, pronunciation) = (self.words.get(), self.pronunciation.get().filter(|text| !text.trim().is_empty()));
        let mut added = Keyword::list(&text);
        match (added.as_mut_slice(), pronunciation) {
            ([], _) => return,
            ([only], Some(pronunciation)) => only.pronunciation = Some(pronunciation.replace(',', " ").trim().into()),
            (_, Some(_)) => return self.problem.set(Some(t("typed.one_at_a_time"))),
            (_, None) => {}
        }
        let (mut typed, known) = (self.recognizer.typed.get(), self.recognizer.vocabulary.get().words);
        let is_same = |a: &str, b: &str| a.to_lowercase() == b.to_lowercase();
        for keyword in added {
            match typed.iter_mut().find(|earlier| is_same(&earlier.word, &keyword.word)) {
                Some(earlier) => *earlier = keyword,
                None if known.iter().any(|word| is_same(word, &keyword.word)) => {}
                None => typed.push(keyword),
            }
        }
        self.apply(typed, text);
    }

    fn remove(self, word: &str) {
        self.apply(
            self.recognizer.typed.get().into_iter().filter(|keyword| keyword.word != word).collect(),
            word.into(),
        );
    }

    /// `about` is what the change is called if it fails, and leaves the box if it does not.
    fn apply(self, typed: Vec<Keyword>, about: String) {
        if self.is_busy.get() {
            return;
        }
        self.is_busy.set(true);
        self.problem.set(None);
        spawn_local(async move {
            match self.recognizer.type_words(typed).await {
                Err(failure) => _ = self.problem.try_set(Some(failure.of(&quoted(&about)))),
                Ok(()) if self.words.try_get_untracked() == Some(about) => {
                    self.words.set(String::new());
                    self.pronunciation.set(None);
                }
                Ok(()) => {}
            }
            self.is_busy.try_set(false);
        });
    }
}

pub fn quoted(word: &str) -> String {
    t_with("typed.quoted", &[("word", &word.trim())])
}

#[component]
pub fn TypedWords(recognizer: Recognizer) -> impl IntoView {
    let editor = Editor {
        recognizer,
        words: RwSignal::default(),
        pronunciation: RwSignal::default(),
        problem: RwSignal::default(),
        is_busy: RwSignal::default(),
    };
    // They wait in the box, where they can be mended or tried again.
    Effect::new(move || {
        if let Some((keywords, failure)) = recognizer.refused.get() {
            editor.words.set(Keyword::text_of(&keywords));
            editor.problem.set(Some(failure.of(&quoted(&Keyword::text_of(&keywords)))));
        }
    });
    let add = move |event: SubmitEvent| {
        event.prevent_default();
        editor.add();
    };
    let is_blocked = move || !recognizer.is_ready() || editor.is_busy.get();
    let link = move || {
        let typed = recognizer.typed.get();
        (!typed.is_empty()).then(|| view! { <CopyButton label="typed.link" text=Keyword::link(&typed) /> })
    };
    view! {
        <form class="typed" on:submit=add>
            <label class="field">
                <span>{t("typed.words")}</span>
                <input
                    dir="ltr"
                    autocomplete="off"
                    autocapitalize="none"
                    placeholder="next, start timer"
                    bind:value=editor.words
                />
            </label>
            <button class="button" disabled=is_blocked>
                {t("typed.add")}
            </button>
            <Show when=move || editor.pronunciation.read().is_some()>
                <Pronunciation text=editor.pronunciation />
            </Show>
        </form>
        <Problem text=editor.problem />
        <ul class="items typed-words" aria-live="polite">
            {move || {
                recognizer.vocabulary.get().typed.into_iter().map(|typed| view! { <Row editor typed /> }).collect_view()
            }}
        </ul>
        {link}
    }
}

#[component]
fn Pronunciation(text: RwSignal<Option<String>>) -> impl IntoView {
    let input = NodeRef::<Input>::new();
    input.on_load(|input| _ = input.focus());
    view! {
        <label class="field pronunciation">
            <span>{t("typed.pronunciation")}</span>
            <input
                node_ref=input
                dir="ltr"
                autocomplete="off"
                spellcheck="false"
                prop:value=move || text.get().unwrap_or_default()
                on:input=move |event| text.set(Some(event_target_value(&event)))
            />
            <span class="small">{t("typed.pronunciation.help")}</span>
        </label>
    }
}

#[component]
fn Row(editor: Editor, typed: Typed) -> impl IntoView {
    let Typed { word, pronunciation, respelling } = typed;
    let warnings = tags(&editor.recognizer.vocabulary.read_untracked().warnings, &word, true);
    let [edit_label, remove_label] = ["typed.edit", "typed.remove"].map(|key| t_with(key, &[("word", &word)]));
    let [edited, removed] = [word.clone(), word.clone()];
    let edit = move |_| {
        editor.words.set(edited.clone());
        editor.pronunciation.set(Some(pronunciation.clone()));
    };
    view! {
        <li>
            <div class="about">
                <strong dir="ltr">{word}</strong>
                <span class="small">{t_with("typed.heard_as", &[("sounds", &respelling)])}</span>
                {warnings}
            </div>
            <button type="button" class="icon-button" aria-label=edit_label.clone() title=edit_label on:click=edit>
                <Icon name="edit" />
            </button>
            <button
                type="button"
                class="icon-button"
                aria-label=remove_label.clone()
                title=remove_label
                on:click=move |_| editor.remove(&removed)
            >
                <Icon name="delete" />
            </button>
        </li>
    }
}

/// The warnings about one word. With `either_way`, also those that name it as the other of a pair.
pub fn tags(warnings: &[Warning], word: &str, either_way: bool) -> impl IntoView + use<> {
    let tag = |warning: &Warning| {
        let other = match warning.other.as_deref() {
            other if warning.word == word => other.unwrap_or_default(),
            Some(other) if either_way && other == word => &warning.word,
            _ => return None,
        };
        let key = match warning.kind.as_str() {
            "odd_example" => "teach.odd",
            "alike" => "teach.alike",
            "too_short" => "typed.too_short",
            _ => "teach.built_in",
        };
        let text = t_with(key, &[("n", &warning.example.unwrap_or_default()), ("other", &other)]);
        Some(view! { <span class="tag warning">{text}</span> })
    };
    warnings.iter().filter_map(tag).collect_view()
}
