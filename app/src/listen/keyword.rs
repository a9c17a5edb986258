//! Typed words, and the address that carries them: `#/listen?words=next,sayso%3DS+EY+S+OW`.

use std::fmt;

use leptos::prelude::window;
use serde::Serialize;
use web_sys::UrlSearchParams;

use crate::route::Route;

/// For the tab, so that a look at another page does not lose them.
const KEPT: &str = "sayso_typed_words";

#[derive(Clone, PartialEq, Serialize)]
pub struct Keyword {
    pub word: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pronunciation: Option<String>,
}

impl Keyword {
    /// Words with commas between them, each alone or as `word=pronunciation`.
    pub fn list(text: &str) -> Vec<Self> {
        let tidy = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let keyword = |entry: &str| {
            let (word, pronunciation) = entry.split_once('=').unwrap_or((entry, ""));
            Self { word: tidy(word), pronunciation: Some(tidy(pronunciation)).filter(|text| !text.is_empty()) }
        };
        text.split([',', '，', '،']).map(keyword).filter(|keyword| !keyword.word.is_empty()).collect()
    }

    pub fn text_of(keywords: &[Self]) -> String {
        keywords.iter().map(Self::to_string).collect::<Vec<_>>().join(",")
    }

    /// Those of the address, or else those that this tab last had.
    pub fn remembered() -> Vec<Self> {
        let kept = || window().session_storage().ok()??.get_item(KEPT).ok()?;
        // Chat apps add the full stop of the sentence around a link.
        Self::list(parameter("words").or_else(kept).unwrap_or_default().trim_end_matches('.'))
    }

    pub fn remember(keywords: &[Self]) {
        _ = window().session_storage().map(|kept| kept.map(|kept| kept.set_item(KEPT, &Self::text_of(keywords))));
        if Route::current() == Route::Listen {
            let href = Self::href(keywords);
            _ = window().history().and_then(|history| history.replace_state_with_url(&0.into(), "", Some(&href)));
        }
    }

    /// The whole address of Listen with these words.
    pub fn link(keywords: &[Self]) -> String {
        let page = window().location().href().unwrap_or_default();
        format!("{}{}", page.split('#').next().unwrap_or_default(), Self::href(keywords))
    }

    fn href(keywords: &[Self]) -> String {
        let words = String::from(js_sys::encode_uri_component(&Self::text_of(keywords)));
        let query = if keywords.is_empty() { "" } else { "?words=" };
        format!("{}{query}{}", Route::Listen.href(), words.replace("%2C", ",").replace("%20", "+"))
    }
}

impl fmt::Display for Keyword {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.word)?;
        self.pronunciation.iter().try_for_each(|pronunciation| write!(f, "={pronunciation}"))
    }
}

/// From the query that follows the route.
pub fn parameter(name: &str) -> Option<String> {
    UrlSearchParams::new_with_str(window().location().hash().ok()?.split_once('?')?.1).ok()?.get(name)
}
