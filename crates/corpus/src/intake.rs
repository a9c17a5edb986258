//! Enters uploads in the database. Those that arrive during one commit share the next, so a crowd needs few syncs.

use std::sync::Arc;

use sayso_campaign::SpeakerId;
use sqlx::AnyConnection;
use tokio::sync::{Mutex, oneshot};

use crate::clips::{self, Provenance};
use crate::quality::{self, Scope};
use crate::storage::Key;
use crate::{Corpus, Error, NewClip, Stored, revisions};

/// Also audio that may no longer be needed.
type Outcome = Result<(Stored, Option<Key>), Error>;

pub struct Entry {
    pub speaker: SpeakerId,
    pub consent_version: String,
    pub clip: NewClip,
}

#[derive(Default)]
pub struct Intake {
    waiting: Mutex<Vec<(Arc<Entry>, oneshot::Sender<Outcome>)>>,
    turn: Mutex<()>,
}

impl Corpus {
    /// It may be committing for others, who get an error if it is not awaited to its end.
    pub(crate) async fn enter(&self, entry: Arc<Entry>) -> Outcome {
        let (tell, mut told) = oneshot::channel();
        self.intake.waiting.lock().await.push((entry, tell));
        let _turn = self.intake.turn.lock().await;
        if told.is_empty() {
            let batch = std::mem::take(&mut *self.intake.waiting.lock().await);
            let outcomes = self.commit(batch.iter().map(|(entry, _)| &**entry).collect()).await?;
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
    async fn write(&self, database: &mut AnyConnection) -> Outcome {
        let Self { speaker, clip, .. } = self;
        if revisions::is_overtaken(database, speaker, clip.slot, clip.revision).await? {
            return Ok((Stored::Already, Some(clip.upload.key(Some(speaker.as_str())))));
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
        .bind(clips::tombstone(speaker, clip.id, &clip.upload.hash))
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
            Ok((Stored::Already, Some(clip.upload.key(Some(speaker.as_str())))))
        } else {
            let replaced = clips::remove(database, speaker, clip.slot).await?;
            clips::insert(database, clip, from).await?;
            Ok((Stored::Now, replaced))
        }
    }
}
