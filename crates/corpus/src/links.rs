//! The links that stand in for accounts. Only a token's hash is stored, and tokens are found by it.

use sayso_campaign::SpeakerId;
use sayso_campaign::wire::admin::{Link, Role};

use crate::quality::{self, Scope};
use crate::speakers::{add_receipt, receipt_of};
use crate::{Corpus, Error, hash, now, random_hex};

const LONGEST_NAME: usize = 100;

/// Someone who may hear voices: a reviewer, or the organiser.
pub struct Bearer {
    pub(crate) link: String,
    pub role: Role,
}

impl Corpus {
    /// Gives the token, which cannot be had again.
    pub async fn new_link(&self, role: Role, name: &str) -> Result<String, Error> {
        let token = random_hex::<20>();
        let mut transaction = self.database.write().await?;
        sqlx::query("INSERT INTO links (id, token_hash, role, name, created_at) VALUES ($1, $2, $3, $4, $5)")
            .bind(random_hex::<8>())
            .bind(hash(&token))
            .bind(role.name())
            .bind(name.trim().chars().filter(|c| !c.is_control()).take(LONGEST_NAME).collect::<String>())
            .bind(now())
            .execute(&mut *transaction)
            .await?;
        transaction.commit().await?;
        Ok(token)
    }

    /// Gives an invitation a new token, for the same speaker. The earlier one ends, and so do its sessions; its
    /// receipt still withdraws.
    pub async fn reissue(&self, link: &str) -> Result<String, Error> {
        let token = random_hex::<20>();
        let mut transaction = self.database.write().await?;
        let reissue = sqlx::query_scalar(
            "UPDATE links SET token_hash = $2, revoked_at = NULL WHERE id = $1 AND role = 'invitation'
             AND NOT EXISTS (SELECT 1 FROM speakers WHERE speakers.id = links.speaker AND withdrawn_at IS NOT NULL)
             RETURNING speaker",
        );
        let speakers: Vec<Option<String>> = reissue.bind(link).bind(hash(&token)).fetch_all(&mut *transaction).await?;
        let speaker = speakers.into_iter().next().ok_or(Error::NotFound("invitation"))?;
        if let Some(speaker) = speaker.and_then(|speaker| SpeakerId::try_from(speaker).ok()) {
            add_receipt(&mut transaction, &speaker, &receipt_of(&token)).await?;
            let end = sqlx::query("UPDATE consents SET ended_at = $2 WHERE speaker = $1 AND ended_at IS NULL");
            end.bind(speaker.as_str()).bind(now()).execute(&mut *transaction).await?;
        }
        transaction.commit().await?;
        Ok(token)
    }

    pub async fn bearer(&self, token: &str) -> Result<Bearer, Error> {
        let link: Option<(String, String)> =
            sqlx::query_as("SELECT id, role FROM links WHERE token_hash = $1 AND revoked_at IS NULL")
                .bind(hash(token))
                .fetch_optional(&self.database.readers)
                .await?;
        let bearer = link.map(|(link, role)| Bearer { link, role: role_named(&role) });
        bearer.filter(|bearer| bearer.role != Role::Invitation).ok_or(Error::NotSignedIn)
    }

    /// Newest first.
    pub async fn links(&self) -> Result<Vec<Link>, Error> {
        let rows: Vec<(String, String, String, Option<i64>, i64)> = sqlx::query_as(
            "SELECT id, role, name, revoked_at, (SELECT COUNT(*) FROM answers WHERE reviewer = links.id)
                                              + (SELECT COUNT(*) FROM clips WHERE speaker = links.speaker)
             FROM links ORDER BY created_at DESC, name",
        )
        .fetch_all(&self.database.readers)
        .await?;
        let pairs = sqlx::query_as::<_, (String, i64, i64)>(
            "SELECT own.reviewer, COUNT(*), COUNT(CASE WHEN own.is_right = other.is_right THEN 1 END)
             FROM answers AS own JOIN answers AS other ON other.clip = own.clip AND other.reviewer <> own.reviewer
             GROUP BY own.reviewer",
        );
        let pairs = pairs.fetch_all(&self.database.readers).await?;
        let link = |(id, role, name, revoked_at, clips): (String, String, _, Option<_>, i64)| {
            let own = pairs.iter().find(|(reviewer, ..)| *reviewer == id);
            let (compared, agreed) = own.map_or((0, 0), |(_, compared, agreed)| (*compared as u32, *agreed as u32));
            let (role, is_revoked) = (role_named(&role), revoked_at.is_some());
            Link { id, role, name, is_revoked, clips: clips as u32, compared, agreed }
        };
        Ok(rows.into_iter().map(link).collect())
    }

    /// What was done with the link stays. The clips that it held go back to the other reviewers.
    pub async fn revoke(&self, link: &str) -> Result<(), Error> {
        let mut transaction = self.database.write().await?;
        let revoke = sqlx::query("UPDATE links SET revoked_at = COALESCE(revoked_at, $2) WHERE id = $1");
        if revoke.bind(link).bind(now()).execute(&mut *transaction).await?.rows_affected() == 0 {
            return Err(Error::NotFound("link"));
        }
        sqlx::query("DELETE FROM leases WHERE reviewer = $1").bind(link).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// For a careless reviewer: every clip that they answered waits again.
    pub async fn discard_answers(&self, link: &str) -> Result<(), Error> {
        let mut transaction = self.database.write().await?;
        for statement in [
            "UPDATE clips SET verdict = 'new' WHERE id IN (SELECT clip FROM answers WHERE reviewer = $1)",
            "DELETE FROM answers WHERE reviewer = $1",
        ] {
            sqlx::query(statement).bind(link).execute(&mut *transaction).await?;
        }
        quality::judge(&mut transaction, Scope::New).await?;
        Ok(transaction.commit().await?)
    }
}

/// Anything unknown gets the least rights.
fn role_named(name: &str) -> Role {
    [Role::Organiser, Role::Reviewer].into_iter().find(|role| role.name() == name).unwrap_or(Role::Invitation)
}
