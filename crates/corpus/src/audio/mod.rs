//! A row never lacks its audio.
//!
//! The database and the store share no transaction, so only the order of the steps keeps that rule, and audio is
//! written and deleted through this module alone. A crash between two steps leaves at worst a file with no row.
//!
//! To add audio:
//! 1. Write the file.
//! 2. Commit its row.
//! 3. Write the file again if it is gone: while it had no row, a deletion may have taken it.
//!
//! To delete audio:
//! 1. Commit the deletion of its row. For what a speaker takes back, that transaction also adds *tombstones*, which
//!    keep it out of retries, imports and restores, and an *erasure*, which says that the file must go.
//! 2. Delete the file, unless another row has it.
//! 3. Later, do step 2 again for each erasure, in case a crash or an outage stopped it.
//!
//! The one exception is a withdrawal on a full disk: see [`Corpus::make_room_to_withdraw`].

#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::sync::Arc;

use futures::{StreamExt, TryStreamExt};
use sayso_campaign::SpeakerId;
use sqlx::AnyConnection;
use uuid::Uuid;

use crate::database::Transaction;
use crate::key::Key;
use crate::{AT_ONCE, Corpus, Error, hash};

/// A file that has been written, with the bytes to write it again.
pub(crate) type Written = (Key, Arc<[u8]>);

impl Corpus {
    /// All three steps of adding one file. `record` commits its row, and also gives audio that may no longer be needed.
    pub(crate) async fn add_audio<T>(
        &self,
        key: &Key,
        bytes: Arc<[u8]>,
        record: impl Future<Output = Result<(T, Option<Key>), Error>>,
    ) -> Result<T, Error> {
        self.write_audio(key, &bytes, None).await?;
        match record.await {
            Ok((outcome, unneeded)) => {
                self.after_commit(vec![(key.clone(), bytes)], unneeded.as_slice()).await.map(|()| outcome)
            }
            // The audio is then left for `sayso check`: the commit may have happened unheard.
            Err(error @ Error::Database(_)) => Err(error),
            Err(error) => self.delete_unless_used(key).await.and(Err(error)),
        }
    }

    /// The first step alone, for files whose rows share one [`Self::commit_rows`].
    pub(crate) async fn write_audio(&self, key: &Key, bytes: &[u8], cut: Option<Vec<u8>>) -> Result<(), Error> {
        self.storage.put(key, bytes).await?;
        if let Some(cut) = cut {
            self.storage.cuts.put(key, &cut).await;
        }
        Ok(())
    }

    /// The first step, for a backup or a restore, which take no third. `None` if its speaker has deleted it since the
    /// copy began.
    pub(crate) async fn copy_audio(&self, key: &Key, target: &Corpus) -> Result<Option<()>, Error> {
        let Some(audio) = self.audio(key).await? else { return Ok(None) };
        target.write_audio(key, &audio, None).await.map(Some)
    }

    /// Commits a transaction that adds or deletes rows with audio, and then makes the store agree.
    pub(crate) async fn commit_rows(
        &self,
        transaction: Transaction,
        added: Vec<Written>,
        unneeded: &[Key],
    ) -> Result<(), Error> {
        transaction.commit().await?;
        self.after_commit(added, unneeded).await
    }

    /// Commits a transaction with [`remove_all_clips`] in it, and then deletes the speaker's audio.
    pub(crate) async fn commit_withdrawal(&self, transaction: Transaction, speaker: &str) -> Result<(), Error> {
        transaction.commit().await?;
        self.storage.delete_all_of(speaker).await
    }

    /// Here the audio goes before its rows: deleting rows takes room, and their audio and the log have it.
    pub(crate) async fn make_room_to_withdraw(&self, speaker: &str) -> Result<(), Error> {
        self.storage.delete_all_of(speaker).await?;
        _ = self.database.empty_log().await;
        Ok(())
    }

