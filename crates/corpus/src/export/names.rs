//! The n of `<speaker>_nohash_<n>`: a clip keeps it, and no other audio ever gets it.

use std::collections::HashMap;
use std::path::Path;

use futures::TryStreamExt;

use super::Options;
use super::ledger::{Ledger, checksum_of};
use crate::{Corpus, Error};

/// A speaker, a word and a number.
type Name = (String, String, i64);

impl Corpus {
    /// At its first export, so that clips which never get that far leave no gaps.
    pub(super) async fn number_clips(&self, options: Options) -> Result<(), Error> {
        let mut transaction = self.database.write().await?;
        let numbered = sqlx::query(
            "UPDATE clips SET number = fresh.number FROM (
               SELECT id, ROW_NUMBER() OVER (PARTITION BY speaker, word ORDER BY received_at, id) + COALESCE(
                 (SELECT MAX(number) FROM numbers WHERE speaker = clips.speaker AND word = clips.word), -1) AS number
               FROM clips WHERE number IS NULL AND verdict IN ('accepted', $1)
             ) AS fresh WHERE fresh.id = clips.id",
        );
        if numbered.bind(options.also()).execute(&mut *transaction).await?.rows_affected() > 0 {
            let used = "INSERT INTO numbers SELECT speaker, word, number FROM clips WHERE number IS NOT NULL ON CONFLICT DO NOTHING";
            sqlx::query(used).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// For before an export into that folder. A restored database knows none of the names that were given since
    /// its backup, and would give them again; the folder knows.
    pub async fn take_names_from(&self, folder: &Path) -> Result<(), Error> {
        let corpus = self.database.corpus_id().await?;
        let Some(ledger) = Ledger::read(folder)?.filter(|ledger| Some(&ledger.corpus) == corpus.as_ref()) else {
            return Ok(());
        };
        let paths = ledger.files.iter().chain(ledger.audio.keys());
        let mut unknown: HashMap<Name, _> =
            paths.filter_map(|path| Some((name_at(path)?, ledger.audio.get(path)))).collect();

        let mut snapshot = self.database.snapshot().await?;
        let (mut misnamed, mut unnamed) = (Vec::new(), HashMap::new());
        let mut clips = sqlx::query_as::<_, (String, String, String, Option<i64>, String)>(
            "SELECT id, speaker, word, number, hash FROM clips",
        )
        .fetch(&mut *snapshot);
        while let Some((id, speaker, word, number, hash)) = clips.try_next().await? {
            let audio = checksum_of(&hash);
            if let Some(number) = number {
                match unknown.remove(&(speaker.clone(), word.clone(), number)) {
                    Some(Some(other)) if *other != audio => misnamed.push(id.clone()),
                    _ => continue,
                }
            }
            unnamed.insert((speaker, word, audio), id);
        }
        drop(clips);
        let used = sqlx::query_as::<_, Name>("SELECT speaker, word, number FROM numbers").fetch(&mut *snapshot);
        used.map_ok(|name| _ = unknown.remove(&name)).try_collect::<()>().await?;
        drop(snapshot);

        let mut transaction = self.database.write().await?;
        for id in misnamed {
            sqlx::query("UPDATE clips SET number = NULL WHERE id = $1").bind(id).execute(&mut *transaction).await?;
        }
        for ((speaker, word, number), audio) in unknown {
            let claim = sqlx::query(
                "INSERT INTO numbers SELECT id, label, $3 FROM speakers, words
                 WHERE id = $1 AND label = $2 AND withdrawn_at IS NULL ON CONFLICT DO NOTHING",
            );
            let claimed = claim.bind(&speaker).bind(&word).bind(number).execute(&mut *transaction).await?;
            if claimed.rows_affected() == 1
                && let Some(id) = audio.and_then(|audio| unnamed.remove(&(speaker, word, audio.clone())))
            {
                let name = sqlx::query("UPDATE clips SET number = $2 WHERE id = $1 AND number IS NULL");
                name.bind(id).bind(number).execute(&mut *transaction).await?;
            }
        }
        Ok(transaction.commit().await?)
    }
}

/// Reads a clip's path, in any format.
pub fn name_at(path: &str) -> Option<Name> {
    let mut parts = path.rsplit('/');
    let (stem, number) = parts.next()?.rsplit_once('.')?.0.rsplit_once("_nohash_")?;
    let (word, speaker) = match parts.next()? {
        "_unknown_" => stem.rsplit_once('_')?,
        "_background_noise_" => return None,
        word => (word, stem),
    };
    Some((speaker.into(), word.into(), number.parse().ok()?))
}
