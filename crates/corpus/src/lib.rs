//! What a campaign has collected: who agreed to what, and their clips.
//!
//! Facts go in a database and audio in an object store. This crate knows no HTTP.

mod clips;
mod consent;
mod error;
mod status;
mod storage;
mod upload;
mod withdrawal;

use std::collections::HashMap;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use sayso_campaign::{Campaign, caseless};
use sha2::{Digest, Sha256};
use sqlx::SqlitePool;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};

pub use clips::{NewClip, Stored};
pub use consent::{Admission, SESSION_LIFETIME, Volunteer};
pub use error::Error;
pub use status::Status;
use storage::Storage;
pub use upload::Upload;

const DATABASE: &str = "sayso.db";

#[derive(Clone)]
pub struct Corpus {
    database: SqlitePool,
    storage: Storage,
}

impl Corpus {
    pub fn exists_in(folder: &Path) -> bool {
        folder.join(DATABASE).exists()
    }

    /// Makes the folder if need be, and brings an older one up to date.
    pub async fn open(folder: &Path) -> Result<Self, Error> {
        let mut builder = std::fs::DirBuilder::new();
        // Voices are personal data, so the machine's other users are kept out.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;

        let options = SqliteConnectOptions::new()
            .filename(folder.join(DATABASE))
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            // An acknowledged upload has to survive a power cut.
            .synchronous(SqliteSynchronous::Full);
        // SQLite has one writer at a time; queueing here is fairer than its busy loop.
        let database = SqlitePoolOptions::new().max_connections(1).connect_with(options).await?;
        sqlx::migrate!().run(&database).await?;
        Ok(Self { database, storage: Storage::local(folder)? })
    }

    /// Records the campaign's words and terms. Those of earlier campaigns stay.
    pub async fn adopt(&self, campaign: &Campaign) -> Result<(), Error> {
        let mut transaction = self.database.begin().await?;
        let earlier: Vec<String> = sqlx::query_scalar("SELECT label FROM words").fetch_all(&mut *transaction).await?;
        let folders: HashMap<_, _> = earlier.into_iter().map(|label| (caseless(&label), label)).collect();
        for word in &campaign.words {
            if let Some(earlier) = folders.get(&caseless(&word.label)).filter(|&earlier| *earlier != word.label) {
                return Err(Error::SharedFolder { word: word.label.clone(), earlier: earlier.clone() });
            }
            sqlx::query("INSERT INTO words (label) VALUES ($1) ON CONFLICT DO NOTHING")
                .bind(&word.label)
                .execute(&mut *transaction)
                .await?;
        }
        sqlx::query("INSERT INTO terms (version, consent, licence) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING")
            .bind(&campaign.consent_version)
            .bind(&campaign.consent)
            .bind(&campaign.licence)
            .execute(&mut *transaction)
            .await?;
        Ok(transaction.commit().await?)
    }

    pub async fn close(&self) {
        self.database.close().await;
    }
}

fn hash(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() as i64
}
