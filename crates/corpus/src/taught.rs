//! The recognizer that was made for the campaign's words. To this crate it is only a file.

use sayso_campaign::wire::Progress;

use crate::{Corpus, Error};

pub struct TaughtWords {
    pub file: String,
    /// How well it did, in sentences.
    pub report: String,
}

impl Corpus {
    pub async fn taught_words(&self) -> Result<Option<TaughtWords>, Error> {
        let row =
            sqlx::query_as("SELECT file, report FROM taught_words").fetch_optional(&self.database.readers).await?;
        Ok(row.map(|(file, report)| TaughtWords { file, report }))
    }

    pub async fn set_taught_words(&self, words: Option<&TaughtWords>) -> Result<(), Error> {
        let mut transaction = self.database.write().await?;
        sqlx::query("DELETE FROM taught_words").execute(&mut *transaction).await?;
        if let Some(TaughtWords { file, report }) = words {
            let add = sqlx::query("INSERT INTO taught_words VALUES (1, $1, $2)");
            add.bind(file).bind(report).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    pub async fn progress(&self) -> Result<Progress, Error> {
        let (speakers, clips, files): (i64, i64, i64) = sqlx::query_as(
            "SELECT COUNT(DISTINCT speaker), COUNT(*), (SELECT COUNT(*) FROM taught_words)
             FROM clips WHERE verdict || '' IN ('accepted', 'waiting')",
        )
        .fetch_one(&self.database.readers)
        .await?;
        Ok(Progress { speakers: speakers as u32, clips: clips as u32, has_words: files > 0 })
    }
}
