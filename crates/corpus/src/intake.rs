//! Takes in what a volunteer's page sends. Uploads that arrive during one commit share the next, so a crowd needs
//! few syncs.

use std::time::Duration;

use sayso_campaign::{Campaign, SpeakerId, is_label};
use sqlx::AnyConnection;
use tokio::sync::{Mutex, oneshot};
use uuid::Uuid;

use crate::clips::{self, Provenance};
use crate::deadline::detached;
use crate::key::Key;
use crate::quality::{self, Scope};
use crate::{Corpus, Error, NewClip, Stored, Volunteer, audio, revisions};

/// Twice the longest round.
const MOST_CLIPS_A_SESSION: i64 = 4000;
/// Over twice the longest take, at the page's bit rate.
const BYTES_FOR_A_TAKE: usize = 384 << 10;
const BYTES_TO_SPARE: usize = 1 << 20;
const TIME_TO_STORE: Duration = Duration::from_secs(30);

/// Also audio that may no longer be needed.
type Outcome = Result<(Stored, Option<Key>), Error>;

struct Entry {
    speaker: SpeakerId,
    consent_version: String,
    clip: NewClip,
}

#[derive(Default)]
pub struct Intake {
    waiting: Mutex<Vec<(Entry, oneshot::Sender<Outcome>)>>,
    turn: Mutex<()>,
}

impl Corpus {
    /// Returns only when both the audio and its row are on disk. Sending a clip again changes nothing.
    pub async fn store(&self, campaign: &Campaign, volunteer: Volunteer, clip: NewClip) -> Result<Stored, Error> {
        let most_bytes = BYTES_TO_SPARE + BYTES_FOR_A_TAKE * campaign.prompts();
        if !is_label(&clip.word) {
            return Err(Error::UnlistedWord(clip.word));
        } else if volunteer.clips >= MOST_CLIPS_A_SESSION {
            return Err(Error::TooManyClips(MOST_CLIPS_A_SESSION));
        } else if volunteer.excluded_at.is_some() {
            return Err(Error::Excluded);
        } else if volunteer.bytes as usize + clip.upload.bytes.len() > most_bytes {
            return Err(Error::TooManyBytes(most_bytes >> 20));
        }
        self.require_room()?;
        let (corpus, Volunteer { speaker, consent_version, .. }) = (self.clone(), volunteer);
        let entry = Entry { speaker, consent_version, clip };
        let (key, bytes) = (entry.key(), entry.clip.upload.bytes.clone());
        detached(TIME_TO_STORE, async move { corpus.add_audio(&key, bytes, corpus.enter(entry)).await }).await
    }

    /// Deletes the speaker's clip in that slot, if there is one and no higher revision has come.
    pub async fn clear_slot(&self, speaker: &SpeakerId, slot: Uuid, revision: Option<u32>) -> Result<(), Error> {
        let mut transaction = self.database.write().await?;
        if revisions::is_overtaken(&mut transaction, speaker, slot, revision).await? {
            return Ok(());
        }
        revisions::note(&mut transaction, speaker, slot, revision).await?;
        let removed = audio::remove_clip(&mut transaction, speaker, slot).await?;
        self.commit_rows(transaction, Vec::new(), removed.as_slice()).await
    }

    /// It may be committing for others, who get an error if it is not awaited to its end.
    async fn enter(&self, entry: Entry) -> Outcome {
        let (tell, mut told) = oneshot::channel();
        self.intake.waiting.lock().await.push((entry, tell));
        let _turn = self.intake.turn.lock().await;
        if told.is_empty() {
            let batch = std::mem::take(&mut *self.intake.waiting.lock().await);
            let outcomes = self.commit(batch.iter().map(|(entry, _)| entry).collect()).await?;
            batch.into_iter().zip(outcomes).for_each(|((_, tell), outcome)| _ = tell.send(outcome));
        }
        // Whoever was committing has the cause, and logs it.
        told.try_recv().unwrap_or_else(|_| Err(sqlx::Error::Protocol("a shared commit failed".into()).into()))
    }

    async fn commit(&self, entries: Vec<&Entry>) -> Result<Vec<Outcome>, Error> {
        let mut outcomes = Vec::new();
        if entries.is_empty() {
            return Ok(outcomes);
        }
        let mut transaction = self.database.write().await?;
        for entry in entries {
            outcomes.push(match entry.write(&mut transaction).await {
                Err(failure @ Error::Database(_)) => return Err(failure),
                outcome => outcome,
            });
        }
        quality::judge(&mut transaction, Scope::New).await?;
        transaction.commit().await?;
        Ok(outcomes)
    }
}

impl Entry {
    fn key(&self) -> Key {
        self.clip.upload.key(Some(self.speaker.as_str()))
    }

    async fn write(&self, database: &mut AnyConnection) -> Outcome {
        let Self { speaker, clip, .. } = self;
        if revisions::is_overtaken(database, speaker, clip.slot, clip.revision).await? {
            return Ok((Stored::Already, Some(self.key())));
        }
        let outcome = self.fill_slot(database).await?;
        revisions::note(database, speaker, clip.slot, clip.revision).await?;
        Ok(outcome)
    }

    async fn fill_slot(&self, database: &mut AnyConnection) -> Outcome {
        let Self { speaker, consent_version, clip } = self;
        let from = Provenance { speaker, consent_version, origin: "page" };
        if clips::insert(database, clip, from).await? {
            return Ok((Stored::Now, None));
        }
        let obstacles: (i64, i64, i64, i64, i64) = sqlx::query_as(
            "SELECT (SELECT COUNT(*) FROM words WHERE label = $3),
                    (SELECT COUNT(withdrawn_at) FROM speakers WHERE id = $2),
                    (SELECT COUNT(*) FROM clips WHERE id = $1),
                    (SELECT COUNT(*) FROM clips WHERE id = $1 AND speaker = $2 AND word = $3 AND hash = $4),
                    (SELECT COUNT(*) FROM tombstones WHERE hash = $5)",
        )
        .bind(clip.id.to_string())
        .bind(speaker.as_str())
        .bind(&clip.word)
        .bind(&clip.upload.hash)
        .bind(audio::tombstone(speaker, clip.id, &clip.upload.hash))
        .fetch_one(&mut *database)
        .await?;
        let (is_listed, has_withdrawn, has_the_id, is_the_same, was_replaced) = obstacles;
        if is_listed == 0 {
            Err(Error::UnlistedWord(clip.word.clone()))
        } else if has_withdrawn > 0 {
            Err(Error::NoSession)
        } else if is_the_same > 0 {
            Ok((Stored::Already, None))
        } else if has_the_id > 0 {
            Err(Error::Conflict)
        } else if was_replaced > 0 {
            // A request that was held up must not undo the redo.
            Ok((Stored::Already, Some(self.key())))
        } else {
            let replaced = audio::remove_clip(database, speaker, clip.slot).await?;
            clips::insert(database, clip, from).await?;
            Ok((Stored::Now, replaced))
        }
    }
}
