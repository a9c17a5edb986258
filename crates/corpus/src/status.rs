use std::collections::BTreeMap;

use serde::Serialize;

use crate::{Corpus, Error};

#[derive(Debug, Default, PartialEq, Serialize, sqlx::FromRow)]
pub struct Status {
    /// Those with at least one clip.
    pub speakers: i64,
    pub clips: i64,
    pub audio_ms: i64,
    /// Everyone who has agreed and not withdrawn, with or without clips.
    pub consented: i64,
    pub withdrawn: i64,
    /// The clips of each word.
    #[sqlx(skip)]
    pub words: BTreeMap<String, i64>,
}

impl Corpus {
    pub async fn status(&self) -> Result<Status, Error> {
        // One transaction, so that the counts agree while a server is writing.
        let mut transaction = self.database.begin().await?;
        let status = sqlx::query_as(
            "SELECT COUNT(DISTINCT speaker) AS speakers, COUNT(*) AS clips, COALESCE(SUM(duration_ms), 0) AS audio_ms,
                    (SELECT COUNT(*) FROM speakers WHERE withdrawn_at IS NULL) AS consented,
                    (SELECT COUNT(withdrawn_at) FROM speakers) AS withdrawn
             FROM clips",
        )
        .fetch_one(&mut *transaction)
        .await?;
        let words: Vec<(String, i64)> =
            sqlx::query_as("SELECT word, COUNT(*) FROM clips GROUP BY word").fetch_all(&mut *transaction).await?;
        Ok(Status { words: words.into_iter().collect(), ..status })
    }
}
