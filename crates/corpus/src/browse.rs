//! What the organiser does with single clips and speakers.

use std::time::Duration;

use sayso_campaign::wire::admin::{ClipDetails, ClipFilter, Verdict};
use sayso_campaign::{Campaign, SpeakerId, is_label, normalised};
use sqlx::AssertSqlSafe;
use uuid::Uuid;

use crate::key::Key;
use crate::quality::{self, Scope, verdict_named};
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
    was_reviewed: i64,
    ruling: Option<String>,
    first_speaker: Option<String>,
}

/// The clips that a filter lets through, as SQL whose parameters start at `$1`.
struct Condition {
    sql: String,
    values: Vec<String>,
}

impl Condition {
    /// Written out for each filter, so that the database can choose the index that suits it.
    fn of(campaign: &Campaign, filter: &ClipFilter) -> Self {
        let word = filter.word.as_deref().map(normalised);
        let speaker = filter.speaker.as_ref().map(|typed| SpeakerId::try_from(typed.trim().to_owned()));
        let (true, Ok(speaker)) = (word.as_deref().is_none_or(is_label), speaker.transpose()) else {
            return Self { sql: "FALSE".into(), values: Vec::new() };
        };
        // Most clips have one of these two. Their index would have them all sorted; `||` keeps the search to the newest.
        let is_common = matches!(filter.verdict, Some(Verdict::Accepted | Verdict::Waiting));
        let wanted = [
            ("word = ?", word),
            ("speaker = ?", speaker.map(|id| id.to_string())),
            (if is_common { "verdict || '' = ?" } else { "verdict = ?" }, filter.verdict.map(|it| it.name().into())),
            ("id IN (SELECT clip FROM answers WHERE reviewer = ?)", filter.reviewer.clone()),
        ];
        let (tests, values): (Vec<_>, _) = wanted.into_iter().filter_map(|(test, value)| Some((test, value?))).unzip();
        let tests: String =
            (1..).zip(tests).map(|(n, test)| format!(" AND {}", test.replace('?', &format!("${n}")))).collect();
        let least_speech = if filter.overruns == Some(true) { i64::from(campaign.timings.clip_ms) } else { -1 };
        Self { sql: format!("speech_ms > {least_speech}{tests}"), values }
    }
}

impl Corpus {
    /// A page of them, newest first.
    pub async fn browse(&self, campaign: &Campaign, filter: &ClipFilter) -> Result<Vec<ClipDetails>, Error> {
        let Condition { sql, values } = Condition::of(campaign, filter);
        let (page, skip) = (ClipFilter::PAGE, filter.skip.unwrap_or_default());
        let sql = format!(
            "SELECT id, word, speaker, verdict, origin, bytes, duration_ms, speech_ms, level, was_reviewed, ruling,
                    (SELECT speaker FROM clips AS earlier WHERE earlier.id = clips.duplicate_of) AS first_speaker
             FROM clips WHERE id IN (
               SELECT id FROM clips WHERE {sql} ORDER BY received_at DESC, id DESC LIMIT {page} OFFSET {skip}
             ) ORDER BY received_at DESC, id DESC"
        );
        let query =
            values.into_iter().fold(sqlx::query_as::<_, Row>(AssertSqlSafe(sql)), |query, value| query.bind(value));
        let (mut database, mut clips) = (self.database.readers.acquire().await?, Vec::new());
        for row in query.fetch_all(&mut *database).await? {
            let answers = sqlx::query_as::<_, (String, String)>(
                "SELECT heard, CASE WHEN name = '' THEN role ELSE name END FROM answers JOIN links ON id = reviewer
                 WHERE clip = $1 ORDER BY name",
            );
            let (heard, reviewers): (Vec<_>, _) =
                answers.bind(&row.id).fetch_all(&mut *database).await?.into_iter().unzip();
            let verdict = verdict_named(&row.verdict)?;
            clips.push(ClipDetails {
                reason: row.reason(verdict, &heard, campaign),
                overruns: row.speech_ms > campaign.timings.clip_ms.into(),
                is_overruled: row.ruling.is_some(),
                id: row.id,
                word: row.word,
                speaker: row.speaker,
                verdict,
                reviewers,
            });
        }
        Ok(clips)
    }

    /// As a dataset would hold it.
    pub async fn clip_wav(&self, clip: Uuid, length: Duration) -> Result<Vec<u8>, Error> {
        let query = sqlx::query_as("SELECT speaker, hash, extension FROM clips WHERE id = $1").bind(clip.to_string());
        let key: Key = query.fetch_optional(&self.database.readers).await?.ok_or(Error::NotFound("clip"))?;
        self.cut(&key, length).await?.ok_or(Error::NotFound("clip"))
    }

    /// `None` leaves the clip to the checks and the review again.
    pub async fn overrule(&self, clip: Uuid, accept: Option<bool>) -> Result<(), Error> {
        let (clip, mut transaction) = (clip.to_string(), self.database.write().await?);
        let change = sqlx::query("UPDATE clips SET ruling = $2 WHERE id = $1").bind(&clip).bind(ruling(accept));
        if change.execute(&mut *transaction).await?.rows_affected() == 0 {
            return Err(Error::NotFound("clip"));
        }
        quality::judge(&mut transaction, Scope::Clip(&clip)).await?;
        Ok(transaction.commit().await?)
    }

    /// For every clip that the filter lets through, on any page. Gives how many there are.
    pub async fn overrule_all(
        &self,
        campaign: &Campaign,
        filter: &ClipFilter,
        accept: Option<bool>,
    ) -> Result<u32, Error> {
        let Condition { sql, values } = Condition::of(campaign, filter);
        let sql = format!("UPDATE clips SET verdict = 'new', ruling = ${} WHERE {sql}", values.len() + 1);
        let change = values.into_iter().fold(sqlx::query(AssertSqlSafe(sql)), |query, value| query.bind(value));
        let mut transaction = self.database.write().await?;
        let clips = change.bind(ruling(accept)).execute(&mut *transaction).await?.rows_affected();
        quality::judge(&mut transaction, Scope::New).await?;
        transaction.commit().await?;
        Ok(clips as u32)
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

fn ruling(accept: Option<bool>) -> Option<String> {
    accept.map(|accept| if accept { Verdict::Accepted } else { Verdict::Rejected }.name().to_owned())
}

impl Row {
    fn reason(&self, verdict: Verdict, heard: &[String], Campaign { quality, .. }: &Campaign) -> String {
        let because = match (verdict, heard) {
            (Verdict::Accepted, _) if self.ruling.is_some() => "by the organiser".into(),
            (Verdict::Accepted, []) => "imported as reviewed".into(),
            (Verdict::WrongWord, [only]) if only.is_empty() => "the reviewer heard no such word".into(),
            (Verdict::Accepted | Verdict::WrongWord | Verdict::Waiting, [_, ..]) => {
                let quoted = |heard: &String| {
                    if heard.is_empty() { "no word".into() } else { format!("“\u{2068}{heard}\u{2069}”") }
                };
                format!("heard as {}", heard.iter().map(quoted).collect::<Vec<_>>().join(", "))
            }
            (Verdict::TooQuiet, _) if self.was_reviewed == 1 => "it holds no sound".into(),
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
