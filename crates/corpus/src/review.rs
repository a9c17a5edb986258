//! Layer 5: a person hears the clip. Nothing here tells them the word, unless the campaign asks them to confirm it.

use std::collections::HashMap;
use std::time::Duration;

use sayso_campaign::wire::admin::{Answer, Batch, Choice, ClipToReview, SignedIn};
use sayso_campaign::{Campaign, ReviewMode, match_key, normalised};
use sqlx::AnyConnection;
use uuid::Uuid;

use crate::quality::{self, Scope};
use crate::{Bearer, Corpus, Error, now};

/// Enough that the next clip has always loaded, and few enough that a closed tab holds little back.
const HELD: i64 = 4;
const LEASE: Duration = Duration::from_secs(5 * 60);
const LONGEST_ANSWER: usize = 200;
/// Stands in for a tab. It holds the clips that cannot be played, so that they block no one.
const SET_ASIDE: &str = "";
/// They are then tried again, since a restore may have brought their audio back.
const SET_ASIDE_FOR: Duration = Duration::from_secs(60 * 60);

impl Bearer {
    pub fn has_link(&self, id: &str) -> bool {
        self.link == id
    }
}

impl Corpus {
    pub async fn signed_in(&self, bearer: &Bearer) -> Result<SignedIn, Error> {
        let name = sqlx::query_scalar("SELECT name FROM links WHERE id = $1").bind(&bearer.link);
        Ok(SignedIn {
            link: bearer.link.clone(),
            role: bearer.role,
            name: name.fetch_one(&self.database.readers).await?,
        })
    }

