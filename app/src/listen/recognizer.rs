//! The recognizer as the page holds it: its model, its words, and whether it is ready.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Float32Array, Uint8Array};
use leptos::prelude::*;
use leptos::task::spawn_local;
use sayso_audio::SampleRate;

use super::engine::{Detection, Engine, Lesson, ModelFiles, Vocabulary, Warning};
use super::failure::Failure;
use super::keyword::Keyword;
use crate::browser::offline;
use crate::texts::t;
use crate::{api, storage};

#[derive(Clone, Default)]
pub struct Model {
    /// `None` is the site's own.
    pub name: Option<String>,
    pub files: ModelFiles,
}

thread_local! {
    /// It outlives the page, so that going from Listen to Teach keeps it.
    static MODEL: RefCell<Model> = RefCell::default();
}

#[derive(Clone, Copy)]
pub struct Recognizer {
    /// Its worker ends with the page.
    pub engine: RwSignal<Option<Rc<Engine>>, LocalStorage>,
    pub model_name: RwSignal<Option<String>>,
    pub vocabulary: RwSignal<Vocabulary>,
    /// About the taught words.
    pub doubts: RwSignal<Vec<Warning>>,
    pub typed: RwSignal<Vec<Keyword>>,
    /// Typed words that an address or an earlier model had, and that this one could not take.
    pub refused: RwSignal<Option<(Vec<Keyword>, Failure)>>,
    pub sensitivity: RwSignal<i8>,
    /// The share of its files that has been fetched.
    pub progress: RwSignal<f64>,
    /// Why there is no engine.
    pub failure: RwSignal<Option<Failure>>,
}

impl Recognizer {
    pub fn new() -> Self {
        let recognizer = Self {
            engine: RwSignal::new_local(None),
            model_name: RwSignal::default(),
            vocabulary: RwSignal::default(),
            doubts: RwSignal::default(),
            typed: RwSignal::new(Keyword::remembered()),
            refused: RwSignal::default(),
            sensitivity: RwSignal::default(),
            progress: RwSignal::default(),
            failure: RwSignal::default(),
        };
        recognizer.load();
        Effect::new(move || {
            recognizer.engine.get().inspect(|engine| engine.set_sensitivity(recognizer.sensitivity.get()));
        });
        recognizer
    }

    pub fn load(self) {
        self.failure.set(None);
        spawn_local(async move {
            match self.use_model(MODEL.with_borrow(Model::clone)).await {
                // Files are decoded by the codec, and must work with no network too.
                Ok(()) => ["recognizer", "codec"].into_iter().for_each(offline::keep),
                Err(failure) => self.fail(failure),
            }
        });
    }

    pub fn fail(self, failure: Failure) {
        self.engine.try_set(None);
        self.failure.try_set(Some(failure));
    }

    pub fn is_ready(self) -> bool {
        self.engine.read().is_some()
    }

    /// One that is refused leaves the earlier one in place.
    pub async fn use_model(self, model: Model) -> Result<(), Failure> {
        let engine = open(&model, move |share| _ = self.progress.try_set(share)).await?;
        let Some(typed) = self.typed.try_get_untracked() else { return Ok(()) };
        let refusal = engine.type_words(&typed).await.err();
        let doubts = engine.doubts().await.unwrap_or_default();
        if self.engine.is_disposed() {
            return Ok(());
        }
        match refusal {
            Some(failure) => self.refused.set(Some((self.typed.try_update(std::mem::take).unwrap_or(typed), failure))),
            None => self.keep_typed(typed),
        }
        self.vocabulary.set(engine.vocabulary());
        self.doubts.set(doubts);
        if engine.runs_on_tract() {
            offline::keep("tract");
        }
        self.model_name.set(model.name.clone());
        self.engine.set(Some(engine));
        MODEL.set(model);
        Ok(())
    }

    /// In a worker of its own, so that listening is not held up and the memory comes back.
    pub async fn spot(self, samples: &Float32Array) -> Result<Vec<Detection>, Failure> {
        let engine = open(&MODEL.with_borrow(Model::clone), |_| {}).await?;
        engine.type_words(&self.typed.try_get_untracked().unwrap_or_default()).await?;
        engine.set_sensitivity(self.sensitivity.try_get_untracked().unwrap_or_default());
        engine.spot(samples, SampleRate::SPEECH).await
    }

    pub async fn type_words(self, typed: Vec<Keyword>) -> Result<(), Failure> {
        let vocabulary = self.ready()?.type_words(&typed).await?;
        if self.vocabulary.try_set(vocabulary).is_none() {
            self.keep_typed(typed);
        }
        Ok(())
    }

    fn keep_typed(self, typed: Vec<Keyword>) {
        if typed.iter().any(|keyword| keyword.pronunciation.is_none()) {
            offline::keep("pronunciations");
        }
        Keyword::remember(&typed);
        self.typed.set(typed);
    }

    /// The taught words as they are stored, where another tab may have changed them.
    pub async fn taught_file(self) -> Result<Uint8Array, Failure> {
        let engine = self.ready()?;
        if let Some(file) = storage::words().await.map_err(|error| Failure::plain(error.0))? {
            self.vocabulary.try_set(engine.learn(Lesson::Only(file)).await?);
        }
        engine.taught_file().await
    }

    /// The change shows once it is stored. Gives the file from before it, and the words that it replaced.
    pub async fn learn(self, lesson: Lesson) -> Result<(Uint8Array, Vec<String>), Failure> {
        // Held, so that leaving the page does not end it half way.
        let engine = self.ready()?;
        let before = self.taught_file().await?;
        let vocabulary = engine.learn(lesson).await?;
        let saved = storage::save_words(engine.taught_file().await?.into()).await;
        let replaced = vocabulary.replaced.clone();
        self.doubts.try_set(engine.doubts().await?);
        self.vocabulary.try_set(vocabulary);
        saved.map(|()| (before, replaced)).map_err(|error| Failure::plain(error.0))
    }

    pub fn ready(self) -> Result<Rc<Engine>, Failure> {
        self.engine.try_get_untracked().flatten().ok_or_else(|| Failure::plain(t("worker.failed")))
    }
}

async fn campaign_words() -> Option<Uint8Array> {
    api::own_campaign().await.filter(|(_, progress)| progress.has_words)?;
    api::Request::new("GET", "api/words").bytes().await.ok()
}

/// With the taught words, if the model takes any.
async fn open(model: &Model, on_progress: impl Fn(f64) + 'static) -> Result<Rc<Engine>, Failure> {
    let (engine, campaign) = futures::future::join(Engine::open(&model.files, on_progress), campaign_words()).await;
    let engine = engine?;
    if let Some(file) = campaign {
        // They do not load with another model than they were taught on, which still has its own words.
        _ = engine.learn(Lesson::Campaign(file.into())).await;
    }
    // Listening needs no storage, so a browser that has none is told only when it teaches.
    if let Ok(Some(file)) = storage::words().await
        && let Err(failure) = engine.learn(Lesson::Only(file)).await
        && !failure.is("classes_only")
    {
        return Err(failure);
    }
    Ok(engine)
}
