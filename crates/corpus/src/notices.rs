//! Notices of withdrawal, which outlive the database, so that a restore does not bring a voice back.
//!
//! Each is an empty file, `withdrawn/<corpus>/<speaker>-<time>`, in the store and in every backup within reach.

use std::collections::HashSet;
use std::path::Path;

use futures::TryStreamExt;
use sayso_campaign::SpeakerId;

use crate::database::Database;
use crate::storage::Storage;
use crate::{Corpus, Error, Place};

const FOLDER: &str = "withdrawn";

#[derive(Clone, PartialEq, Eq, Hash, sqlx::FromRow)]
pub struct Notice {
    #[sqlx(try_from = "String")]
    pub speaker: SpeakerId,
    pub withdrawn_at: i64,
}

pub type Notices = HashSet<Notice>;

impl Notice {
    fn name(&self) -> String {
        format!("{}-{}", self.speaker, self.withdrawn_at)
    }

    fn named(name: &str) -> Option<Self> {
        let (speaker, time) = name.split_once('-')?;
        Some(Self { speaker: speaker.to_owned().try_into().ok()?, withdrawn_at: time.parse().ok()? })
    }
}

impl Corpus {
    /// Gives the store, and each backup, the notices that it lacks.
    pub async fn publish_withdrawals(&self) -> Result<(), Error> {
        let Some(corpus) = self.database.corpus_id().await? else { return Ok(()) };
        let notices = in_database(&self.database).await?;
        post(&self.storage, &corpus, &notices).await?;
        let backups = sqlx::query_scalar::<_, String>("SELECT folder FROM backups");
        for backup in backups.fetch_all(&self.database.readers).await? {
            // It may have expired, be on another machine, or be read-only.
            if Place::folder(&backup).exists()
                && let Ok(backup) = Storage::local(backup.as_ref())
            {
                _ = post(&backup, &corpus, &notices).await;
            }
        }
        Ok(())
    }

    /// From now on, the backup in that folder is told of withdrawals.
    pub async fn remember_backup(&self, folder: &Path) -> Result<(), Error> {
        let mut transaction = self.database.write().await?;
        let remember = sqlx::query("INSERT INTO backups (folder) VALUES ($1) ON CONFLICT DO NOTHING");
        remember.bind(folder.canonicalize()?.display().to_string()).execute(&mut *transaction).await?;
        transaction.commit().await?;
        self.publish_withdrawals().await
    }
}

pub async fn in_database(database: &Database) -> Result<Notices, Error> {
    let query = sqlx::query_as("SELECT speaker, withdrawn_at FROM withdrawals");
    Ok(query.fetch(&database.readers).try_collect().await?)
}

pub async fn in_store(storage: &Storage, corpus: &str) -> Result<Notices, Error> {
    Ok(storage.names_in(&[FOLDER, corpus]).await?.iter().filter_map(|name| Notice::named(name)).collect())
}

/// It may be any folder.
pub async fn in_folder(folder: &Path, corpus: &str) -> Result<Notices, Error> {
    if !folder.join(FOLDER).join(corpus).is_dir() {
        return Ok(Notices::new());
    }
    in_store(&Storage::local(folder)?, corpus).await
}

async fn post(storage: &Storage, corpus: &str, notices: &Notices) -> Result<(), Error> {
    for notice in notices.difference(&in_store(storage, corpus).await?) {
        storage.put_empty(&[FOLDER, corpus, &notice.name()]).await?;
    }
    Ok(())
}
