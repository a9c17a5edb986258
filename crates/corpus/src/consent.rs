use std::time::Duration;

use futures::TryStreamExt;
use sayso_campaign::wire::Session;
use sayso_campaign::{Receipt, SpeakerId};
use serde::Serialize;
use sha2::{Digest, Sha256};
use sqlx::AnyConnection;

use crate::export::as_text;
use crate::{Corpus, Error, hash, now, random_hex, timestamp};

pub const SESSION_LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Who is agreeing.
pub enum Applicant {
    New,
    Returning(Receipt),
    /// With the token of their link.
    Invited(String),
}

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
    /// Those that have arrived since they agreed.
    pub(crate) clips: i64,
    /// Of all their clips, from any session.
    pub(crate) bytes: i64,
    pub(crate) excluded_at: Option<i64>,
    #[sqlx(skip)]
    pub csrf: String,
}

/// One "I agree", as an ethics board wants it.
#[derive(Serialize)]
pub struct ConsentRecord {
    speaker: String,
    agreed_at: String,
    withdrawn_at: Option<String>,
    consent_version: String,
    licence: String,
    consent: String,
}

impl Corpus {
    /// Records that these terms were agreed to.
    pub async fn admit(&self, consent_version: &str, applicant: Applicant) -> Result<Admission, Error> {
        let token = random_hex::<32>();
        let mut transaction = self.database.write().await?;
        let (speaker, receipt) = match applicant {
            Applicant::New => {
                let receipt = Receipt::from_secret(rand::random());
                (new_speaker(&mut transaction, &receipt).await?, receipt)
            }
            Applicant::Returning(receipt) => match holder_of(&mut transaction, &receipt).await? {
                Holder { withdrawn_at: Some(_), .. } => return Err(Error::Withdrawn),
                Holder { revoked_at: Some(_), .. } => return Err(Error::NotInvited),
                Holder { speaker, .. } => (speaker, receipt),
            },
            Applicant::Invited(invitation) => invited(&mut transaction, &invitation).await?,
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
    pub async fn has_speaker(&self, speaker: &SpeakerId) -> Result<bool, Error> {
        let query = sqlx::query("SELECT 1 FROM speakers WHERE id = $1 AND withdrawn_at IS NULL");
        Ok(query.bind(speaker.as_str()).fetch_optional(&self.database.readers).await?.is_some())
    }

    pub async fn volunteer(&self, token: &str) -> Result<Volunteer, Error> {
        let volunteer: Option<Volunteer> = sqlx::query_as(
            "SELECT consents.speaker, version AS consent_version,
                    (SELECT COUNT(*) FROM clips WHERE clips.speaker = consents.speaker AND received_at >= agreed_at) AS clips,
                    (SELECT CAST(COALESCE(SUM(bytes), 0) AS BIGINT) FROM clips WHERE clips.speaker = consents.speaker) AS bytes,
                    excluded_at
             FROM consents JOIN speakers ON speakers.id = consents.speaker LEFT JOIN links ON links.speaker = speakers.id
             WHERE session_hash = $1 AND agreed_at > $2 AND withdrawn_at IS NULL AND revoked_at IS NULL",
        )
        .bind(hash(token))
        .bind(now() - SESSION_LIFETIME.as_secs() as i64)
        .fetch_optional(&self.database.readers)
        .await?;
        Ok(Volunteer { csrf: csrf_for(token), ..volunteer.ok_or(Error::NoSession)? })
    }

    /// Oldest first.
    pub async fn each_consent(&self, mut visit: impl FnMut(ConsentRecord) -> std::io::Result<()>) -> Result<(), Error> {
        let mut rows = sqlx::query_as::<_, (String, i64, Option<i64>, String, String, String)>(
            "SELECT speaker, agreed_at, withdrawn_at, terms.version, licence, consent
             FROM consents JOIN speakers ON speakers.id = speaker JOIN terms ON terms.version = consents.version
             ORDER BY agreed_at, speaker",
        )
        .fetch(&self.database.readers);
        while let Some((speaker, agreed, withdrawn, consent_version, licence, consent)) = rows.try_next().await? {
            let (agreed_at, withdrawn_at) = (timestamp(agreed), withdrawn.map(timestamp));
            let (licence, consent) = (as_text(&licence), as_text(&consent));
            visit(ConsentRecord { speaker, agreed_at, withdrawn_at, consent_version, licence, consent })?;
        }
        Ok(())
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
    /// Of their invitation.
    revoked_at: Option<i64>,
}

pub(crate) async fn holder_of(database: &mut AnyConnection, receipt: &Receipt) -> Result<Holder, Error> {
    sqlx::query_as(
        "SELECT speakers.id AS speaker, withdrawn_at, revoked_at
         FROM speakers LEFT JOIN links ON links.speaker = speakers.id WHERE receipt_hash = $1",
    )
    .bind(hash(receipt.to_string()))
    .fetch_optional(database)
    .await?
    .ok_or(Error::UnknownReceipt)
}

async fn invited(database: &mut AnyConnection, token: &str) -> Result<(SpeakerId, Receipt), Error> {
    let speaker: Option<String> = sqlx::query_scalar(
        "SELECT speaker FROM links WHERE token_hash = $1 AND role = 'invitation' AND revoked_at IS NULL",
    )
    .bind(hash(token))
    .fetch_optional(&mut *database)
    .await?
    .ok_or(Error::NotInvited)?;
    // Only its hash is stored, and every device that opens the link has to show the same receipt.
    let receipt = Receipt::from_secret(*Sha256::digest(format!("receipt:{token}")).first_chunk().expect("32 bytes"));
    if speaker.is_some() {
        return Ok((holder_of(database, &receipt).await?.speaker, receipt));
    }
    let speaker = new_speaker(database, &receipt).await?;
    let claim = sqlx::query("UPDATE links SET speaker = $2 WHERE token_hash = $1");
    claim.bind(hash(token)).bind(speaker.as_str()).execute(database).await?;
    Ok((speaker, receipt))
}

/// Among 32-bit ids a clash is likely by 80,000 speakers, so it draws until one is free.
async fn new_speaker(database: &mut AnyConnection, receipt: &Receipt) -> Result<SpeakerId, Error> {
    loop {
        let speaker = SpeakerId::from(rand::random::<u32>());
        let inserted =
            sqlx::query("INSERT INTO speakers (id, receipt_hash) VALUES ($1, $2) ON CONFLICT (id) DO NOTHING")
                .bind(speaker.as_str())
                .bind(hash(receipt.to_string()))
                .execute(&mut *database)
                .await?;
        if inserted.rows_affected() == 1 {
            return Ok(speaker);
        }
    }
}
