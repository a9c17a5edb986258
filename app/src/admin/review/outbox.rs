//! Answers stay in local storage until the server has replied, so that a reload loses none.
//!
//! Each clip has a key of its own, so tabs do not overwrite each other's.

use leptos::prelude::window;
use sayso_campaign::wire::admin::{Answer, ReviewTab};
use web_sys::Storage;

use crate::browser::json;
use crate::review_queue::Change;

/// With the tab that holds the clip: the server takes an answer from no other.
pub type Submission = (ReviewTab, Change);

pub fn keep(submission: &Submission) {
    let (key, value) = entry(submission);
    storage().map(|storage| storage.set_item(&key, &value));
}

/// A later change to the same clip stays.
pub fn forget(submission: &Submission) {
    let (key, value) = entry(submission);
    let holding = storage().filter(|storage| storage.get_item(&key) == Ok(Some(value)));
    holding.map(|storage| storage.remove_item(&key));
}

/// What earlier tabs with the same link could not send.
pub fn left_over(tab: &ReviewTab) -> Vec<Submission> {
    let Some(storage) = storage() else { return Vec::new() };
    let submission = |place| {
        let key = storage.key(place).ok()??;
        let clip = key.strip_prefix(&prefix(tab))?.to_owned();
        let (tab, answer): (_, Option<Answer>) = json::parse(&storage.get_item(&key).ok()??)?;
        Some((tab, Change { clip, answer }))
    };
    (0..storage.length().unwrap_or_default()).filter_map(submission).collect()
}

fn entry((tab, change): &Submission) -> (String, String) {
    (prefix(tab) + &change.clip, json::stringify(&(tab, &change.answer)))
}

fn prefix(tab: &ReviewTab) -> String {
    format!("sayso_answer/{}/", tab.link.as_deref().unwrap_or_default())
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}
