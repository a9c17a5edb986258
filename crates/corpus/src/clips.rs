//! A clip's row in the database, whether it is uploaded or imported.

use std::fmt::Display;

use sayso_campaign::SpeakerId;
use sayso_campaign::wire::Capture;
use sqlx::AnyConnection;
use uuid::Uuid;

use crate::key::Key;
use crate::{Error, Upload, erasures, now};

pub struct NewClip {
    pub id: Uuid,
    pub slot: Uuid,
    pub revision: Option<u32>,
    pub word: String,
    /// What the speaker saw. It counts only if it is one of the word's earlier prompts.
    pub prompt: Option<String>,
    pub capture: Capture,
    pub upload: Upload,
}

#[derive(Debug, PartialEq)]
pub enum Stored {
    Now,
    Already,
}

/// Whose a clip is, and how it came.
#[derive(Clone, Copy)]
pub(crate) struct Provenance<'a> {
    pub speaker: &'a SpeakerId,
    pub consent_version: &'a str,
    pub origin: &'static str,
}

/// Of one clip that was redone or deleted.
pub(crate) fn tombstone(speaker: &SpeakerId, id: impl Display, hash: &str) -> String {
    format!("{speaker}/{id}/{hash}")
}

/// Gives whether nothing stood in its way: its id and its slot are free, its word is listed, and neither it nor its
/// speaker has been taken back. Its verdict stays `new` until it is judged.
pub(crate) async fn insert(database: &mut AnyConnection, clip: &NewClip, from: Provenance<'_>) -> Result<bool, Error> {
    let inserted = sqlx::query(
        "INSERT INTO clips (id, speaker, slot, word, consent_version, capture, received_at, origin,
                            hash, extension, bytes, duration_ms, speech_ms, level, fingerprint, duplicate_of, prompt)
         SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15,
                (SELECT COALESCE(duplicate_of, id) FROM clips WHERE fingerprint = $15 LIMIT 1),
                (SELECT prompt FROM earlier_prompts WHERE word = $4 AND prompt = $17)
         FROM speakers, words WHERE speakers.id = $2 AND withdrawn_at IS NULL AND label = $4
         AND NOT EXISTS (SELECT 1 FROM tombstones WHERE hash = $16)
         ON CONFLICT DO NOTHING",
    )
    .bind(clip.id.to_string())
    .bind(from.speaker.as_str())
    .bind(clip.slot.to_string())
    .bind(&clip.word)
    .bind(from.consent_version)
    .bind(serde_json::json!(clip.capture).to_string())
    .bind(now())
    .bind(from.origin)
    .bind(&clip.upload.hash)
    .bind(clip.upload.extension)
    .bind(clip.upload.bytes.len() as i64)
    .bind(clip.upload.duration.as_millis() as i64)
    .bind(clip.upload.speech.as_millis() as i64)
    .bind(f64::from(clip.upload.level))
    .bind(&clip.upload.fingerprint)
    .bind(tombstone(from.speaker, clip.id, &clip.upload.hash))
    .bind(clip.prompt.as_deref().unwrap_or_default())
    .execute(database)
    .await?;
    Ok(inserted.rows_affected() == 1)
}

pub(crate) async fn remove(
    database: &mut AnyConnection,
    speaker: &SpeakerId,
    slot: Uuid,
) -> Result<Option<Key>, Error> {
    let removed: Vec<(String, String, String, String)> =
        sqlx::query_as("DELETE FROM clips WHERE speaker = $1 AND slot = $2 RETURNING id, fingerprint, hash, extension")
            .bind(speaker.as_str())
            .bind(slot.to_string())
            .fetch_all(&mut *database)
            .await?;
    let Some((id, fingerprint, hash, extension)) = removed.into_iter().next() else { return Ok(None) };
    let tombstones = sqlx::query("INSERT INTO tombstones (hash) VALUES ($1), ($2), ($3) ON CONFLICT DO NOTHING");
    tombstones.bind(tombstone(speaker, id, &hash)).bind(fingerprint).bind(&hash).execute(&mut *database).await?;
    let key = Key { speaker: Some(speaker.to_string()), hash, extension };
    erasures::note(database, speaker.as_str(), Some(&key)).await?;
    Ok(Some(key))
}
