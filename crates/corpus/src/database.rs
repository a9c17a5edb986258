//! SQLite or PostgreSQL, behind one set of queries.

use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::time::Duration;

use sqlx::any::AnyPoolOptions;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{Any, AnyConnection, AnyPool, ConnectOptions, Connection, Executor, Row};
use url::Url;

use crate::Error;
use crate::deadline::within;
use crate::disk::OnDisk;

/// Past this, a request is better told to try again.
const PATIENCE: Duration = Duration::from_secs(10);
/// To connect, begin or commit. It is longer than PostgreSQL's own limits below, which name their cause.
const TIME_TO_ANSWER: Duration = Duration::from_secs(15);
const TIME_FOR_A_PING: Duration = Duration::from_secs(4);
const READERS: u32 = 4;
/// `synchronous = FULL` syncs the log at each commit; with less, a power cut could lose an acknowledged clip.
const SQLITE_SETTINGS: &str = "PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
                               PRAGMA cache_size = -12000; PRAGMA secure_delete = ON";
/// Only `off` would acknowledge what is not yet on disk; the stricter settings stay as the server has them.
/// A replica that hangs must not keep the write lock.
const POSTGRES_SETTINGS: &str = "SET idle_in_transaction_session_timeout = '10s'; SET lock_timeout = '10s';
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

#[derive(Clone)]
pub struct Database {
    pub readers: AnyPool,
    /// On SQLite, one connection: queueing for it is fairer than queueing for the database's lock.
    /// On PostgreSQL, two: one that has gone silent then stops no one.
    writer: AnyPool,
    /// Deleting audio waits for the store, which may be far away, so on PostgreSQL it has connections of its own.
    deleter: AnyPool,
    is_postgres: bool,
    pub file: Option<OnDisk>,
}

pub struct Transaction {
    open: sqlx::Transaction<'static, Any>,
    deadline: Duration,
}

impl Database {
    /// `file` is an absolute path.
    pub async fn local(file: &Path) -> Result<Self, Error> {
        // sqlx's own URL of a path leaves `%` as it is, and then decodes it.
        let file = Url::from_file_path(file).map_err(|()| Error::DatabaseUrl)?;
        Self::at(&format!("sqlite://{}?mode=rwc", file.path())).await
    }

    /// Opens a copy of `original`, which is only read: it may be on a read-only disk, or of an older version.
    pub async fn copy_of(original: &Path, copy: &Path) -> Result<Self, Error> {
        // Even to read, SQLite would make a log beside it, unless it is told that there is none.
        let has_log = original.with_extension("db-wal").exists();
        let options = SqliteConnectOptions::new().filename(original).read_only(true).immutable(!has_log);
        let mut connection = options.connect().await?;
        sqlx::query("VACUUM INTO $1").bind(copy.to_string_lossy().into_owned()).execute(&mut connection).await?;
        connection.close().await?;
        Self::local(copy).await
    }

    pub async fn at(url: &str) -> Result<Self, Error> {
        let is_postgres = match url.split_once(':') {
            Some(("postgres" | "postgresql", _)) => true,
            Some(("sqlite", _)) => false,
            _ => return Err(Error::DatabaseUrl),
        };
        sqlx::any::install_default_drivers();
        // A pool retries until its time is up, and then names no cause.
        within(TIME_TO_ANSWER, AnyConnection::connect(url)).await?.close().await?;
        let pool = |connections| {
            let options = if is_postgres { postgres_pool() } else { pool_with(SQLITE_SETTINGS) };
            options.max_connections(connections).connect_lazy(url)
        };
        let writer = pool(if is_postgres { 2 } else { 1 })?;
        sqlx::migrate!().run(&writer).await?;
        if !is_postgres {
            // Left in the log, the new tables would need room just when a withdrawal on a full disk has none.
            sqlx::query("PRAGMA wal_checkpoint(PASSIVE)").execute(&writer).await?;
        }
        let (deleter, file) = match is_postgres {
            true => (pool(2)?, None),
            false => (writer.clone(), OnDisk::at(url.parse::<SqliteConnectOptions>()?.get_filename()).ok()),
        };
        Ok(Self { readers: pool(READERS)?, writer, deleter, is_postgres, file })
    }

    /// Writers take turns, across all processes and replicas, so what one reads stays true until it commits.
    pub async fn write(&self) -> Result<Transaction, Error> {
        let begin = if self.is_postgres { "BEGIN; SELECT pg_advisory_xact_lock(5450)" } else { "BEGIN IMMEDIATE" };
        self.begin(&self.writer, begin).await
    }

