//! Backing up and restoring are one job: copying a corpus into another, whatever each is kept in.

use std::collections::HashSet;

use futures::{StreamExt, TryStreamExt};
use sqlx::any::{AnyRow, AnyTypeInfoKind};
use sqlx::{AnyConnection, AssertSqlSafe, Column, Row, ValueRef};

use crate::key::Key;
use crate::quality::{self, Scope};
use crate::{AT_ONCE, Corpus, Error, check, notices, withdrawal};

/// Each after those that it refers to. Leases last minutes and erasures are of audio that is not copied, so both are left out.
const TABLES: [&str; 21] = [
    "campaign",
    "words",
    "spellings",
    "terms",
    "speakers",
    "withdrawals",
    "later_receipts",
    "revisions",
    "earlier_prompts",
    "consents",
    "links",
    "clips",
    "answers",
    "speaker_fields",
    "taught_words",
    "numbers",
    "noises",
    "tombstones",
    "exports",
    "exported",
    "backups",
];
/// So that a server which runs on the destination gets its turns to write.
const ROWS_AT_ONCE: usize = 1000;

#[derive(Debug, Default)]
pub struct Copied {
    pub files: usize,
    /// Taken back by their speakers since.
    pub kept_out: usize,
    /// The destination knew no speaker, and so no withdrawal.
    pub was_empty: bool,
    /// The paths of audio that is missing or damaged. Those clips are left out.
    pub lost: Vec<String>,
}

impl Corpus {
    /// Copies the corpus as it stands at one moment. What `target` already has stays as it is.
    pub async fn copy_into(&self, target: &Corpus, progress: impl Fn(usize, usize)) -> Result<Copied, Error> {
        let mut source = self.database.snapshot().await?;
        let was_empty = target.make_way_for(&mut source).await?;
        if !was_empty {
            withdrawal::heed(&target.database, &notices::in_database(&self.database).await?).await?;
        }
        let taken_back: HashSet<String> = sqlx::query_scalar(
            "SELECT hash FROM tombstones UNION SELECT id FROM speakers WHERE withdrawn_at IS NOT NULL",
        )
        .fetch(&target.database.readers)
        .try_collect()
        .await?;
        let (left_out, keys): (Vec<Key>, Vec<Key>) = (check::keys(&mut source).await?.into_iter())
            .partition(|key| key.speaker.iter().chain([&key.hash]).any(|name| taken_back.contains(name)));
        let mut copied = Copied { kept_out: left_out.len(), was_empty, ..Copied::default() };

        let mut left_out: HashSet<Key> = left_out.into_iter().collect();
        let copy = async |key| (key, self.copy_audio(key, target).await);
        let mut files = futures::stream::iter(&keys).map(copy).buffered(AT_ONCE);
        while let Some((key, outcome)) = files.next().await {
            let is_there = Self::or_lost(outcome, &mut copied.lost)?.is_some();
            copied.files += usize::from(is_there);
            left_out.extend((!is_there).then(|| key.clone()));
            progress(copied.files, keys.len());
        }
        // A clip that the destination has already keeps the answers that it has there.
        let mut new_clips = HashSet::new();
        for table in TABLES {
            let rows = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}"))).fetch(&mut *source);
            let mut batches = rows.try_chunks(ROWS_AT_ONCE).map_err(|failed| failed.1);
            while let Some(batch) = batches.try_next().await? {
                let mut transaction = target.database.write().await?;
                for row in &batch {
                    let is_wanted = match table {
                        "clips" | "noises" => !left_out.contains(&key_in(row)),
                        "answers" => new_clips.contains(&row.try_get::<String, _>("clip")?),
                        _ => true,
                    };
                    if is_wanted && insert(&mut transaction, table, row).await? && table == "clips" {
                        new_clips.insert(row.try_get::<String, _>("id")?);
                    }
                }
                transaction.commit().await?;
            }
        }
        if !was_empty {
            target.reconcile(&mut source).await?;
        }
        target.publish_withdrawals().await?;
        Ok(copied)
    }

    /// Gives whether it is empty. A campaign that no one has taken part in gives way to the one that comes.
    async fn make_way_for(&self, source: &mut AnyConnection) -> Result<bool, Error> {
        let mut transaction = self.database.write().await?;
        let is_empty = sqlx::query("SELECT 1 FROM speakers LIMIT 1").fetch_optional(&mut *transaction).await?.is_none();
        let id = || sqlx::query_scalar::<_, String>("SELECT corpus FROM campaign");
        if is_empty {
            for clear in ["DELETE FROM campaign", "DELETE FROM spellings", "DELETE FROM words"] {
                sqlx::query(clear).execute(&mut *transaction).await?;
            }
        } else if id().fetch_optional(source).await? != id().fetch_optional(&mut *transaction).await? {
            return Err(Error::OtherCorpus("the destination".into()));
        }
        transaction.commit().await?;
        Ok(is_empty)
    }

    /// A withdrawal or a revocation holds whichever of the two knew of it, and the rules are the destination's.
    async fn reconcile(&self, source: &mut AnyConnection) -> Result<(), Error> {
        let withdrawn = sqlx::query_as("SELECT id, withdrawn_at FROM speakers WHERE withdrawn_at IS NOT NULL");
        let speakers: Vec<(String, i64)> = withdrawn.fetch_all(&self.database.readers).await?;
        for (speaker, when) in speakers {
            self.withdraw_here(&speaker, when).await?;
        }
        let revoked = sqlx::query_scalar::<_, String>("SELECT id FROM links WHERE revoked_at IS NOT NULL");
        for link in revoked.fetch_all(source).await? {
            self.revoke(&link).await?;
        }
        let mut transaction = self.database.write().await?;
        quality::judge(&mut transaction, Scope::All).await?;
        Ok(transaction.commit().await?)
    }
}

fn key_in(row: &AnyRow) -> Key {
    let text = |column| row.try_get::<String, _>(column).ok();
    Key {
        speaker: text("speaker"),
        hash: text("hash").unwrap_or_default(),
        extension: text("extension").unwrap_or_default(),
    }
}

/// Gives whether it was new.
async fn insert(database: &mut AnyConnection, table: &str, row: &AnyRow) -> Result<bool, Error> {
    // A null has no type that both databases agree on, so its column is left out.
    let is_given = |place: usize| row.try_get_raw(place).is_ok_and(|value| !value.is_null());
    let columns: Vec<_> = row.columns().iter().filter(|column| is_given(column.ordinal())).collect();
    let names: Vec<_> = columns.iter().map(|column| format!("\"{}\"", column.name().replace('"', "\"\""))).collect();
    let places: Vec<_> = (1..=names.len()).map(|place| format!("${place}")).collect();
    let sql =
        format!("INSERT INTO {table} ({}) VALUES ({}) ON CONFLICT DO NOTHING", names.join(", "), places.join(", "));
    let mut query = sqlx::query(AssertSqlSafe(sql));
    for place in columns.into_iter().map(Column::ordinal) {
        query = match row.try_get_raw(place)?.type_info().kind() {
            AnyTypeInfoKind::Text => query.bind(row.try_get::<String, _>(place)?),
            AnyTypeInfoKind::Double | AnyTypeInfoKind::Real => query.bind(row.try_get::<f64, _>(place)?),
            _ => query.bind(row.try_get::<i64, _>(place)?),
        };
    }
    Ok(query.execute(database).await?.rows_affected() == 1)
}
