//! `sayso backup` and `sayso restore`. A backup is a data folder like any other.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use sayso_corpus::{Copied, Corpus, Place};

use crate::data::Data;
use crate::output::{count, print, require_whole, tracker};

const DRAFT: &str = "unfinished-backup-";
const DATA: &str = "data";
const LOCK: &str = "lock";

#[derive(Args)]
pub struct Backup {
    /// A new or empty folder
    #[arg(value_name = "DIR")]
    destination: PathBuf,
    #[command(flatten)]
    data: Data,
}

#[derive(Args)]
pub struct Restore {
    /// A folder that `sayso backup` wrote
    #[arg(value_name = "DIR")]
    backup: PathBuf,
    /// A later backup, or what is left of the data folder, whose withdrawals hold too. It may be given many times
    #[arg(long, value_name = "DIR")]
    withdrawals_from: Vec<PathBuf>,
    #[command(flatten)]
    data: Data,
}

impl Backup {
    pub fn run(self) -> Result<()> {
        let (destination, name) = (std::path::absolute(&self.destination)?, self.destination.display());
        let is_free = fs::read_dir(&destination).map_or(!destination.exists(), |mut entries| entries.next().is_none());
        ensure!(is_free, "{name} is not empty; each backup needs a folder of its own");
        self.data.require()?;
        let parent = sayso_corpus::private_folder(destination.parent().unwrap_or(&destination))?;
        remove_abandoned_drafts(&parent)?;
        // It gets its name only when it is whole. It outlives the runtime, whose last writes would bring it back.
        let draft = tempfile::Builder::new().prefix(DRAFT).tempdir_in(parent)?;
        let lock = fs::File::create(draft.path().join(LOCK))?;
        // On a disk that has no locks, no other backup gets one either.
        _ = lock.try_lock();
        let copied = self.copy(&draft.path().join(DATA), &destination)?;
        print(format_args!("Backed up the database and {} of audio into {name}.", count(copied.files, "file")))?;
        require_whole(&copied.lost)
    }

    #[tokio::main]
    async fn copy(&self, draft: &Path, destination: &Path) -> Result<Copied> {
        let corpus = self.data.open_with_audio().await?;
        let copied = unless_stopped(async {
            let backup = Corpus::open(&Place::folder(draft)).await?;
            let copied = corpus.copy_into(&backup, tracker("files")).await?;
            backup.close().await;
            Ok(copied)
        })
        .await?;
        fs::rename(draft, destination).with_context(|| format!("cannot make {}", self.destination.display()))?;
        // As on a full disk, which is when a backup is most wanted.
        if let Err(error) = corpus.remember_backup(destination).await {
            eprintln!("This backup may not be told of later withdrawals: {error}");
        }
        corpus.close().await;
        Ok(copied)
    }
}

impl Restore {
    #[tokio::main]
    pub async fn run(self) -> Result<()> {
        let name = self.backup.display();
        ensure!(Place::folder(&self.backup).exists(), "{name} is not a backup: it has no sayso.db");
        for other in &self.withdrawals_from {
            let is_data = Place::folder(other).exists() || other.join("withdrawn").is_dir();
            ensure!(is_data, "{} is neither a backup nor a data folder", other.display());
        }
        let corpus = self.data.open_with_audio().await?;
        let restoring = async { Ok(corpus.restore(&self.backup, &self.withdrawals_from, tracker("files")).await?) };
        let copied = unless_stopped(restoring).await.with_context(|| format!("cannot restore {name}"))?;
        corpus.close().await;
        if copied.was_empty {
            eprintln!(
                "Withdrawals were looked for in the store, in the backup and in the folders beside it. If the backup \
                 was out of the server's reach, restore again with --withdrawals-from and the newest data that is left."
            );
        } else {
            eprintln!(
                "What was there already has stayed as it was, with its reviews and its campaign. Only an empty place becomes a copy."
            );
        }
        if copied.kept_out > 0 {
            eprintln!("Left out {} that their speakers have withdrawn since.", count(copied.kept_out, "file"));
        }
        print(format_args!("Restored {} of audio into {}.", count(copied.files, "file"), self.data.name()))?;
        require_whole(&copied.lost)
    }
}

/// Ctrl-C and SIGTERM become an error, so that temporary files are removed.
async fn unless_stopped<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::select! {
        biased;
        () = sayso_server::asked_to_stop()? => bail!("stopped before it was done"),
        outcome = work => outcome,
    }
}

/// A backup that was killed leaves voices where no withdrawal finds them. One that still runs holds its lock.
fn remove_abandoned_drafts(parent: &Path) -> Result<()> {
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    for draft in
        entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(DRAFT)).map(|entry| entry.path())
    {
        let is_unlocked = || {
            fs::File::options()
                .append(true)
                .create(true)
                .open(draft.join(LOCK))
                .is_ok_and(|lock| lock.try_lock().is_ok())
        };
        if draft.join(DATA).is_dir() && is_unlocked() {
            fs::remove_dir_all(&draft).with_context(|| format!("cannot remove {}", draft.display()))?;
            eprintln!("Removed {}, which an interrupted backup had left.", draft.display());
        }
    }
    Ok(())
}
