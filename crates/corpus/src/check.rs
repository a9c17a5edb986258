//! Holds the database and the store against each other.

use std::collections::HashSet;

use futures::{StreamExt, TryStreamExt};
use serde::Serialize;
use sqlx::AnyConnection;

use crate::audio::is_in_use;
use crate::key::Key;
use crate::{AT_ONCE, Corpus, Error};

/// Each list holds paths in the store.
#[derive(Debug, Default, Serialize)]
pub struct Findings {
    pub intact: usize,
    pub missing: Vec<String>,
    pub damaged: Vec<String>,
    /// Audio with no row, whole or not, which a crash during an upload or an import leaves behind.
    pub orphans: Vec<String>,
    /// Of the orphans. Only those of a speaker whom the database knows ever are, and noise if any file is its own.
    #[serde(skip)]
    pub removed: usize,
}

impl Corpus {
    /// With another store than its own, a withdrawal would leave the audio behind, and new clips would go astray.
    pub async fn require_own_store(&self) -> Result<(), Error> {
        let query = sqlx::query_as("SELECT speaker, hash, extension FROM clips ORDER BY received_at DESC LIMIT 20");
        let sample: Vec<Key> = query.fetch_all(&self.database.readers).await?;
        for key in &sample {
            if self.storage.has(key).await? {
                return Ok(());
            }
        }
        if sample.is_empty() { Ok(()) } else { Err(Error::OtherStore) }
    }

    /// Reads every file. It is safe while a server runs.
    pub async fn check(&self, removes_orphans: bool, progress: impl Fn(usize, usize)) -> Result<Findings, Error> {
        let keys = keys(&mut *self.database.readers.acquire().await?).await?;
        let mut findings = Findings::default();
        let mut files = futures::stream::iter(&keys).map(|key| self.audio(key)).buffered(AT_ONCE).enumerate();
        while let Some((done, audio)) = files.next().await {
            match audio {
                Ok(audio) => findings.intact += usize::from(audio.is_some()),
                Err(Error::DamagedAudio(path)) => findings.damaged.push(path),
                Err(Error::MissingAudio(path)) => findings.missing.push(path),
                Err(error) => return Err(error),
            }
            progress(done + 1, keys.len());
        }
        let known: HashSet<&Key> = keys.iter().collect();
        let strays: Vec<Key> =
            self.storage.keys().try_filter(|key| std::future::ready(!known.contains(key))).try_collect().await?;
        for key in strays {
            if !is_in_use(&mut *self.database.readers.acquire().await?, &key).await? {
                // With the wrong database, every file would look like an orphan.
                let speaker = sqlx::query("SELECT 1 FROM speakers WHERE id = $1").bind(key.speaker.clone());
                let is_ours = match key.speaker {
                    Some(_) => speaker.fetch_optional(&self.database.readers).await?.is_some(),
                    None => findings.intact > 0,
                };
                if removes_orphans && is_ours {
                    self.delete_unless_used(&key).await?;
                    findings.removed += 1;
                }
                findings.orphans.push(key.path().into());
            }
        }
        for path in self.storage.unfinished()? {
            if removes_orphans {
                self.storage.delete_unfinished(&path)?;
                findings.removed += 1;
            }
            findings.orphans.push(path);
        }
        Ok(findings)
    }
}

/// Every file that the database names.
pub(crate) async fn keys(database: &mut AnyConnection) -> Result<Vec<Key>, Error> {
    let query = sqlx::query_as(
        "SELECT speaker, hash, extension FROM clips UNION SELECT CAST(NULL AS TEXT), hash, extension FROM noises",
    );
    Ok(query.fetch_all(database).await?)
}