    /// Renews what that tab holds, and tops it up.
    pub async fn assign_clips(&self, campaign: &Campaign, reviewer: &Bearer, tab: Uuid) -> Result<Batch, Error> {
        let mut transaction = self.database.write().await?;
        // By hash, since the order of arrival would give the word away: imports come word by word.
        let mut clips: Vec<(String, String, String, i64)> = sqlx::query_as(
            "SELECT id, label, COALESCE((SELECT prompt FROM clips WHERE clips.id = assigned.id), prompt), CAST(is_new AS BIGINT) FROM (
               SELECT id, word, hash, 0 AS is_new FROM leases CROSS JOIN clips
               WHERE id = clip AND leases.tab = $1 AND leases.reviewer = $2 AND verdict = 'waiting'
               UNION ALL SELECT id, word, hash, 1 FROM (
                 SELECT id, word, hash FROM clips WHERE verdict = 'waiting' AND NOT EXISTS (
                   SELECT 1 FROM leases WHERE clip = id AND (ends_at > $3 OR leases.tab = $1 AND leases.reviewer = $2)
                 ) AND NOT EXISTS (SELECT 1 FROM answers WHERE clip = id AND reviewer = $2) ORDER BY hash LIMIT $4
               ) AS free
             ) AS assigned JOIN words ON label = word ORDER BY is_new, hash",
        )
        .bind(tab.to_string())
        .bind(&reviewer.link)
        .bind(now())
        .bind(HELD)
        .fetch_all(&mut *transaction)
        .await?;
        // An undo can leave it with more than its share.
        clips.truncate(clips.iter().filter(|(.., is_new)| *is_new == 0).count().max(HELD as usize));
        for (clip, ..) in &clips {
            lease(&mut transaction, clip, reviewer, tab).await?;
        }
        transaction.commit().await?;
        let (waiting, unplayable): (i64, i64) = sqlx::query_as(
            "SELECT (SELECT COUNT(*) FROM clips WHERE verdict = 'waiting')
                    - (SELECT COUNT(*) FROM answers CROSS JOIN clips
                       WHERE $4 = 1 AND reviewer = $3 AND id = clip AND verdict || '' = 'waiting'),
                    (SELECT COUNT(*) FROM leases CROSS JOIN clips
                     WHERE id = clip AND leases.tab = $1 AND ends_at > $2 AND verdict || '' = 'waiting')",
        )
        .bind(SET_ASIDE)
        .bind(now())
        .bind(&reviewer.link)
        .bind(i64::from(campaign.two_reviews))
        .fetch_one(&self.database.readers)
        .await?;
        let mode = campaign.review;
        let shown = |text| (mode == ReviewMode::Confirm).then_some(text);
        let clip = |(id, label, prompt, _)| ClipToReview { id, label: shown(label), prompt: shown(prompt) };
        Ok(Batch {
            mode,
            clips: clips.into_iter().map(clip).collect(),
            waiting: (waiting - unplayable).max(0) as u32,
            unplayable: unplayable as u32,
            choices: if mode == ReviewMode::Pick { self.choices(campaign).await? } else { Vec::new() },
        })
    }

    /// Gives the tab's clips back to the other reviewers.
    pub async fn release_clips(&self, reviewer: &Bearer, tab: Uuid) -> Result<(), Error> {
        let mut transaction = self.database.write().await?;
        // The rows stay, since an answer may still be on its way.
        let end = sqlx::query("UPDATE leases SET ends_at = 0 WHERE reviewer = $1 AND tab = $2");
        end.bind(&reviewer.link).bind(tab.to_string()).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// Only for one who holds the clip, or has answered it. A clip that cannot be played is set aside.
    pub async fn review_wav(&self, campaign: &Campaign, reviewer: &Bearer, clip: Uuid) -> Result<Vec<u8>, Error> {
        let held = sqlx::query(
            "SELECT 1 FROM leases WHERE clip = $1 AND reviewer = $2
             UNION ALL SELECT 1 FROM answers WHERE clip = $1 AND reviewer = $2",
        );
        let held = held.bind(clip.to_string()).bind(&reviewer.link).fetch_optional(&self.database.readers);
        held.await?.ok_or(Error::NotHeld)?;
        match self.clip_wav(clip, campaign.timings.clip()).await {
            // Their messages name the speaker, which is not for a reviewer to know.
            Err(Error::MissingAudio(_) | Error::DamagedAudio(_) | Error::Audio(_)) => {
                self.set_aside(clip).await.and(Err(Error::NotFound("audio")))
            }
            wav => wav,
        }
    }

    /// An answer may be sent again, and the last one stands. `None` takes it back.
    pub async fn answer(
        &self,
        campaign: &Campaign,
        reviewer: &Bearer,
        tab: Uuid,
        clip: Uuid,
        answer: Option<&Answer>,
    ) -> Result<(), Error> {
        let clip = clip.to_string();
        let plain = |heard: &str| heard.chars().filter(|c| !c.is_control()).take(LONGEST_ANSWER).collect::<String>();
        let mut transaction = self.database.write().await?;
        let mut was_theirs = false;
        for give_up in [
            "DELETE FROM answers WHERE clip = $1 AND reviewer = $2 AND tab = $3",
            "DELETE FROM leases WHERE clip = $1 AND reviewer = $2 AND tab = $3",
        ] {
            let give_up = sqlx::query(give_up).bind(&clip).bind(&reviewer.link).bind(tab.to_string());
            was_theirs |= give_up.execute(&mut *transaction).await?.rows_affected() > 0;
        }
        match answer {
            _ if !was_theirs => return Err(Error::NotHeld),
            None => lease(&mut transaction, &clip, reviewer, tab).await?,
            Some(answer) => {
                let heard = normalised(&plain(&answer.heard));
                sqlx::query(
                    "INSERT INTO answers (clip, reviewer, tab, mode, heard, match_key) VALUES ($1, $2, $3, $4, $5, $6)
                     ON CONFLICT (clip, reviewer) DO UPDATE SET tab = $3, mode = $4, heard = $5, match_key = $6",
                )
                .bind(&clip)
                .bind(&reviewer.link)
                .bind(tab.to_string())
                .bind(answer.mode.unwrap_or(campaign.review).name())
                .bind(&heard)
                .bind(match_key(&heard, &campaign.language))
                .execute(&mut *transaction)
                .await?;
            }
        }
        quality::judge(&mut transaction, Scope::Clip(&clip)).await?;
        Ok(transaction.commit().await?)
    }

    /// The campaign's words in their order, and then those that it has dropped.
    async fn choices(&self, campaign: &Campaign) -> Result<Vec<Choice>, Error> {
        let words = sqlx::query_as("SELECT label, prompt FROM words ORDER BY label");
        let mut words: Vec<(String, String)> = words.fetch_all(&self.database.readers).await?;
        let places: HashMap<_, _> = campaign.words.iter().map(|word| &word.label).zip(0..).collect();
        words.sort_by_key(|(label, _)| places.get(label).copied().unwrap_or(usize::MAX));
        Ok(words.into_iter().map(|(label, prompt)| Choice { label, prompt }).collect())
    }

    async fn set_aside(&self, clip: Uuid) -> Result<(), Error> {
        let mut transaction = self.database.write().await?;
        let hold = sqlx::query("UPDATE leases SET tab = $2, ends_at = $3 WHERE clip = $1").bind(clip.to_string());
        hold.bind(SET_ASIDE).bind(now() + SET_ASIDE_FOR.as_secs() as i64).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }
}

async fn lease(database: &mut AnyConnection, clip: &str, reviewer: &Bearer, tab: Uuid) -> Result<(), Error> {
    sqlx::query(
        "INSERT INTO leases (clip, reviewer, tab, ends_at) VALUES ($1, $2, $3, $4)
         ON CONFLICT (clip) DO UPDATE SET reviewer = $2, tab = $3, ends_at = $4",
    )
    .bind(clip)
    .bind(&reviewer.link)
    .bind(tab.to_string())
    .bind(now() + LEASE.as_secs() as i64)
    .execute(database)
    .await?;
    Ok(())
}
