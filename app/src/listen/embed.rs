//! The five lines that put these words into a developer's own page.

use leptos::html::Section;
use leptos::prelude::*;

use super::Recognizer;
use super::keyword::{Keyword, parameter};
use crate::browser::json;
use crate::texts::t;
use crate::widgets::CopyButton;

#[component]
pub fn Embed(recognizer: Recognizer) -> impl IntoView {
    let section = NodeRef::<Section>::new();
    if parameter("embed").is_some() {
        // After the heading, which scrolls to the top.
        section.on_load(|section| request_animation_frame(move || section.scroll_into_view()));
    }
    let code = Memo::new(move |_| code(&recognizer.typed.read()));
    view! {
        <section class="card embed" node_ref=section>
            <h2>{t("embed.title")}</h2>
            <p class="small">{t("embed.lead")}</p>
            <pre dir="ltr">
                <code>{code}</code>
            </pre>
            {move || view! { <CopyButton label="embed.copy" text=code.get() /> }}
        </section>
    }
}

fn code(typed: &[Keyword]) -> String {
    let literal = |keyword: &Keyword| match keyword.pronunciation {
        Some(_) => json::stringify(keyword),
        None => json::stringify(&keyword.word),
    };
    let words = if typed.is_empty() { Keyword::list("yes,no,start timer") } else { typed.to_vec() };
    let words = words.iter().map(literal).collect::<Vec<_>>().join(", ");
    format!(
        "import {{ listen }} from \"sayso\";\nconst mic = await listen({{\n  words: [{words}],\n  onWord: ({{ word }}) => console.log(word),\n}});"
    )
}
