//! The campaign's optional questions, for a volunteer whose clips have arrived.

use std::collections::BTreeMap;

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use sayso_campaign::wire::AboutSpeaker;
use sayso_campaign::{Question, Receipt};

use crate::api;
use crate::texts::t;
use crate::widgets::Problem;

#[component]
pub fn About(questions: Vec<Question>, receipt: Receipt) -> impl IntoView {
    let (answers, saved) = (RwSignal::new(BTreeMap::new()), RwSignal::new(None));
    let (problem, holder) = (RwSignal::new(None), receipt.clone());
    spawn_local(async move {
        let earlier = api::answers_of(holder).await.unwrap_or_default();
        if !earlier.is_empty() && answers.try_with_untracked(BTreeMap::is_empty) == Some(true) {
            answers.set(earlier.clone());
            saved.set(Some(earlier));
        }
    });
    let send = move |event: SubmitEvent| {
        event.prevent_default();
        let about = AboutSpeaker { receipt: receipt.clone(), answers: answers.get_untracked() };
        spawn_local(async move {
            let failure = api::set_answers(&about).await.err();
            saved.try_set(failure.is_none().then_some(about.answers));
            problem.try_set(failure.map(|failure| failure.message()));
        });
    };
    let ask = move |Question { field, text, choices }| {
        let field = StoredValue::new(field);
        let choose = move |event| match event_target_value(&event) {
            none if none.is_empty() => _ = answers.write().remove(&field.get_value()),
            choice => _ = answers.write().insert(field.get_value(), choice),
        };
        let option = move |choice: String| {
            let own = choice.clone();
            view! {
                <option value=choice.clone() prop:selected=move || answers.read().get(&field.get_value()) == Some(&own)>
                    {choice.clone()}
                </option>
            }
        };
        view! {
            <label class="field">
                <span dir="auto">{text}</span>
                <select on:change=choose>
                    <option value="">{t("about.skip")}</option>
                    {choices.into_iter().map(option).collect_view()}
                </select>
            </label>
        }
    };
    view! {
        <form class="card" on:submit=send>
            <h2>{t("about.title")}</h2>
            <p class="small">{t("about.lead")}</p>
            {questions.into_iter().map(ask).collect_view()}
            <button class="button">{t("about.send")}</button>
            <p class="small" role="status">
                {move || (saved.get() == Some(answers.get())).then(|| t("about.saved"))}
            </p>
            <Problem text=problem />
        </form>
    }
}
