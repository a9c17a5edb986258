//! The one rule that turns what is known of a clip into its verdict.
//!
//! It is SQL over the stored thresholds, so every replica and command applies the same ones.

use sayso_campaign::wire::office::Verdict;
use sqlx::AnyConnection;

use crate::Error;

macro_rules! judge_where {
    ($scope:literal) => {
        concat!(
            "UPDATE clips SET verdict = judged.verdict FROM (
               SELECT clips.id, CASE
                 WHEN excluded_at IS NOT NULL THEN 'excluded'
                 WHEN ruling IS NOT NULL THEN ruling
                 WHEN origin = 'original_app' AND bytes < min_bytes THEN 'too_short'
                 WHEN origin <> 'original_app' AND duration_ms < min_ms THEN 'too_short'
                 WHEN level < min_level THEN 'too_quiet'
                 WHEN duplicate_of IS NOT NULL THEN 'duplicate'
                 WHEN heard IS NULL THEN 'waiting'
                 WHEN review_mode <> 'type' AND heard = word THEN 'accepted'
                 WHEN review_mode = 'type' AND EXISTS (
                   SELECT 1 FROM spellings WHERE spellings.word = clips.word AND essence = heard_essence
                 ) THEN 'accepted'
                 -- An apostrophe counts only where it tells two words apart.
                 WHEN review_mode = 'type' AND EXISTS (
                   SELECT 1 FROM spellings
                   WHERE spellings.word = clips.word AND REPLACE(essence, '''', '') = REPLACE(heard_essence, '''', '')
                     AND NOT EXISTS (SELECT 1 FROM spellings AS other WHERE other.essence = heard_essence)
                 ) THEN 'accepted'
                 ELSE 'wrong_word' END AS verdict
               FROM clips CROSS JOIN campaign JOIN speakers ON speakers.id = speaker WHERE ",
            $scope,
            ") AS judged WHERE judged.id = clips.id AND judged.verdict <> clips.verdict"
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
    let query = match scope {
        Scope::All => sqlx::query(judge_where!("TRUE")),
        Scope::New => sqlx::query(judge_where!("verdict = 'new'")),
        Scope::Clip(id) => sqlx::query(judge_where!("clips.id = $1")).bind(id),
        Scope::Speaker(id) => sqlx::query(judge_where!("speaker = $1")).bind(id),
    };
    Ok(query.execute(database).await.map(drop)?)
}

/// Reads the `verdict` column.
pub fn verdict_named(name: &str) -> Result<Verdict, Error> {
    Ok(Verdict::named(name).ok_or_else(|| sqlx::Error::Decode(format!("{name:?} is not a verdict").into()))?)
}
