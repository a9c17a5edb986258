//! The ZIP that the page saves where it has no server. Its manifest brings the speaker's consent and receipt,
//! and a later ZIP of theirs takes the place of an earlier one.

use std::io;

use sayso_campaign::wire::{MANIFEST_FILE, MANIFEST_VERSION, Manifest, ManifestClip};
use sayso_campaign::{Campaign, SpeakerId};
use serde::Deserialize;
use sqlx::AnyConnection;

use super::sources::File;
use crate::campaigns::add_terms;
use crate::{Corpus, Error, audio, hash, now};

pub struct SavedZip {
    /// Where its manifest is, with the last `/`.
    folder: String,
    /// Or why it cannot be used. Its clips are then left out, since their terms are not known.
    pub manifest: Result<Manifest, String>,
    /// A later ZIP of its speaker has been imported, or is being.
    pub is_replaced: bool,
}

impl SavedZip {
    pub fn read(File { path, content, .. }: File) -> Self {
        let folder = path.rfind('/').map_or("", |slash| &path[..=slash]).into();
        Self { folder, manifest: parse(content).map_err(|cause| format!("{path}: {cause}")), is_replaced: false }
    }

    /// Whether the file is in one of its words' folders.
    pub fn holds(&self, path: &str) -> bool {
        path.strip_prefix(&self.folder).is_some_and(|file| file.matches('/').count() == 1)
    }

    pub fn entry(&self, path: &str) -> Option<&ManifestClip> {
        let file = path.strip_prefix(&self.folder)?;
        self.manifest.as_ref().ok()?.clips.iter().find(|clip| clip.file == file)
    }
}

fn parse(content: io::Result<Vec<u8>>) -> Result<Manifest, Box<dyn std::error::Error>> {
    #[derive(Deserialize)]
    struct Versioned {
        format_version: Option<u32>,
    }
    let json = content?;
    match serde_json::from_slice::<Versioned>(&json)?.format_version.unwrap_or(MANIFEST_VERSION) {
        MANIFEST_VERSION => Ok(serde_json::from_slice(&json)?),
        other => {
            Err(format!("its format_version is {other}, and this Sayso reads {MANIFEST_VERSION}; upgrade it").into())
        }
    }
}

impl Corpus {
    /// Finds which of the ZIPs are out of date, and which name a speaker who is someone else here.
    pub(super) async fn compare(&self, zips: &mut [SavedZip]) -> Result<(), Error> {
        let mut newest = std::collections::HashMap::<SpeakerId, u32>::new();
        for manifest in zips.iter().flat_map(|zip| &zip.manifest) {
            let revision = newest.entry(manifest.speaker.clone()).or_default();
            *revision = manifest.revision.max(*revision);
        }
        for zip in zips {
            let Ok(manifest @ Manifest { speaker, .. }) = &zip.manifest else { continue };
            let known = sqlx::query_as(
                "SELECT receipt_hash, zip_revision,
                        (SELECT COUNT(*) FROM clips JOIN terms ON version = consent_version WHERE speaker = $1 AND consent = '')
                 FROM speakers WHERE id = $1",
            );
            let (receipt, revision, from_elsewhere): (Option<String>, i64, i64) =
                known.bind(speaker.as_str()).fetch_optional(&self.database.readers).await?.unwrap_or_default();
            zip.is_replaced = i64::from(manifest.revision) < revision.max(newest[speaker].into());
            let given = manifest.receipt.as_ref().map(|receipt| hash(receipt.to_string()));
            if given.is_some_and(|given| receipt.map_or(from_elsewhere > 0, |receipt| receipt != given)) {
                zip.manifest =
                    Err(format!("{}{MANIFEST_FILE}: the id {speaker} is another speaker's here", zip.folder));
            }
        }
        Ok(())
    }

    /// For when the ZIP's clips are in. One without a receipt cannot show that it is its speaker's, and changes nothing.
    pub(super) async fn enrol(&self, manifest: &Manifest) -> Result<(), Error> {
        let Manifest { speaker, receipt: Some(receipt), licence, consent, .. } = manifest else { return Ok(()) };
        let mut transaction = self.database.write().await?;
        let claim = sqlx::query(
            "UPDATE speakers SET receipt_hash = $2, zip_revision = $3
             WHERE id = $1 AND withdrawn_at IS NULL AND zip_revision <= $3 AND COALESCE(receipt_hash, $2) = $2
             AND NOT EXISTS (SELECT 1 FROM speakers WHERE receipt_hash = $2 AND id <> $1)",
        );
        let claim = claim.bind(speaker.as_str()).bind(hash(receipt.to_string())).bind(i64::from(manifest.revision));
        if claim.execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(());
        }
        let version = Campaign::version_of(licence, consent);
        add_terms(&mut transaction, &version, consent, licence, "").await?;
        // The key is no hash, so no session has it.
        sqlx::query("INSERT INTO consents (session_hash, speaker, version, agreed_at) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING")
            .bind(format!("zip/{speaker}/{version}"))
            .bind(speaker.as_str())
            .bind(&version)
            .bind(manifest.agreed_at.map_or_else(now, i64::from))
            .execute(&mut *transaction)
            .await?;
        let mut removed = Vec::new();
        for slot in unlisted(&mut transaction, manifest).await? {
            removed.extend(audio::remove_clip(&mut transaction, speaker, slot).await?);
        }
        self.commit_rows(transaction, Vec::new(), &removed).await
    }
}

/// The slots of the takes that came in the speaker's earlier ZIPs, and have since been deleted or redone.
async fn unlisted(database: &mut AnyConnection, manifest: &Manifest) -> Result<Vec<uuid::Uuid>, Error> {
    let slots = sqlx::query_scalar(
        "SELECT slot FROM clips JOIN terms ON version = consent_version
         WHERE speaker = $1 AND origin = 'import' AND consent <> ''",
    );
    let slots: Vec<String> = slots.bind(manifest.speaker.as_str()).fetch_all(database).await?;
    let slots = slots.iter().filter_map(|slot| slot.parse().ok());
    Ok(slots.filter(|&slot| manifest.clips.iter().all(|clip| clip.id != Some(slot))).collect())
}
