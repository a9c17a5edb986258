use sayso_campaign::Receipt;

use crate::consent::holder_of;
use crate::{Corpus, Error, now};

impl Corpus {
    /// Deletes the holder's clips and ends their sessions. Gives how many clips
    /// there were. If it fails half way, doing it again finishes the job.
    pub async fn withdraw(&self, receipt: &Receipt) -> Result<u32, Error> {
        let mut transaction = self.database.begin().await?;
        let speaker = holder_of(&mut transaction, receipt).await?.speaker;
        sqlx::query("UPDATE speakers SET withdrawn_at = $2 WHERE id = $1 AND withdrawn_at IS NULL")
            .bind(speaker.as_str())
            .bind(now())
            .execute(&mut *transaction)
            .await?;
        sqlx::query("INSERT INTO tombstones (hash) SELECT hash FROM clips WHERE speaker = $1 ON CONFLICT DO NOTHING")
            .bind(speaker.as_str())
            .execute(&mut *transaction)
            .await?;
        let deleted = sqlx::query("DELETE FROM clips WHERE speaker = $1")
            .bind(speaker.as_str())
            .execute(&mut *transaction)
            .await?;
        transaction.commit().await?;
        self.storage.delete_all_of(&speaker).await?;
        Ok(deleted.rows_affected() as u32)
    }
}
