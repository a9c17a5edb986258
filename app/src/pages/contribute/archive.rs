//! The ZIP that takes the place of sending where there is no server. `docs/collecting.md`
//! has its layout.

use js_sys::Uint8Array;
use leptos::prelude::*;
use sayso_audio::take::Fault;
use sayso_campaign::SpeakerId;
use sayso_campaign::wire::Capture;
use serde::Serialize;
use uuid::Uuid;

use super::Desk;
use super::desk::Setback;
use crate::browser::{blob, json};
use crate::codec::{self, Entry};
use crate::storage;
use crate::texts::t;

#[derive(Serialize)]
struct Manifest<'a> {
    format_version: u32,
    speaker: &'a SpeakerId,
    language: &'a str,
    licence: &'a str,
    consent: &'a str,
    consent_version: &'a str,
    clips: Vec<Clip<'a>>,
}

#[derive(Serialize)]
struct Clip<'a> {
    file: String,
    id: Uuid,
    word: &'a str,
    fault: Option<Fault>,
    capture: Capture,
}

pub async fn save(desk: Desk) -> Result<(), Setback> {
    let (campaign, sitting) = (desk.campaign.get_untracked(), desk.sitting.get_untracked());
    let Some(agreement) = &sitting.agreement else { return Ok(()) };
    let speaker = &agreement.speaker;
    let (mut entries, mut clips) = (Vec::new(), Vec::<Clip>::new());
    for (prompt, take) in sitting.takes() {
        let word = prompt.label.as_str();
        let file = format!("{word}/{speaker}_nohash_{}.ogg", clips.iter().filter(|clip| clip.word == word).count());
        entries.push(Entry { name: file.clone(), bytes: storage::audio(take.id).await?.into() });
        clips.push(Clip { file, id: take.id, word, fault: take.fault, capture: take.capture });
    }
    let manifest = json::stringify(&Manifest {
        format_version: 1,
        speaker,
        language: &campaign.language,
        licence: &campaign.licence,
        consent: &campaign.consent,
        consent_version: &agreement.consent_version,
        clips,
    });
    entries.push(Entry { name: "sayso.json".into(), bytes: Uint8Array::from(manifest.as_bytes()) });
    let archive = codec::zip(entries).await.map_err(Setback::Device)?;
    blob::save(&archive.0, "application/zip", &format!("sayso-{speaker}.zip"))
        .map_err(|_| Setback::Device(t("review.cannot_save")))
}
