use std::time::Duration;

use futures::TryStreamExt;
use sayso_campaign::wire::Session;
use sayso_campaign::{Receipt, SpeakerId};
use serde::Serialize;
use sqlx::AnyConnection;

use crate::export::as_text;
use crate::speakers::{Holder, holder_of, invited, new_speaker};
use crate::{Corpus, Error, hash, now, random_hex, timestamp};

pub const SESSION_LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Who is agreeing.
pub enum Applicant {
    /// With the receipt that their device drew, if it did. Asking twice with one makes one speaker.
    New(Option<Receipt>),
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
    invitation: Option<String>,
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
        self.open_session(consent_version, applicant, false).await
    }

    /// Another session for someone who has agreed to these terms before.
    pub async fn renew(&self, consent_version: &str, applicant: Applicant) -> Result<Admission, Error> {
        self.open_session(consent_version, applicant, true).await
    }

    async fn open_session(&self, version: &str, applicant: Applicant, is_renewal: bool) -> Result<Admission, Error> {
        let token = random_hex::<32>();
        let mut transaction = self.database.write().await?;
        let (speaker, receipt) = applicant.identify(&mut transaction).await?;
        let opened = sqlx::query(
            "INSERT INTO consents (session_hash, speaker, version, agreed_at, is_renewal) SELECT $1, $2, $3, $4, $5
             WHERE $5 = 0 OR EXISTS (SELECT 1 FROM consents WHERE speaker = $2 AND version = $3)",
        )
        .bind(hash(&token))
        .bind(speaker.as_str())
        .bind(version)
        .bind(now())
        .bind(i64::from(is_renewal))
        .execute(&mut *transaction)
        .await?;
        if opened.rows_affected() == 0 {
            return Err(Error::NoSession);
        }
        transaction.commit().await?;
        Ok(Admission { session: Session { csrf: csrf_for(&token), speaker, receipt }, token })
    }

    /// Whether the receipt's holder has an invitation; `None` if no one holds it.
    pub async fn is_invited(&self, receipt: &Receipt) -> Result<Option<bool>, Error> {
        match holder_of(&mut *self.database.readers.acquire().await?, receipt).await {
            Err(Error::UnknownReceipt) => Ok(None),
            holder => Ok(Some(holder?.invitations > 0)),
        }
    }

    /// One who has not withdrawn.
    pub async fn has_speaker(&self, speaker: &SpeakerId) -> Result<bool, Error> {
        let query = sqlx::query("SELECT 1 FROM speakers WHERE id = $1 AND withdrawn_at IS NULL");
        Ok(query.bind(speaker.as_str()).fetch_optional(&self.database.readers).await?.is_some())
    }

    pub async fn volunteer(&self, token: &str) -> Result<Volunteer, Error> {
        let volunteer: Option<Volunteer> = sqlx::query_as(
            "SELECT consents.speaker, version AS consent_version, links.id AS invitation,
                    (SELECT COUNT(*) FROM clips WHERE clips.speaker = consents.speaker AND received_at >= agreed_at) AS clips,
                    (SELECT CAST(COALESCE(SUM(bytes), 0) AS BIGINT) FROM clips WHERE clips.speaker = consents.speaker) AS bytes,
                    excluded_at
             FROM consents JOIN speakers ON speakers.id = consents.speaker LEFT JOIN links ON links.speaker = speakers.id
             WHERE session_hash = $1 AND agreed_at > $2 AND ended_at IS NULL AND withdrawn_at IS NULL AND revoked_at IS NULL",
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
             WHERE is_renewal = 0 ORDER BY agreed_at, speaker",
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

impl Volunteer {
    pub fn is_invited(&self) -> bool {
        self.invitation.is_some()
    }
}

impl Applicant {
    async fn identify(self, database: &mut AnyConnection) -> Result<(SpeakerId, Receipt), Error> {
        let (receipt, may_be_new) = match self {
            Self::New(drawn) => (drawn.unwrap_or_else(|| Receipt::from_secret(rand::random())), true),
            Self::Returning(receipt) => (receipt, false),
            Self::Invited(token) => return invited(database, &token).await,
        };
        match holder_of(database, &receipt).await {
            Err(Error::UnknownReceipt) if may_be_new => Ok((new_speaker(database, &receipt).await?, receipt)),
            Ok(Holder { withdrawn_at: Some(_), .. }) => Err(Error::Withdrawn),
            // A link that was replaced may have leaked, and its receipt with it.
            Ok(Holder { revoked_at: Some(_), .. } | Holder { later_receipts: 1.., .. }) => Err(Error::NotInvited),
            holder => Ok((holder?.speaker, receipt)),
        }
    }
}

/// Derived from the session's secret, so there is nothing more to store or to leak.
fn csrf_for(token: &str) -> String {
    hash(format!("csrf:{token}"))
}
