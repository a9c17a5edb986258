//! The one rule that turns what is known of a clip into its verdict.
//!
//! It is SQL over the stored thresholds, so every replica and command applies the same ones.

use sayso_campaign::wire::admin::{Tally, Verdict};
use sqlx::AnyConnection;

use crate::Error;

macro_rules! judge_where {
    ($scope:literal) => {
        concat!(
            "UPDATE clips SET verdict = judged.verdict FROM (
               SELECT clips.id, CASE
                 WHEN excluded_at IS NOT NULL THEN 'excluded'
                 WHEN ruling IS NOT NULL THEN ruling
                 -- What people have reviewed is kept unless it holds no sound: under two steps of 16-bit audio.
                 WHEN was_reviewed = 1 AND level < 0.00006 THEN 'too_quiet'
                 WHEN was_reviewed = 0 AND origin = 'original_app' AND bytes < min_bytes THEN 'too_short'
                 WHEN was_reviewed = 0 AND origin <> 'original_app' AND duration_ms < min_ms THEN 'too_short'
                 WHEN was_reviewed = 0 AND level < min_level THEN 'too_quiet'
                 WHEN duplicate_of IS NOT NULL THEN 'duplicate'
                 ELSE (
                   SELECT CASE
                     WHEN SUM(is_right) >= reviews AND SUM(is_right) > SUM(1 - is_right) THEN 'accepted'
                     WHEN SUM(1 - is_right) >= reviews AND SUM(1 - is_right) > SUM(is_right) THEN 'wrong_word'
                     WHEN was_reviewed = 1 THEN 'accepted'
                     ELSE 'waiting' END
                   FROM answers WHERE clip = clips.id
                 ) END AS verdict
               FROM clips CROSS JOIN campaign JOIN speakers ON speakers.id = speaker WHERE ",
            $scope,
            ") AS judged WHERE judged.id = clips.id AND judged.verdict <> clips.verdict"
        )
    };
}

macro_rules! grade_where {
    ($scope:literal) => {
        concat!(
            "UPDATE answers SET is_right = (
               SELECT CASE
                 WHEN mode <> 'type' THEN CASE WHEN heard = clips.word THEN 1 ELSE 0 END
                 WHEN EXISTS (
                   SELECT 1 FROM spellings WHERE spellings.word = clips.word AND spellings.match_key = answers.match_key
                 ) THEN 1
                 -- An apostrophe counts only where it tells two words apart.
                 WHEN EXISTS (
                   SELECT 1 FROM spellings WHERE spellings.word = clips.word
                     AND REPLACE(spellings.match_key, '''', '') = REPLACE(answers.match_key, '''', '')
                     AND NOT EXISTS (SELECT 1 FROM spellings AS other WHERE other.match_key = answers.match_key)
                 ) THEN 1
                 ELSE 0 END
               FROM clips WHERE clips.id = answers.clip
             ) WHERE ",
            $scope
        )
    };
}

pub enum Scope<'a> {
    All,
    /// Those that this transaction has added, or marked as `new`.
    New,
    Clip(&'a str),
    Speaker(&'a str),
}

pub async fn judge(database: &mut AnyConnection, scope: Scope<'_>) -> Result<(), Error> {
    match scope {
        Scope::All => _ = sqlx::query(grade_where!("TRUE")).execute(&mut *database).await?,
        Scope::Clip(id) => _ = sqlx::query(grade_where!("clip = $1")).bind(id).execute(&mut *database).await?,
        Scope::New | Scope::Speaker(_) => {}
    }
    let query = match scope {
        Scope::All => sqlx::query(judge_where!("TRUE")),
        Scope::New => sqlx::query(judge_where!("verdict = 'new'")),
        Scope::Clip(id) => sqlx::query(judge_where!("clips.id = $1")).bind(id),
        Scope::Speaker(id) => sqlx::query(judge_where!("speaker = $1")).bind(id),
    };
    Ok(query.execute(database).await.map(drop)?)
}

pub async fn tally(database: &mut AnyConnection) -> Result<Tally, Error> {
    let mut tally = Tally::default();
    let counts = sqlx::query_as::<_, (String, i64)>("SELECT verdict, COUNT(*) FROM clips GROUP BY verdict");
    for (verdict, clips) in counts.fetch_all(database).await? {
        tally.add(verdict_named(&verdict)?, clips as u32);
    }
    Ok(tally)
}

/// Reads the `verdict` column.
pub fn verdict_named(name: &str) -> Result<Verdict, Error> {
    Ok(Verdict::named(name).ok_or_else(|| sqlx::Error::Decode(format!("{name:?} is not a verdict").into()))?)
}
