//! Chooses the interface's language, and loads its texts.

use futures::future::{Either, select};
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use sayso_campaign::{Campaign, Direction};

use crate::api;
use crate::texts::{self, t};

const SHIPPED: [(&str, &str); 4] = [("en", "English"), ("es", "Español"), ("ar", "العربية"), ("zh", "中文")];
const CHOICE: &str = "sayso_language";
/// On a bad network, English now is better than a blank page.
const PATIENCE_MS: u32 = 6000;

/// What the visitor can choose from, each with its own name.
#[derive(Clone, PartialEq)]
pub struct Languages {
    offered: Vec<(String, String)>,
    current: String,
    has_own_texts: bool,
}

impl Languages {
    /// The visitor's choice, the campaign's language, or the browser's: the first that has texts.
    pub async fn load() -> Self {
        Self::load_or_later(drop).await
    }

    /// If they are slow to come, it gives English, and calls `late` when they have.
    pub async fn load_or_later(late: impl FnOnce(Self) + 'static) -> Self {
        let english = Self {
            offered: SHIPPED.map(|(tag, name)| (tag.into(), name.into())).into(),
            current: "en".into(),
            has_own_texts: false,
        };
        match select(Box::pin(english.clone().choose()), TimeoutFuture::new(PATIENCE_MS)).await {
            Either::Left((languages, _)) => languages,
            Either::Right((_, choosing)) => {
                let shown = english.clone();
                wasm_bindgen_futures::spawn_local(async move {
                    Some(choosing.await).filter(|chosen| *chosen != shown).map(late);
                });
                english
            }
        }
    }

    async fn choose(mut self) -> Self {
        let campaign = api::campaign().await.ok().flatten();
        let spoken = campaign.as_ref().map(|campaign| primary(&campaign.language));
        let own = match &campaign {
            Some(Campaign { texts: Some(_), .. }) => api::file("api/texts").await,
            _ => None,
        };
        if let (Some(own), Some(tag)) = (&own, &spoken)
            && !self.offers(tag)
        {
            self.offered.insert(0, (tag.clone(), texts::text_in(own, "language.name").unwrap_or_else(|| tag.clone())));
        }
        // English words are also collected from people who would rather read another language.
        let wishes = [
            storage().and_then(|storage| storage.get_item(CHOICE).ok()?),
            spoken.clone().filter(|tag| tag != "en" || own.is_some()),
        ];
        let browsers =
            window().navigator().languages().to_vec().into_iter().filter_map(|tag| Some(primary(&tag.as_string()?)));
        let tag =
            wishes.into_iter().flatten().chain(browsers).find(|tag| self.offers(tag)).unwrap_or_else(|| "en".into());

        let is_translated = SHIPPED[1..].iter().any(|(shipped, _)| *shipped == tag);
        let shipped = if is_translated { api::file(&format!("texts/{tag}.json")).await } else { None };
        let campaign = campaign.filter(|_| spoken.as_ref() == Some(&tag));
        self.has_own_texts = own.is_some();
        for file in shipped.into_iter().chain(own.filter(|_| campaign.is_some())) {
            texts::add(file, &tag);
            self.current.clone_from(&tag);
        }
        let is_right_to_left = match campaign.filter(|_| self.current == tag).map(|campaign| campaign.direction) {
            Some(Direction::Rtl) if tag != "en" => true,
            Some(Direction::Ltr) => false,
            _ => Direction::of(&self.current) == Direction::Rtl,
        };
        if let Some(page) = document().document_element() {
            _ = page.set_attribute("lang", &self.current);
            _ = page.set_attribute("dir", if is_right_to_left { "rtl" } else { "ltr" });
        }
        self
    }

    fn offers(&self, tag: &str) -> bool {
        self.offered.iter().any(|(offered, _)| offered == tag)
    }
}

fn primary(tag: &str) -> String {
    tag.split('-').next().unwrap_or_default().to_ascii_lowercase()
}

fn storage() -> Option<web_sys::Storage> {
    window().local_storage().ok()?
}

#[component]
pub fn LanguageChoice(languages: Languages) -> impl IntoView {
    // Every take is stored already, so starting the page again loses nothing.
    let choose = |event| {
        storage().map(|storage| storage.set_item(CHOICE, &event_target_value(&event)));
        _ = window().location().reload();
    };
    let option = |(tag, name): (String, String)| {
        let is_current = tag == languages.current;
        view! {
            <option lang=tag.clone() value=tag selected=is_current>
                {name}
            </option>
        }
    };
    view! {
        <span class="language">
            <select aria-label=t("language.choose") on:change=choose>
                {languages.offered.into_iter().map(option).collect_view()}
            </select>
            {t("language.note")}
        </span>
    }
}
