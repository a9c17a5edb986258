use std::time::Duration;

use sayso_campaign::{Receipt, SpeakerId};
use serde::Serialize;
use sqlx::AnyConnection;

use crate::database::Database;
use crate::deadline::detached;
use crate::notices::{self, Notice, Notices};
use crate::speakers::holder_of;
use crate::{Corpus, Error, audio, now, timestamp};

/// An import can give one speaker a whole dataset.
const TIME_TO_WITHDRAW: Duration = Duration::from_secs(10 * 60);

/// A copy that a withdrawal cannot reach.
#[derive(Debug, Serialize)]
pub struct EarlierExport {
    pub exported_at: String,
    pub destination: String,
    pub clips: i64,
}

impl Corpus {
    pub async fn speaker_with(&self, receipt: &Receipt) -> Result<SpeakerId, Error> {
        Ok(holder_of(&mut *self.database.readers.acquire().await?, receipt).await?.speaker)
    }

    pub async fn clips_of(&self, speaker: &SpeakerId) -> Result<u32, Error> {
        let query =
            sqlx::query_scalar("SELECT (SELECT COUNT(*) FROM clips WHERE speaker = $1) FROM speakers WHERE id = $1");
        let clips: Option<i64> = query.bind(speaker.as_str()).fetch_optional(&self.database.readers).await?;
        Ok(clips.ok_or(Error::NotFound("speaker"))? as u32)
    }

    /// Deletes the speaker's clips, ends their sessions and their invitation, and gives how many clips
    /// there were. If it fails half way, doing it again finishes the job, and so does [`Self::confirm_erasures`].
    pub async fn withdraw(&self, speaker: &SpeakerId) -> Result<u32, Error> {
        let (corpus, speaker) = (self.clone(), speaker.clone());
        detached(TIME_TO_WITHDRAW, async move {
            if let Err(Error::DiskFull(_)) = corpus.require_room() {
                corpus.clips_of(&speaker).await?;
                corpus.make_room_to_withdraw(speaker.as_str()).await?;
            }
            let clips = corpus.withdraw_here(speaker.as_str(), now()).await?;
            corpus.publish_withdrawals().await?;
            // If it cannot be done now, it is when the erasure is confirmed.
            _ = corpus.database.empty_log().await;
            Ok(clips)
        })
        .await
    }

    /// Carries out what the store has notice of and the database has not, as after a return to an older database.
    pub async fn heed_withdrawals(&self) -> Result<(), Error> {
        let Some(corpus) = self.database.corpus_id().await? else { return Ok(()) };
        if heed(&self.database, &notices::in_store(&self.storage, &corpus).await?).await? > 0 {
            self.confirm_erasures().await?;
        }
        Ok(())
    }

    pub(crate) async fn withdraw_here(&self, speaker: &str, when: i64) -> Result<u32, Error> {
        let mut transaction = self.database.write().await?;
        let clips = forget(&mut transaction, speaker, when).await?;
        self.commit_withdrawal(transaction, speaker).await?;
        Ok(clips)
    }

    /// Those that held any of the speaker's clips, oldest first.
    pub async fn exports_with(&self, speaker: &SpeakerId) -> Result<Vec<EarlierExport>, Error> {
        let rows: Vec<(i64, String, i64)> = sqlx::query_as(
            "SELECT exported_at, destination, clips FROM exported JOIN exports ON id = export
             WHERE speaker = $1 ORDER BY exported_at",
        )
        .bind(speaker.as_str())
        .fetch_all(&self.database.readers)
        .await?;
        let export = |(time, destination, clips)| EarlierExport { exported_at: timestamp(time), destination, clips };
        Ok(rows.into_iter().map(export).collect())
    }
}

/// Deletes the rows for each notice that is news to the database, and gives how many clips that was.
pub(crate) async fn heed(database: &Database, notices: &Notices) -> Result<usize, Error> {
    let mut clips = 0;
    for Notice { speaker, withdrawn_at } in notices.difference(&notices::in_database(database).await?) {
        let mut transaction = database.write().await?;
        // One who joined after a backup must be kept out of imports too.
        let add = sqlx::query("INSERT INTO speakers (id) VALUES ($1) ON CONFLICT DO NOTHING");
        add.bind(speaker.as_str()).execute(&mut *transaction).await?;
        clips += forget(&mut transaction, speaker.as_str(), *withdrawn_at).await? as usize;
        let heeded = sqlx::query("INSERT INTO withdrawals VALUES ($1, $2) ON CONFLICT DO NOTHING");
        heeded.bind(speaker.as_str()).bind(withdrawn_at).execute(&mut *transaction).await?;
        transaction.commit().await?;
    }
    Ok(clips)
}

/// The database's half of a withdrawal. Gives how many clips there were.
async fn forget(database: &mut AnyConnection, speaker: &str, when: i64) -> Result<u32, Error> {
    let mark = sqlx::query("UPDATE speakers SET withdrawn_at = COALESCE(withdrawn_at, $2) WHERE id = $1");
    if mark.bind(speaker).bind(when).execute(&mut *database).await?.rows_affected() == 0 {
        return Err(Error::NotFound("speaker"));
    }
    // The name goes too: it is all that ties the id to a person.
    let revoke = sqlx::query("UPDATE links SET revoked_at = COALESCE(revoked_at, $2), name = '' WHERE speaker = $1");
    revoke.bind(speaker).bind(when).execute(&mut *database).await?;
    for statement in [
        "DELETE FROM numbers WHERE speaker = $1",
        "DELETE FROM revisions WHERE speaker = $1",
        "DELETE FROM speaker_fields WHERE speaker = $1",
        "UPDATE speakers SET imported_as = '' WHERE id = $1",
        "INSERT INTO withdrawals SELECT id, withdrawn_at FROM speakers WHERE id = $1 ON CONFLICT DO NOTHING",
    ] {
        sqlx::query(statement).bind(speaker).execute(&mut *database).await?;
    }
    audio::remove_all_clips(database, speaker).await
}
