//! Which speaker a receipt or an invitation stands for, and what the corpus has of them.

use sayso_campaign::wire::{HeldClip, Holdings, Invitee};
use sayso_campaign::{Receipt, SpeakerId};
use sha2::{Digest, Sha256};
use sqlx::AnyConnection;

use crate::{Corpus, Error, hash};

#[derive(sqlx::FromRow)]
pub(crate) struct Holder {
    #[sqlx(try_from = "String")]
    pub speaker: SpeakerId,
    pub withdrawn_at: Option<i64>,
    /// Of their invitation.
    pub revoked_at: Option<i64>,
    pub invitations: i64,
    pub later_receipts: i64,
}

impl Corpus {
    pub async fn holdings(&self, receipt: &Receipt) -> Result<Holdings, Error> {
        let mut database = self.database.readers.acquire().await?;
        let holder = holder_of(&mut database, receipt).await?;
        let held = held_clips(&mut database, &holder.speaker).await?;
        Ok(Holdings { clips: held.len() as u32, withdrawn: holder.withdrawn_at.is_some(), held })
    }

    pub async fn invitee(&self, token: &str) -> Result<Invitee, Error> {
        let mut database = self.database.readers.acquire().await?;
        let (link, name, speaker) = invitation(&mut database, token).await?;
        let held = match &speaker {
            Some(speaker) => held_clips(&mut database, speaker).await?,
            None => Vec::new(),
        };
        Ok(Invitee { link, name, receipt: receipt_of(token), speaker, held })
    }
}

pub(crate) async fn holder_of(database: &mut AnyConnection, receipt: &Receipt) -> Result<Holder, Error> {
    sqlx::query_as(
        "SELECT speakers.id AS speaker, withdrawn_at, revoked_at,
                (SELECT COUNT(*) FROM links WHERE speaker = speakers.id) AS invitations,
                (SELECT COUNT(*) FROM later_receipts WHERE speaker = speakers.id) AS later_receipts
         FROM speakers LEFT JOIN links ON links.speaker = speakers.id
         WHERE speakers.id IN (SELECT id FROM speakers WHERE receipt_hash = $1
                               UNION SELECT speaker FROM later_receipts WHERE receipt_hash = $1)",
    )
    .bind(hash(receipt.to_string()))
    .fetch_optional(database)
    .await?
    .ok_or(Error::UnknownReceipt)
}

/// The link's speaker, who is made at its first use.
pub(crate) async fn invited(database: &mut AnyConnection, token: &str) -> Result<(SpeakerId, Receipt), Error> {
    let receipt = receipt_of(token);
    if let (.., Some(speaker)) = invitation(database, token).await? {
        return Ok((speaker, receipt));
    }
    let speaker = new_speaker(database, &receipt).await?;
    let claim = sqlx::query("UPDATE links SET speaker = $2 WHERE token_hash = $1");
    claim.bind(hash(token)).bind(speaker.as_str()).execute(database).await?;
    Ok((speaker, receipt))
}

/// Only its hash is stored, and every device that opens the link has to show the same receipt.
pub(crate) fn receipt_of(token: &str) -> Receipt {
    Receipt::from_secret(*Sha256::digest(format!("receipt:{token}")).first_chunk().expect("32 bytes"))
}

/// A receipt that is someone's already stays theirs.
pub(crate) async fn add_receipt(
    database: &mut AnyConnection,
    speaker: &SpeakerId,
    receipt: &Receipt,
) -> Result<(), Error> {
    let add = sqlx::query(
        "INSERT INTO later_receipts (receipt_hash, speaker) SELECT $1, $2
         WHERE NOT EXISTS (SELECT 1 FROM speakers WHERE receipt_hash = $1) ON CONFLICT DO NOTHING",
    );
    Ok(add.bind(hash(receipt.to_string())).bind(speaker.as_str()).execute(database).await.map(drop)?)
}

/// Among 32-bit ids a clash is likely by 80,000 speakers, so it draws until one is free.
pub(crate) async fn new_speaker(database: &mut AnyConnection, receipt: &Receipt) -> Result<SpeakerId, Error> {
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

/// Its id, its name and its speaker, if it is valid.
async fn invitation(database: &mut AnyConnection, token: &str) -> Result<(String, String, Option<SpeakerId>), Error> {
    let link = sqlx::query_as(
        "SELECT links.id, name, speaker, revoked_at, withdrawn_at FROM links LEFT JOIN speakers ON speakers.id = speaker
         WHERE token_hash = $1 AND role = 'invitation'",
    );
    let link: Option<(_, _, Option<String>, Option<i64>, Option<i64>)> =
        link.bind(hash(token)).fetch_optional(database).await?;
    match link {
        Some((.., Some(_))) => Err(Error::Withdrawn),
        Some((id, name, speaker, None, None)) => Ok((id, name, speaker.and_then(|speaker| speaker.try_into().ok()))),
        _ => Err(Error::NotInvited),
    }
}

async fn held_clips(database: &mut AnyConnection, speaker: &SpeakerId) -> Result<Vec<HeldClip>, Error> {
    let rows = sqlx::query_as("SELECT id, slot, word FROM clips WHERE speaker = $1 ORDER BY word, id");
    let rows: Vec<(String, String, String)> = rows.bind(speaker.as_str()).fetch_all(database).await?;
    let clip =
        |(id, slot, word): (String, String, _)| Some(HeldClip { id: id.parse().ok()?, slot: slot.parse().ok()?, word });
    Ok(rows.into_iter().filter_map(clip).collect())
}
