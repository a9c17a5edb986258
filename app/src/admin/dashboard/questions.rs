//! The part of the settings that says what volunteers are asked about themselves.

use leptos::prelude::*;
use sayso_campaign::Question;
use sayso_campaign::wire::admin::Settings;

/// Sayso has their texts. For the first two it has choices too.
const USUAL: [&str; 4] = ["age", "gender", "dialect", "first_language"];

#[component]
pub fn Questions(settings: RwSignal<Settings>) -> impl IntoView {
    let count = Memo::new(move |_| settings.read().questions.len());
    let row = move |place: usize| {
        let Question { field, text, choices } = settings.read_untracked().questions[place].clone();
        let input = move |name: &'static str, value: String, stock: &'static str, set: fn(&mut Question, String)| {
            let change = move |event| set(&mut settings.write().questions[place], event_target_value(&event));
            view! {
                <label class="field">
                    <span>{name}</span>
                    <input dir="auto" value=value placeholder=stock on:input=change />
                </label>
            }
        };
        let stock = |fields: &[&str]| if fields.contains(&&*field) { "Sayso’s own" } else { "" };
        view! {
            <li class="fields">
                {input("Column", field.clone(), "", |question, typed| question.field = typed)}
                {input("Question", text, stock(&USUAL), |question, typed| question.text = typed)}
                {input(
                    "Choices, with ; between",
                    choices.join("; "),
                    stock(&USUAL[..2]),
                    |question, typed| question.choices = typed.split([';', '؛', '；']).map(Into::into).collect(),
                )} <button type="button" class="link" on:click=move |_| _ = settings.write().questions.remove(place)>
                    "Remove"
                </button>
            </li>
        }
    };
    let add = move |field: &'static str| {
        let is_asked = move || !field.is_empty() && settings.read().questions.iter().any(|asked| asked.field == field);
        let add = move |_| settings.write().questions.push(Question { field: field.into(), ..Question::default() });
        view! {
            <button type="button" class="button" disabled=is_asked on:click=add>
                "Ask "
                {if field.is_empty() { "your own".into() } else { field.replace('_', " ") }}
            </button>
        }
    };
    view! {
        <h3>"Questions for volunteers"</h3>
        <p class="small">"Answering is optional, the answers are published, and the terms then say so."</p>
        <ul class="stack">{move || (0..count.get()).map(row).collect_view()}</ul>
        <div class="row">{USUAL.into_iter().chain([""]).map(add).collect_view()}</div>
    }
}