    /// For deleting the audio with that hash. On PostgreSQL it holds up no writer, only [`Self::await_deletion`].
    pub async fn begin_deletion(&self, hash: &str) -> Result<Transaction, Error> {
        if !self.is_postgres {
            return self.write().await;
        }
        let begin = "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '60s'";
        let mut transaction = self.begin(&self.deleter, begin).await?;
        let lock = sqlx::query("SELECT 1 FROM pg_advisory_xact_lock(5451, hashtext($1))").bind(hash);
        within(TIME_TO_ANSWER, lock.execute(&mut *transaction)).await?;
        Ok(transaction)
    }

    /// After a commit, waits for any deletion of that audio that began before it. On SQLite, the commit has waited.
    pub async fn await_deletion(&self, hash: &str) -> Result<(), Error> {
        if self.is_postgres {
            let lock = sqlx::query("SELECT 1 FROM pg_advisory_xact_lock_shared(5451, hashtext($1))");
            within(TIME_TO_ANSWER, lock.bind(hash).execute(&self.readers)).await?;
        }
        Ok(())
    }

    /// Sees the database as it stood at its first query, and holds no writer up.
    pub async fn snapshot(&self) -> Result<Transaction, Error> {
        let begin = match self.is_postgres {
            true => "BEGIN ISOLATION LEVEL REPEATABLE READ; SET LOCAL idle_in_transaction_session_timeout = 0",
            false => "BEGIN",
        };
        self.begin(&self.readers, begin).await
    }

    /// What tells this corpus's exports and backups from another's. It has one from its first campaign on.
    pub async fn corpus_id(&self) -> Result<Option<String>, Error> {
        Ok(sqlx::query_scalar("SELECT corpus FROM campaign").fetch_optional(&self.readers).await?)
    }

    /// Fails unless it could be written now. It changes nothing.
    pub async fn probe(&self) -> Result<(), Error> {
        let mut transaction = self.write().await?;
        sqlx::query("UPDATE campaign SET only_row = 1 WHERE only_row = 0").execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// SQLite's log holds the old pages of what was erased. Gives whether it is empty now, which a long read prevents.
    pub async fn empty_log(&self) -> Result<bool, Error> {
        if self.is_postgres {
            return Ok(true);
        }
        // Every writer waits for as long as this does.
        let mut writer = self.writer.acquire().await?;
        writer.execute("PRAGMA busy_timeout = 250").await?;
        let checkpoint = writer.fetch_one("PRAGMA wal_checkpoint(TRUNCATE)").await;
        writer.execute(SQLITE_SETTINGS).await?;
        Ok(checkpoint?.try_get::<i64, _>("busy")? == 0)
    }

    pub async fn close(&self) {
        let closing = async {
            self.readers.close().await;
            self.deleter.close().await;
            self.writer.close().await;
        };
        _ = tokio::time::timeout(self.deadline(TIME_FOR_A_PING), closing).await;
    }

    async fn begin(&self, pool: &AnyPool, statement: &'static str) -> Result<Transaction, Error> {
        self.file.iter().try_for_each(OnDisk::require_in_place)?;
        let deadline = self.deadline(TIME_TO_ANSWER);
        Ok(Transaction { open: within(deadline, pool.begin_with(statement)).await?, deadline })
    }

    /// SQLite cannot go silent, and a large commit to a slow disk must be let finish.
    fn deadline(&self, on_postgres: Duration) -> Duration {
        if self.is_postgres { on_postgres } else { Duration::MAX }
    }
}

impl Transaction {
    /// After an error, it may have happened all the same.
    pub async fn commit(self) -> Result<(), sqlx::Error> {
        within(self.deadline, self.open.commit()).await
    }
}

impl Deref for Transaction {
    type Target = AnyConnection;

    fn deref(&self) -> &AnyConnection {
        &self.open
    }
}

impl DerefMut for Transaction {
    fn deref_mut(&mut self) -> &mut AnyConnection {
        &mut self.open
    }
}

fn pool_with(settings: &'static str) -> AnyPoolOptions {
    AnyPoolOptions::new()
        .acquire_timeout(PATIENCE)
        .test_before_acquire(false)
        .after_connect(move |connection, _| Box::pin(async move { connection.execute(settings).await.map(drop) }))
}

/// The pool's own pings have no deadline, so a silent connection would keep its place for good.
fn postgres_pool() -> AnyPoolOptions {
    async fn ping(connection: &mut AnyConnection) -> Result<bool, sqlx::Error> {
        within(TIME_FOR_A_PING, connection.ping()).await.map(|()| true)
    }
    pool_with(POSTGRES_SETTINGS).after_release(|connection, _| Box::pin(ping(connection))).before_acquire(
        |connection, about| {
            Box::pin(async move { Ok(about.idle_for < Duration::from_millis(100) || ping(connection).await?) })
        },
    )
}
