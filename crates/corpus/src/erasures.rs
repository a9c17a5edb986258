//! Makes sure that audio which its speaker took back leaves the store, also after a crash or an outage.

use sqlx::AnyConnection;

use crate::key::Key;
use crate::{Corpus, Error};

/// For the transaction that deletes the rows. Without a file, it is all that the speaker gave.
pub(crate) async fn note(database: &mut AnyConnection, speaker: &str, file: Option<&Key>) -> Result<(), Error> {
    let (hash, extension) = file.map_or(("", ""), |key| (&key.hash, &key.extension));
    let note = sqlx::query("INSERT INTO erasures VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
    Ok(note.bind(speaker).bind(hash).bind(extension).execute(database).await.map(drop)?)
}

impl Corpus {
    /// Deletes again all that has been noted. One that fails is kept for the next time, and holds no other up.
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
            self.delete_unless_used(Some(&key)).await?;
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
}
