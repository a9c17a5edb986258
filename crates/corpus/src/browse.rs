//! What the organiser does with single clips and speakers.

use std::time::Duration;

use sayso_campaign::wire::office::{ClipDetails, ClipFilter, Verdict};
use sayso_campaign::{Campaign, SpeakerId, is_label, normalised};
use sqlx::AssertSqlSafe;
use uuid::Uuid;

use crate::quality::{self, Scope, verdict_named};
use crate::storage::Key;
use crate::{Corpus, Error, now};

#[derive(sqlx::FromRow)]
struct Row {
    id: String,
    word: String,
    speaker: String,
    verdict: String,
    origin: String,
    bytes: i64,
    duration_ms: i64,
    speech_ms: i64,
    level: f64,
    heard: Option<String>,
    ruling: Option<String>,
    first_speaker: Option<String>,
}

impl Corpus {
    /// A page of them, newest first.
    pub async fn browse(&self, campaign: &Campaign, filter: &ClipFilter) -> Result<Vec<ClipDetails>, Error> {
        let word = filter.word.as_deref().map(normalised);
        let speaker = filter.speaker.as_ref().map(|typed| SpeakerId::try_from(typed.trim().to_owned()));
        let (true, Ok(speaker)) = (word.as_deref().is_none_or(is_label), speaker.transpose()) else {
            return Ok(Vec::new());
        };
        let verdict = filter.verdict.map(|verdict| verdict.name().to_owned());
        // Most clips have one of these two. Their index would have them all sorted; `||` keeps the search to the newest.
        let is_common = matches!(filter.verdict, Some(Verdict::Accepted | Verdict::Waiting));
        let verdict_column = if is_common { "verdict || ''" } else { "verdict" };
        let wanted = [("word", word), ("speaker", speaker.map(|id| id.to_string())), (verdict_column, verdict)];
        let wanted: Vec<_> = wanted.into_iter().filter_map(|(column, value)| Some((column, value?))).collect();
        // Written out for each filter, so that the database can choose the index that suits it.
        let conditions: String = (4..).zip(&wanted).map(|(n, (column, _))| format!(" AND {column} = ${n}")).collect();
        let sql = format!(
            "SELECT id, word, speaker, verdict, origin, bytes, duration_ms, speech_ms, level, heard, ruling,
                    (SELECT speaker FROM clips AS earlier WHERE earlier.id = clips.duplicate_of) AS first_speaker
             FROM clips WHERE id IN (
               SELECT id FROM clips WHERE speech_ms > $1 {conditions} ORDER BY received_at DESC, id DESC LIMIT $2 OFFSET $3
             ) ORDER BY received_at DESC, id DESC"
        );
        let clip_ms = i64::from(campaign.timings.clip_ms);
        let query = sqlx::query_as(AssertSqlSafe(sql))
            .bind(if filter.overruns == Some(true) { clip_ms } else { -1 })
            .bind(ClipFilter::PAGE as i64)
            .bind(i64::from(filter.skip.unwrap_or_default()));
        let query = wanted.into_iter().fold(query, |query, (_, value)| query.bind(value));
        let details = |row: Row| {
            let verdict = verdict_named(&row.verdict)?;
            let (reason, overruns, is_overruled) =
                (row.reason(verdict, campaign), row.speech_ms > clip_ms, row.ruling.is_some());
            Ok(ClipDetails {
                id: row.id,
                word: row.word,
                speaker: row.speaker,
                verdict,
                reason,
                overruns,
                is_overruled,
            })
        };
        query.fetch_all(&self.database.readers).await?.into_iter().map(details).collect()
    }

    /// As a dataset would hold it.
    pub async fn clip_wav(&self, clip: Uuid, length: Duration) -> Result<Vec<u8>, Error> {
        let query = sqlx::query_as("SELECT speaker, hash, extension FROM clips WHERE id = $1").bind(clip.to_string());
        let key: Key = query.fetch_optional(&self.database.readers).await?.ok_or(Error::NotFound("clip"))?;
        self.cut(&key, length).await?.ok_or(Error::NotFound("clip"))
    }

    /// `None` leaves the clip to the checks and the review again.
    pub async fn overrule(&self, clip: Uuid, accept: Option<bool>) -> Result<(), Error> {
        let ruling = accept.map(|accept| if accept { Verdict::Accepted } else { Verdict::Rejected }.name().to_owned());
        let (clip, mut transaction) = (clip.to_string(), self.database.write().await?);
        let change = sqlx::query("UPDATE clips SET ruling = $2 WHERE id = $1").bind(&clip).bind(ruling);
        if change.execute(&mut *transaction).await?.rows_affected() == 0 {
            return Err(Error::NotFound("clip"));
        }
        quality::judge(&mut transaction, Scope::Clip(&clip)).await?;
        Ok(transaction.commit().await?)
    }

    /// Their clips, and any that they send later, are kept but go into no dataset.
    pub async fn exclude(&self, speaker: &SpeakerId, excluded: bool) -> Result<(), Error> {
        let mut transaction = self.database.write().await?;
        let change = sqlx::query("UPDATE speakers SET excluded_at = $2 WHERE id = $1");
        if change.bind(speaker.as_str()).bind(excluded.then(now)).execute(&mut *transaction).await?.rows_affected() == 0
        {
            return Err(Error::NotFound("speaker"));
        }
        quality::judge(&mut transaction, Scope::Speaker(speaker.as_str())).await?;
        Ok(transaction.commit().await?)
    }
}

impl Row {
    fn reason(&self, verdict: Verdict, Campaign { quality, .. }: &Campaign) -> String {
        let because = match (verdict, self.heard.as_deref()) {
            (Verdict::Accepted, _) if self.ruling.is_some() => "by the organiser".into(),
            (Verdict::WrongWord, Some("")) => "the reviewer heard no such word".into(),
            (Verdict::Accepted | Verdict::WrongWord, Some(heard)) => format!("heard as “\u{2068}{heard}\u{2069}”"),
            (Verdict::TooShort, _) if self.origin == "original_app" => {
                format!("{} bytes, under {}", self.bytes, quality.min_bytes)
            }
            (Verdict::TooShort, _) => format!("{} ms, under {}", self.duration_ms, quality.min_ms),
            (Verdict::TooQuiet, _) => format!("level {:.4}, under {}", self.level, quality.min_level),
            (Verdict::Duplicate, _) => match &self.first_speaker {
                Some(speaker) => format!("first by {speaker}"),
                None => "the first was deleted".into(),
            },
            _ => return verdict.description().into(),
        };
        format!("{}: {because}", verdict.description())
    }
}
