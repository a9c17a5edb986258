//! The ZIP that takes the place of sending where there is no server.

use js_sys::Uint8Array;
use leptos::prelude::*;
use sayso_campaign::wire::MANIFEST_FILE;
use sayso_visit::{Event, Step, Visit};

use super::consent::Contact;
use super::receipt::ReceiptCard;
use crate::browser::{blob, json};
use crate::codec::{self, Entry};
use crate::controller::Controller;
use crate::storage;
use crate::texts::t;
use crate::widgets::{Button, Heading};

/// An error is ready to show.
pub async fn save(visit: Controller) -> Result<(), String> {
    let Some(manifest) = visit.peek(Visit::manifest) else { return Ok(()) };
    let mut entries = Vec::new();
    for (name, take) in manifest.clips.iter().filter_map(|clip| Some((clip.file.clone(), clip.id?))) {
        entries.push(Entry { name, bytes: storage::audio(take).await.map_err(|error| error.0)?.into() });
    }
    entries.push(Entry { name: MANIFEST_FILE.into(), bytes: Uint8Array::from(json::stringify(&manifest).as_bytes()) });
    let archive = codec::zip(entries).await?;
    blob::save(&archive.0, "application/zip", &format!("sayso-{}.zip", manifest.speaker))
        .map_err(|_| t("review.cannot_save"))?;
    visit.apply(Event::Saved(manifest.revision)).await
}

#[component]
pub fn Saved(visit: Controller) -> impl IntoView {
    view! {
        <Heading text=t("saved.title") />
        <p class="lead">{t("saved.lead")}</p>
        <Contact visit />
        <ReceiptCard visit />
        <p class="small">{t("saved.receipt")}</p>
        <div class="actions">
            <Button text=t("back") press=move || visit.press(Event::Go(Step::Review)) />
        </div>
    }
}
