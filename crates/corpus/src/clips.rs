//! Storing and removing clips, so that a row never lacks its audio.

use sayso_campaign::wire::Capture;
use sayso_campaign::{SpeakerId, is_label};
use sqlx::AnyConnection;
use uuid::Uuid;

use crate::quality::{self, Scope};
use crate::storage::Key;
use crate::{Corpus, Error, Upload, Volunteer, hash, now};

/// Twice the longest round, which leaves room for redoing every take.
const MOST_CLIPS_A_SESSION: i64 = 4000;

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

/// Whose a clip is, and how it came.
pub(crate) struct Provenance<'a> {
    pub speaker: &'a SpeakerId,
    pub consent_version: &'a str,
    pub origin: &'static str,
}

impl Corpus {
    /// Returns only when both the audio and its row are on disk. Sending a clip again changes nothing.
    pub async fn store(&self, volunteer: Volunteer, clip: NewClip) -> Result<Stored, Error> {
        let corpus = self.clone();
        // A task of its own, so that a browser which hangs up cannot stop it half way.
        tokio::spawn(async move { corpus.store_here(&volunteer, &clip).await }).await?
    }

    /// Deletes the speaker's clip in that slot, if there is one.
    pub async fn clear_slot(&self, speaker: &SpeakerId, slot: Uuid) -> Result<(), Error> {
        let mut transaction = self.database.write().await?;
        let removed = remove(&mut transaction, speaker, slot).await?;
        transaction.commit().await?;
        self.release(removed.as_ref()).await
    }

    async fn store_here(&self, volunteer: &Volunteer, clip: &NewClip) -> Result<Stored, Error> {
        if !is_label(&clip.word) {
            return Err(Error::UnlistedWord(clip.word.clone()));
        }
        let key = clip.upload.key(Some(volunteer.speaker.as_str()));
        // The audio goes first: a crash then leaves a stray file, never a row without its audio.
        self.storage.put_clip(&key, &clip.upload).await?;
        match self.enter(volunteer, clip).await {
            Ok((stored, replaced)) => {
                self.secure(&key, &clip.upload.bytes).await?;
                self.release(replaced.as_ref()).await.map(|()| stored)
            }
            // The audio is then left for `sayso check`: the commit may have happened unheard.
            Err(error @ Error::Database(_)) => Err(error),
            Err(error) => self.release(Some(&key)).await.and(Err(error)),
        }
    }

    /// Also gives audio that may no longer be needed.
    async fn enter(&self, volunteer: &Volunteer, clip: &NewClip) -> Result<(Stored, Option<Key>), Error> {
        let (speaker, consent_version) = (&volunteer.speaker, &volunteer.consent_version);
        let mut transaction = self.database.write().await?;
        let (is_listed, earlier, is_same): (i64, i64, i64) = sqlx::query_as(
            "SELECT (SELECT COUNT(*) FROM words WHERE label = $3), (SELECT COUNT(*) FROM clips WHERE id = $1),
                    (SELECT COUNT(*) FROM clips WHERE id = $1 AND speaker = $2 AND word = $3 AND hash = $4)
                    + (SELECT COUNT(*) FROM tombstones WHERE hash = $2 || '/' || $1 || '/' || $4)",
        )
        .bind(clip.id.to_string())
        .bind(speaker.as_str())
        .bind(&clip.word)
        .bind(&clip.upload.hash)
        .fetch_one(&mut *transaction)
        .await?;
        match (is_listed, earlier, is_same) {
            (0, _, _) => return Err(Error::UnlistedWord(clip.word.clone())),
            // Or it has been replaced since, and this is a request that was held up: it must not undo the redo.
            (_, _, 1..) => {
                return Ok((Stored::Already, (earlier == 0).then(|| clip.upload.key(Some(speaker.as_str())))));
            }
            (_, 1, _) => return Err(Error::Conflict),
            _ => {}
        }
        // The speaker may have withdrawn while the audio was written.
        let uploads: Vec<i64> = sqlx::query_scalar(
            "UPDATE consents SET uploads = uploads + 1 WHERE session_hash = $1
             AND EXISTS (SELECT 1 FROM speakers WHERE id = speaker AND withdrawn_at IS NULL) RETURNING uploads",
        )
        .bind(&volunteer.session_hash)
        .fetch_all(&mut *transaction)
        .await?;
        if *uploads.first().ok_or(Error::NoSession)? > MOST_CLIPS_A_SESSION {
            return Err(Error::TooManyClips(MOST_CLIPS_A_SESSION));
        }
        let replaced = remove(&mut transaction, speaker, clip.slot).await?;
        insert(&mut transaction, clip, Provenance { speaker, consent_version, origin: "page" }).await?;
        quality::judge(&mut transaction, Scope::New).await?;
        transaction.commit().await?;
        Ok((Stored::Now, replaced))
    }

