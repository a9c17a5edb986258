use std::collections::BTreeMap;

use sayso_campaign::wire::admin::Tally;
use serde::Serialize;

use crate::quality::verdict_named;
use crate::{Corpus, Error};

#[derive(Debug, Default, PartialEq, Serialize, sqlx::FromRow)]
pub struct Status {
    /// Those with at least one clip.
    pub speakers: i64,
    /// Whatever their verdict.
    pub clips: i64,
    pub audio_ms: i64,
    /// Everyone who has agreed here and not withdrawn, with or without clips.
    pub consented: i64,
    pub withdrawn: i64,
    #[sqlx(skip)]
    pub verdicts: Tally,
    /// The clips of each word.
    #[sqlx(skip)]
    pub words: BTreeMap<String, i64>,
}

impl Corpus {
    pub async fn status(&self) -> Result<Status, Error> {
        let mut snapshot = self.database.snapshot().await?;
        let mut status: Status = sqlx::query_as(
            "SELECT COUNT(DISTINCT speaker) AS speakers, COUNT(*) AS clips,
                    CAST(COALESCE(SUM(duration_ms), 0) AS BIGINT) AS audio_ms,
                    (SELECT COUNT(receipt_hash) FROM speakers WHERE withdrawn_at IS NULL) AS consented,
                    (SELECT COUNT(withdrawn_at) FROM speakers) AS withdrawn
             FROM clips",
        )
        .fetch_one(&mut *snapshot)
        .await?;
        let groups =
            sqlx::query_as::<_, (String, String, i64)>("SELECT word, verdict, COUNT(*) FROM clips GROUP BY 1, 2");
        for (word, verdict, clips) in groups.fetch_all(&mut *snapshot).await? {
            *status.words.entry(word).or_default() += clips;
            status.verdicts.add(verdict_named(&verdict)?, clips as u32);
        }
        Ok(status)
    }
}
