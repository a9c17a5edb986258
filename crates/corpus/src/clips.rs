use sayso_campaign::SpeakerId;
use sayso_campaign::wire::Capture;
use sqlx::SqliteConnection;
use uuid::Uuid;

use crate::{Corpus, Error, Upload, Volunteer, now};

pub struct NewClip {
    pub id: Uuid,
    pub slot: Uuid,
    pub word: String,
    pub capture: Capture,
    pub upload: Upload,
}

#[derive(Debug, PartialEq)]
pub enum Stored {
    Now,
    Already,
}

impl Corpus {
    /// Returns only when both the audio and its row are on disk. Sending a clip again changes nothing.
    pub async fn store(&self, volunteer: &Volunteer, clip: &NewClip) -> Result<Stored, Error> {
        let speaker = &volunteer.speaker;
        if is_stored(&mut *self.database.acquire().await?, speaker, clip).await? {
            return Ok(Stored::Already);
        }
        // The audio goes first: a crash then leaves a stray file, never a row without its audio.
        self.storage.put(speaker, &clip.upload).await?;
        match self.insert(volunteer, clip).await {
            Ok((stored, replaced)) => self.release(speaker, replaced).await.map(|()| stored),
            Err(error) => self.release(speaker, Some(clip.upload.hash.clone())).await.and(Err(error)),
        }
    }

    /// Deletes the speaker's clip in that slot, if there is one.
    pub async fn clear_slot(&self, speaker: &SpeakerId, slot: Uuid) -> Result<(), Error> {
        let removed = remove(&mut *self.database.acquire().await?, speaker, slot).await?;
        self.release(speaker, removed).await
    }

    /// Also gives the hash of the clip that was replaced.
    async fn insert(&self, volunteer: &Volunteer, clip: &NewClip) -> Result<(Stored, Option<String>), Error> {
        let mut transaction = self.database.begin().await?;
        // Another request may have stored it, or withdrawn the speaker, while the audio was written.
        if is_stored(&mut transaction, &volunteer.speaker, clip).await? {
            return Ok((Stored::Already, None));
        }
        let replaced = remove(&mut transaction, &volunteer.speaker, clip.slot).await?;
        let inserted = sqlx::query(
            "INSERT INTO clips (id, speaker, slot, word, hash, duration_ms, consent_version, capture, received_at)
             SELECT $1, id, $3, $4, $5, $6, $7, $8, $9 FROM speakers WHERE id = $2 AND withdrawn_at IS NULL",
        )
        .bind(clip.id.to_string())
        .bind(volunteer.speaker.as_str())
        .bind(clip.slot.to_string())
        .bind(&clip.word)
        .bind(&clip.upload.hash)
        .bind(clip.upload.duration.as_millis() as i64)
        .bind(&volunteer.consent_version)
        .bind(serde_json::json!(clip.capture).to_string())
        .bind(now())
        .execute(&mut *transaction)
        .await?;
        if inserted.rows_affected() == 0 {
            return Err(Error::NoSession);
        }
        transaction.commit().await?;
        Ok((Stored::Now, replaced))
    }

    /// Deletes audio unless another of the speaker's clips has the same bytes.
    async fn release(&self, speaker: &SpeakerId, hash: Option<String>) -> Result<(), Error> {
        let Some(hash) = hash else { return Ok(()) };
        let user = sqlx::query("SELECT 1 FROM clips WHERE speaker = $1 AND hash = $2")
            .bind(speaker.as_str())
            .bind(&hash)
            .fetch_optional(&self.database)
            .await?;
        if user.is_none() { self.storage.delete(speaker, &hash).await } else { Ok(()) }
    }
}

/// Fails if the clip can never be stored.
async fn is_stored(database: &mut SqliteConnection, speaker: &SpeakerId, clip: &NewClip) -> Result<bool, Error> {
    sqlx::query("SELECT 1 FROM words WHERE label = $1")
        .bind(&clip.word)
        .fetch_optional(&mut *database)
        .await?
        .ok_or_else(|| Error::UnlistedWord(clip.word.clone()))?;
    let earlier: Option<(String, String, String)> =
        sqlx::query_as("SELECT speaker, word, hash FROM clips WHERE id = $1")
            .bind(clip.id.to_string())
            .fetch_optional(database)
            .await?;
    match earlier {
        None => Ok(false),
        Some((by, word, hash)) if by == speaker.as_str() && word == clip.word && hash == clip.upload.hash => Ok(true),
        Some(_) => Err(Error::Conflict),
    }
}

async fn remove(database: &mut SqliteConnection, speaker: &SpeakerId, slot: Uuid) -> Result<Option<String>, Error> {
    let removed: Vec<String> = sqlx::query_scalar("DELETE FROM clips WHERE speaker = $1 AND slot = $2 RETURNING hash")
        .bind(speaker.as_str())
        .bind(slot.to_string())
        .fetch_all(database)
        .await?;
    Ok(removed.into_iter().next())
}
