//! A model of the visitor's own, in place of the site's.

use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::File;

use super::Recognizer;
use super::engine::ModelFiles;
use super::failure::Failure;
use super::file::{FileButton, bytes_of};
use super::recognizer::Model;
use crate::route::Route;
use crate::texts::{t, t_with};
use crate::widgets::{Button, Icon, Problem};

const LARGEST_MB: u32 = 64;

/// Adds files to what is there, each by its extension. A new ONNX file starts afresh.
async fn with_files(earlier: Model, files: &[File]) -> Result<Model, Failure> {
    let has = |file: &File, extension| file.name().to_lowercase().ends_with(extension);
    let is_onnx = |file: &File| !has(file, ".txt") && !has(file, ".json");
    let mut model = if files.iter().any(is_onnx) { Model::default() } else { earlier };
    for file in files {
        let ModelFiles { onnx, labels, features } = &mut model.files;
        let part = match () {
            () if is_onnx(file) => onnx,
            () if has(file, ".txt") => labels,
            () => features,
        };
        *part = bytes_of(file, LARGEST_MB).await?.into();
        if is_onnx(file) {
            model.name = Some(file.name());
        }
    }
    if model.name.is_none() { Err(Failure::plain(t("reason.no_model"))) } else { Ok(model) }
}

#[component]
pub fn ModelChoice(recognizer: Recognizer) -> impl IntoView {
    let (problem, is_busy) = (RwSignal::new(None), RwSignal::new(false));
    // A phone picks one file at a time, so the labels may come after the model that was refused for want of them.
    let chosen = StoredValue::new_local(Model::default());
    let load = move |files: Vec<File>| {
        let Some(mut name) = files.first().map(File::name) else { return };
        problem.set(None);
        is_busy.set(true);
        let earlier = chosen.get_value();
        spawn_local(async move {
            let loading = async {
                let model = with_files(earlier, &files).await?;
                name = model.name.clone().unwrap_or_default();
                chosen.try_set_value(model.clone());
                recognizer.use_model(model).await
            };
            let failure = loading.await.err();
            problem.try_set(failure.map(|failure| failure.of(&name)));
            is_busy.try_set(false);
        });
    };
    view! {
        <section class="card own">
            <h2>{t("own.title")}</h2>
            <p class="small">{t("own.lead")}</p>
            <div class="row">
                <a class="button" href=Route::Teach.href()>
                    <Icon name="mic" />
                    {t("teach.title")}
                </a>
                <FileButton
                    icon="send"
                    text="own.model"
                    accept=".onnx,.txt,.json"
                    multiple=true
                    disabled=Signal::derive(move || !recognizer.is_ready() || is_busy.get())
                    choose=load
                />
            </div>
            <p class="small" role="status">
                {move || {
                    if is_busy.get() {
                        Some(t("loading"))
                    } else {
                        recognizer.model_name.get().map(|name| named(&name))
                    }
                }}
            </p>
            <Problem text=problem />
        </section>
    }
}

fn named(name: &str) -> String {
    t_with("own.named", &[("name", &name)])
}

/// Shown wherever words are heard, unless the model is the site's.
#[component]
pub fn ModelName(recognizer: Recognizer) -> impl IntoView {
    let put_back = move || {
        spawn_local(
            async move { _ = recognizer.use_model(Model::default()).await.map_err(|cause| recognizer.fail(cause)) },
        )
    };
    move || {
        recognizer.model_name.get().map(|name| {
            view! {
                <div class="ends model-name">
                    <p class="small">{named(&name)}</p>
                    <Button kind="quiet" text=t("own.put_back") press=put_back />
                </div>
            }
        })
    }
}
