//! Keeps each file in the store for as long as a row names it, and no longer.

use sqlx::AnyConnection;

use crate::key::Key;
use crate::{Corpus, Error, hash};

impl Corpus {
    /// For after the row is committed. Until then the audio had no row, so [`Self::delete_unless_used`] may have taken it.
    pub(crate) async fn ensure_stored(&self, key: &Key, bytes: &[u8]) -> Result<(), Error> {
        self.database.await_deletion(&key.hash).await?;
        if self.storage.has(key).await? {
            return Ok(());
        }
        self.storage.put(key, bytes).await?;
        self.delete_unless_used(Some(key)).await
    }

    /// Deletes audio unless a row has it. Whoever adds a row meanwhile then puts it back, in [`Self::ensure_stored`].
    pub(crate) async fn delete_unless_used(&self, key: Option<&Key>) -> Result<(), Error> {
        let Some(key) = key else { return Ok(()) };
        let mut transaction = self.database.begin_deletion(&key.hash).await?;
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
