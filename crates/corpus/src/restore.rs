//! Brings a backup back, without the voices that were withdrawn since.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

use crate::database::Database;
use crate::storage::Storage;
use crate::{Copied, Corpus, DATABASE, Error, Place, notices, private_folder, withdrawal};

impl Corpus {
    /// Withdrawals are looked for in this corpus, in the backup, in the folders beside it, and in `others`, which
    /// are later backups or what is left of a data folder. All those folders may be read-only.
    pub async fn restore(
        &self,
        backup: &Path,
        others: &[PathBuf],
        progress: impl Fn(usize, usize),
    ) -> Result<Copied, Error> {
        let scratch = TempDir::new()?;
        let copies = private_folder(&scratch.path().join("databases"))?;
        let database = Database::copy_of(&backup.join(DATABASE), &copies.join(DATABASE)).await?;
        let id = database.corpus_id().await?.unwrap_or_default();

        let mut withdrawals = notices::in_store(&self.storage, &id).await?;
        let beside = backup.canonicalize()?.parent().map(Path::read_dir).into_iter().flatten().flatten().flatten();
        for folder in beside.map(|entry| entry.path()).chain([backup.into()]).chain(others.iter().cloned()) {
            withdrawals.extend(notices::in_folder(&folder, &id).await?);
        }
        for (place, other) in others.iter().enumerate().filter(|(_, other)| Place::folder(other).exists()) {
            let later = Database::copy_of(&other.join(DATABASE), &copies.join(format!("{place}.db"))).await?;
            if later.corpus_id().await?.as_ref() != Some(&id) {
                return Err(Error::OtherCorpus(other.display().to_string()));
            }
            withdrawals.extend(notices::in_database(&later).await?);
            later.close().await;
        }
        // In the copy, so that neither those voices nor their names ever reach this corpus.
        let withdrawn = withdrawal::heed(&database, &withdrawals).await?;

        let source = Corpus { database, storage: Storage::local(backup)?, intake: Arc::default() };
        let copied = source.copy_into(self, progress).await?;
        source.close().await;
        self.remember_backup(backup).await?;
        Ok(Copied { kept_out: copied.kept_out + withdrawn, ..copied })
    }
}