    /// For after the row is committed. Until then the audio had no row, so [`Self::release`] may have taken it.
    pub(crate) async fn secure(&self, key: &Key, bytes: &[u8]) -> Result<(), Error> {
        if self.storage.has(key).await? {
            return Ok(());
        }
        self.storage.put(key, bytes).await?;
        self.release(Some(key)).await
    }

    /// Deletes audio unless a row has it. No row can be added meanwhile.
    pub(crate) async fn release(&self, key: Option<&Key>) -> Result<(), Error> {
        let Some(key) = key else { return Ok(()) };
        let mut transaction = self.database.write().await?;
        if !is_in_use(&mut transaction, key).await? {
            self.storage.delete(key).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// For a job that goes on without it: audio that is missing or damaged is noted in `lost`, and is `None`.
    pub(crate) fn or_lost<T>(audio: Result<Option<T>, Error>, lost: &mut Vec<String>) -> Result<Option<T>, Error> {
        match audio {
            Err(Error::MissingAudio(path) | Error::DamagedAudio(path)) => {
                lost.push(path);
                Ok(None)
            }
            audio => audio,
        }
    }

    /// Checked against its hash. `None` if it has just been withdrawn or redone.
    pub(crate) async fn audio(&self, key: &Key) -> Result<Option<Vec<u8>>, Error> {
        match self.storage.get(key).await? {
            None if is_in_use(&mut *self.database.readers.acquire().await?, key).await? => {
                Err(Error::MissingAudio(key.path().into()))
            }
            Some(audio) if hash(&audio) != key.hash => Err(Error::DamagedAudio(key.path().into())),
            audio => Ok(audio),
        }
    }
}

pub(crate) async fn is_in_use(database: &mut AnyConnection, key: &Key) -> Result<bool, Error> {
    let query = match &key.speaker {
        Some(speaker) => sqlx::query("SELECT 1 FROM clips WHERE speaker = $1 AND hash = $2").bind(speaker),
        None => sqlx::query("SELECT 1 FROM noises WHERE hash = $1"),
    };
    Ok(query.bind(&key.hash).fetch_optional(database).await?.is_some())
}

/// Its verdict stays `new` until it is judged.
pub(crate) async fn insert(database: &mut AnyConnection, clip: &NewClip, from: Provenance<'_>) -> Result<(), Error> {
    sqlx::query(
        "INSERT INTO clips (id, speaker, slot, word, consent_version, capture, received_at, origin,
                            hash, extension, bytes, duration_ms, speech_ms, level, fingerprint, duplicate_of)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15,
                 (SELECT COALESCE(duplicate_of, id) FROM clips WHERE fingerprint = $15 LIMIT 1))",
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
    .execute(database)
    .await?;
    Ok(())
}

async fn remove(database: &mut AnyConnection, speaker: &SpeakerId, slot: Uuid) -> Result<Option<Key>, Error> {
    let removed: Vec<(String, String, String, String)> =
        sqlx::query_as("DELETE FROM clips WHERE speaker = $1 AND slot = $2 RETURNING id, fingerprint, hash, extension")
            .bind(speaker.as_str())
            .bind(slot.to_string())
            .fetch_all(&mut *database)
            .await?;
    let Some((id, fingerprint, hash, extension)) = removed.into_iter().next() else { return Ok(None) };
    let tombstones = sqlx::query("INSERT INTO tombstones (hash) VALUES ($1), ($2), ($3) ON CONFLICT DO NOTHING");
    tombstones.bind(format!("{speaker}/{id}/{hash}")).bind(fingerprint).bind(&hash).execute(database).await?;
    Ok(Some(Key { speaker: Some(speaker.to_string()), hash, extension }))
}
