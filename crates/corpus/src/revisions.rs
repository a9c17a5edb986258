//! In each slot the highest revision wins, in whatever order the requests arrive.

use sayso_campaign::SpeakerId;
use sqlx::AnyConnection;
use uuid::Uuid;

use crate::Error;

/// Twice the longest round.
const MOST_EMPTY_SLOTS: i64 = 4000;

/// A request without a revision never is.
pub(crate) async fn is_overtaken(
    database: &mut AnyConnection,
    speaker: &SpeakerId,
    slot: Uuid,
    revision: Option<u32>,
) -> Result<bool, Error> {
    let Some(revision) = revision else { return Ok(false) };
    let higher = sqlx::query("SELECT 1 FROM revisions WHERE speaker = $1 AND slot = $2 AND revision > $3");
    let higher = higher.bind(speaker.as_str()).bind(slot.to_string()).bind(i64::from(revision));
    Ok(higher.fetch_optional(database).await?.is_some())
}

pub(crate) async fn note(
    database: &mut AnyConnection,
    speaker: &SpeakerId,
    slot: Uuid,
    revision: Option<u32>,
) -> Result<(), Error> {
    let Some(revision) = revision else { return Ok(()) };
    // The limit keeps deletions of made-up slots from filling the disk.
    let note = sqlx::query(
        "INSERT INTO revisions (speaker, slot, revision) SELECT $1, $2, $3
         WHERE (SELECT COUNT(*) FROM revisions WHERE speaker = $1) < $4 + (SELECT COUNT(*) FROM clips WHERE speaker = $1)
         ON CONFLICT (speaker, slot) DO UPDATE SET revision = $3",
    );
    let note = note.bind(speaker.as_str()).bind(slot.to_string()).bind(i64::from(revision)).bind(MOST_EMPTY_SLOTS);
    Ok(note.execute(database).await.map(drop)?)
}
