//! Layer 5: a person hears the clip. Nothing here tells them the word, unless the campaign asks them to confirm it.

use std::time::Duration;

use sayso_campaign::wire::office::{Batch, ClipToReview};
use sayso_campaign::{ReviewMode, essence, normalised};
use sqlx::AnyConnection;
use uuid::Uuid;

use crate::quality::{self, Scope};
use crate::{Bearer, Corpus, Error, now};

/// Enough that the next clip has always loaded, and few enough that a closed tab holds little back.
const HELD: i64 = 4;
const LEASE: Duration = Duration::from_secs(5 * 60);
const LONGEST_ANSWER: usize = 200;

impl Corpus {
    /// Renews what that seat holds, and tops it up.
    pub async fn deal(&self, reviewer: &Bearer, seat: Uuid, mode: ReviewMode) -> Result<Batch, Error> {
        let mut transaction = self.database.write().await?;
        // By hash, since the order of arrival would give the word away: imports come word by word.
        let mut clips: Vec<(String, String, String, i64)> = sqlx::query_as(
            "SELECT id, label, prompt, CAST(is_new AS BIGINT) FROM (
               SELECT id, word, hash, 0 AS is_new FROM leases CROSS JOIN clips
               WHERE id = clip AND leases.seat = $1 AND leases.reviewer = $2 AND verdict = 'waiting'
               UNION ALL SELECT id, word, hash, 1 FROM (
                 SELECT id, word, hash FROM clips WHERE verdict = 'waiting' AND NOT EXISTS (
                   SELECT 1 FROM leases WHERE clip = id AND (ends_at > $3 OR leases.seat = $1 AND leases.reviewer = $2)
                 ) ORDER BY hash LIMIT $4
               ) AS free
             ) AS dealt JOIN words ON label = word ORDER BY is_new, hash",
        )
        .bind(seat.to_string())
        .bind(&reviewer.link)
        .bind(now())
        .bind(HELD)
        .fetch_all(&mut *transaction)
        .await?;
        // An undo can leave it with more than its share.
        clips.truncate(clips.iter().filter(|(.., is_new)| *is_new == 0).count().max(HELD as usize));
        for (clip, ..) in &clips {
            lease(&mut transaction, clip, reviewer, seat).await?;
        }
        transaction.commit().await?;
        let waiting: i64 = sqlx::query_scalar("SELECT COUNT(*) FROM clips WHERE verdict = 'waiting'")
            .fetch_one(&self.database.readers)
            .await?;
        let shown = |text| Some(text).filter(|_| mode == ReviewMode::Confirm);
        let clip = |(id, label, prompt, _)| ClipToReview { id, label: shown(label), prompt: shown(prompt) };
        Ok(Batch { mode, clips: clips.into_iter().map(clip).collect(), waiting: waiting as u32 })
    }

    /// Gives the seat's clips back to the other reviewers.
    pub async fn leave(&self, reviewer: &Bearer, seat: Uuid) -> Result<(), Error> {
        let mut transaction = self.database.write().await?;
        // The rows stay, since an answer may still be on its way.
        let end = sqlx::query("UPDATE leases SET ends_at = 0 WHERE reviewer = $1 AND seat = $2");
        end.bind(&reviewer.link).bind(seat.to_string()).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// Whether they hold the clip, or have answered it.
    pub async fn was_dealt(&self, reviewer: &Bearer, clip: Uuid) -> Result<bool, Error> {
        let query = sqlx::query(
            "SELECT 1 FROM leases WHERE clip = $1 AND reviewer = $2
             UNION ALL SELECT 1 FROM clips WHERE id = $1 AND reviewer = $2",
        );
        Ok(query.bind(clip.to_string()).bind(&reviewer.link).fetch_optional(&self.database.readers).await?.is_some())
    }

    /// An answer may be sent again, and the last one stands. `None` takes it back.
    pub async fn answer(
        &self,
        reviewer: &Bearer,
        seat: Uuid,
        clip: Uuid,
        answer: Option<(ReviewMode, &str)>,
    ) -> Result<(), Error> {
        let clip = clip.to_string();
        let plain = |heard: &str| heard.chars().filter(|c| !c.is_control()).take(LONGEST_ANSWER).collect::<String>();
        let heard = answer.map(|(_, heard)| normalised(&plain(heard)));
        let mut transaction = self.database.write().await?;
        let changed = sqlx::query(
            "UPDATE clips SET heard = $4, heard_essence = $5, review_mode = $6, reviewer = $7, seat = $3
             WHERE id = $1 AND (reviewer = $2 AND seat = $3
                                OR EXISTS (SELECT 1 FROM leases WHERE clip = $1 AND reviewer = $2 AND seat = $3))",
        )
        .bind(&clip)
        .bind(&reviewer.link)
        .bind(seat.to_string())
        .bind(heard.clone())
        .bind(heard.as_deref().map(essence))
        .bind(answer.map(|(mode, _)| mode.name().to_owned()))
        .bind(answer.map(|_| reviewer.link.clone()))
        .execute(&mut *transaction)
        .await?;
        if changed.rows_affected() == 0 {
            return Err(Error::NotHeld);
        }
        match answer {
            Some(_) => {
                _ = sqlx::query("DELETE FROM leases WHERE clip = $1").bind(&clip).execute(&mut *transaction).await?
            }
            None => lease(&mut transaction, &clip, reviewer, seat).await?,
        }
        quality::judge(&mut transaction, Scope::Clip(&clip)).await?;
        Ok(transaction.commit().await?)
    }
}

async fn lease(database: &mut AnyConnection, clip: &str, reviewer: &Bearer, seat: Uuid) -> Result<(), Error> {
    sqlx::query(
        "INSERT INTO leases (clip, reviewer, seat, ends_at) VALUES ($1, $2, $3, $4)
         ON CONFLICT (clip) DO UPDATE SET reviewer = $2, seat = $3, ends_at = $4",
    )
    .bind(clip)
    .bind(&reviewer.link)
    .bind(seat.to_string())
    .bind(now() + LEASE.as_secs() as i64)
    .execute(database)
    .await?;
    Ok(())
}