    /// An upload or an import that adds a row meanwhile puts the file back.
    pub(crate) async fn delete_unless_used(&self, key: &Key) -> Result<(), Error> {
        let mut transaction = self.database.begin_deletion(&key.hash).await?;
        if !is_in_use(&mut transaction, key).await? {
            self.storage.delete(key).await?;
        }
        Ok(transaction.commit().await?)
    }

    async fn after_commit(&self, added: Vec<Written>, unneeded: &[Key]) -> Result<(), Error> {
        let added = futures::stream::iter(added).map(|written| self.ensure_stored(written));
        added.buffer_unordered(AT_ONCE).try_collect::<()>().await?;
        for key in unneeded {
            self.delete_unless_used(key).await?;
        }
        Ok(())
    }

    async fn ensure_stored(&self, (key, bytes): Written) -> Result<(), Error> {
        self.database.await_deletion(&key.hash).await?;
        if self.storage.has(&key).await? {
            return Ok(());
        }
        self.storage.put(&key, &bytes).await?;
        self.delete_unless_used(&key).await
    }

    /// Deletes again the audio of each erasure. One that fails is kept for the next time, and holds no other up.
    pub async fn confirm_erasures(&self) -> Result<(), Error> {
        let noted = sqlx::query_as("SELECT speaker, hash, extension FROM erasures");
        let mut outcome = Ok(());
        for key in noted.fetch_all(&self.database.readers).await? {
            outcome = outcome.and(self.confirm(key).await);
        }
        outcome
    }

    async fn confirm(&self, key: Key) -> Result<(), Error> {
        let speaker = key.speaker.as_deref().unwrap_or_default();
        // An import can bring the speaker of unnamed files back.
        let withdrawn = sqlx::query("SELECT 1 FROM speakers WHERE id = $1 AND withdrawn_at IS NOT NULL").bind(speaker);
        if !key.hash.is_empty() {
            self.delete_unless_used(&key).await?;
        } else if withdrawn.fetch_optional(&self.database.readers).await?.is_some() {
            self.storage.delete_all_of(speaker).await?;
            self.publish_withdrawals().await?;
            if !self.database.empty_log().await? {
                return Ok(());
            }
        }
        let mut transaction = self.database.write().await?;
        let done = sqlx::query("DELETE FROM erasures WHERE speaker = $1 AND hash = $2");
        done.bind(speaker).bind(&key.hash).execute(&mut *transaction).await?;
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

/// Of one clip that was redone or deleted.
pub(crate) fn tombstone(speaker: &SpeakerId, id: impl Display, hash: &str) -> String {
    format!("{speaker}/{id}/{hash}")
}

/// Takes back the clip in that slot, if there is one, and gives its audio, for [`Corpus::commit_rows`].
pub(crate) async fn remove_clip(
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
    note_erasure(database, speaker.as_str(), Some(&key)).await?;
    Ok(Some(key))
}

/// Takes back all of the speaker's clips, and gives how many there were.
pub(crate) async fn remove_all_clips(database: &mut AnyConnection, speaker: &str) -> Result<u32, Error> {
    for tombstones in [
        "INSERT INTO tombstones (hash) SELECT hash FROM clips WHERE speaker = $1 ON CONFLICT DO NOTHING",
        "INSERT INTO tombstones (hash) SELECT fingerprint FROM clips WHERE speaker = $1 ON CONFLICT DO NOTHING",
    ] {
        sqlx::query(tombstones).bind(speaker).execute(&mut *database).await?;
    }
    let deleted = sqlx::query("DELETE FROM clips WHERE speaker = $1").bind(speaker).execute(&mut *database).await?;
    note_erasure(database, speaker, None).await?;
    Ok(deleted.rows_affected() as u32)
}

/// Without a file, it is all that the speaker gave.
async fn note_erasure(database: &mut AnyConnection, speaker: &str, file: Option<&Key>) -> Result<(), Error> {
    let (hash, extension) = file.map_or(("", ""), |key| (&key.hash, &key.extension));
    let note = sqlx::query("INSERT INTO erasures VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
    Ok(note.bind(speaker).bind(hash).bind(extension).execute(database).await.map(drop)?)
}
