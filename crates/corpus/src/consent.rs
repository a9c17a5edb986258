use std::time::Duration;

use rand::RngExt;
use sayso_campaign::wire::Session;
use sayso_campaign::{Receipt, SpeakerId};
use sqlx::SqliteConnection;

use crate::{Corpus, Error, hash, now};

pub const SESSION_LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// What a volunteer gets for agreeing.
pub struct Admission {
    /// The session's secret. Only its hash is stored.
    pub token: String,
    pub session: Session,
}

/// Someone with a live session.
#[derive(sqlx::FromRow)]
pub struct Volunteer {
    #[sqlx(try_from = "String")]
    pub speaker: SpeakerId,
    pub consent_version: String,
    #[sqlx(skip)]
    pub csrf: String,
}

impl Corpus {
    /// Records that these terms were agreed to. With a receipt, it is by that earlier speaker.
    pub async fn admit(&self, consent_version: &str, receipt: Option<Receipt>) -> Result<Admission, Error> {
        let token = hex::encode(rand::rng().random::<[u8; 32]>());
        let mut transaction = self.database.begin().await?;
        let (speaker, receipt) = match receipt {
            Some(receipt) => match holder_of(&mut transaction, &receipt).await? {
                Holder { speaker, withdrawn_at: None } => (speaker, receipt),
                _ => return Err(Error::UnknownReceipt),
            },
            None => new_speaker(&mut transaction).await?,
        };
        sqlx::query("INSERT INTO consents (session_hash, speaker, version, agreed_at) VALUES ($1, $2, $3, $4)")
            .bind(hash(&token))
            .bind(speaker.as_str())
            .bind(consent_version)
            .bind(now())
            .execute(&mut *transaction)
            .await?;
        transaction.commit().await?;
        Ok(Admission { session: Session { csrf: csrf_for(&token), speaker, receipt }, token })
    }

    /// One who has not withdrawn.
    pub async fn has_speaker(&self, id: &str) -> Result<bool, Error> {
        let query = sqlx::query("SELECT 1 FROM speakers WHERE id = $1 AND withdrawn_at IS NULL").bind(id);
        Ok(query.fetch_optional(&self.database).await?.is_some())
    }

    pub async fn volunteer(&self, token: &str) -> Result<Volunteer, Error> {
        let volunteer: Option<Volunteer> = sqlx::query_as(
            "SELECT speaker, version AS consent_version FROM consents JOIN speakers ON speakers.id = speaker
             WHERE session_hash = $1 AND agreed_at > $2 AND withdrawn_at IS NULL",
        )
        .bind(hash(token))
        .bind(now() - SESSION_LIFETIME.as_secs() as i64)
        .fetch_optional(&self.database)
        .await?;
        Ok(Volunteer { csrf: csrf_for(token), ..volunteer.ok_or(Error::NoSession)? })
    }
}

/// Derived from the session's secret, so there is nothing more to store or to leak.
fn csrf_for(token: &str) -> String {
    hash(format!("csrf:{token}"))
}

#[derive(sqlx::FromRow)]
pub(crate) struct Holder {
    #[sqlx(try_from = "String")]
    pub speaker: SpeakerId,
    withdrawn_at: Option<i64>,
}

pub(crate) async fn holder_of(database: &mut SqliteConnection, receipt: &Receipt) -> Result<Holder, Error> {
    sqlx::query_as("SELECT id AS speaker, withdrawn_at FROM speakers WHERE receipt_hash = $1")
        .bind(hash(receipt.to_string()))
        .fetch_optional(database)
        .await?
        .ok_or(Error::UnknownReceipt)
}

/// Among 32-bit ids a clash is likely by 80,000 speakers, so it draws until one is free.
async fn new_speaker(database: &mut SqliteConnection) -> Result<(SpeakerId, Receipt), Error> {
    loop {
        let (speaker, receipt) = (SpeakerId::from(rand::random::<u32>()), Receipt::random(&mut rand::rng()));
        let inserted = sqlx::query("INSERT INTO speakers (id, receipt_hash) VALUES ($1, $2) ON CONFLICT DO NOTHING")
            .bind(speaker.as_str())
            .bind(hash(receipt.to_string()))
            .execute(&mut *database)
            .await?;
        if inserted.rows_affected() == 1 {
            return Ok((speaker, receipt));
        }
    }
}
