//! A clip's row in the database, whether it is uploaded or imported.

use sayso_campaign::SpeakerId;
use sayso_campaign::wire::Capture;
use sqlx::AnyConnection;
use uuid::Uuid;

use crate::audio::tombstone;
use crate::{Error, Upload, now};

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
