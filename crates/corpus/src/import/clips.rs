//! Stores imported files, through the same checks as an upload.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, TryStreamExt};
use sayso_campaign::wire::Manifest;
use sayso_campaign::wire::admin::ImportOptions;
use sayso_campaign::{Campaign, SpeakerId, Timings};
use sqlx::AnyConnection;
use uuid::Uuid;

use super::names::{ClipName, Name, Said, UNNAMED, Words};
use super::saved_zip::SavedZip;
use super::sources::{File, LARGEST_CLIP};
use crate::campaigns::add_terms;
use crate::clips::{self, Provenance};
use crate::key::Key;
use crate::quality::{self, Scope};
use crate::{AT_ONCE, Corpus, Error, NewClip, Stored, Upload, audio, hash};

/// Clips to a commit. With more, the decoders would run out of work while it is made.
const BATCH: usize = AT_ONCE;

#[derive(Debug)]
pub enum Outcome {
    Added {
        names_its_speaker: bool,
        has_a_licence: bool,
    },
    Noise,
    /// It is there already, or every export makes it anew.
    Known,
    /// Its speaker has taken it back.
    Withdrawn,
    UnlistedWord(String),
    Bad(Error),
}

pub struct Import {
    corpus: Corpus,
    pub words: Arc<Words>,
    zips: Vec<SavedZip>,
    /// Of the clips that no manifest speaks for.
    licence: String,
    source: String,
    clip: Duration,
    is_reviewed: bool,
}

enum Prepared {
    Ready(ClipName, Upload),
    Done(Outcome),
}

impl Corpus {
    pub(super) async fn begin_import(
        &self,
        campaign: &Campaign,
        manifests: Vec<File>,
        options: &ImportOptions,
    ) -> Result<Import, Error> {
        let words = sqlx::query_as("SELECT label, prompt FROM words").fetch_all(&self.database.readers).await?;
        let salt: String = sqlx::query_scalar("SELECT salt FROM campaign").fetch_one(&self.database.readers).await?;
        let mut zips: Vec<_> = manifests.into_iter().map(SavedZip::read).collect();
        self.compare(&mut zips).await?;
        Ok(Import {
            corpus: self.clone(),
            words: Words::new(&words, &campaign.language, salt).into(),
            zips,
            licence: options.licence.trim().into(),
            source: options.source.trim().into(),
            clip: campaign.timings.clip(),
            is_reviewed: options.reviewed,
        })
    }
}

impl Import {
    /// Reports on each file, in order. It stops only if the database or the store fails.
    pub async fn run(
        self,
        files: impl Iterator<Item = File>,
        mut report: impl FnMut(&str, Outcome),
    ) -> Result<(), Error> {
        let import = Arc::new(self);
        let prepare = |File { path, content, said }| {
            let import = import.clone();
            let task = tokio::spawn(async move {
                import.prepare(&path, said.as_ref(), content).await.map(|prepared| (path, prepared))
            });
            async { task.await? }
        };
        let mut prepared = futures::stream::iter(files).map(prepare).buffered(AT_ONCE);
        let (mut batch, mut bytes) = (Vec::new(), 0);
        loop {
            let next = prepared.try_next().await?;
            let is_last = next.is_none();
            bytes += if let Some((_, Prepared::Ready(_, upload))) = &next { upload.bytes.len() } else { 0 };
            batch.extend(next);
            if is_last || batch.len() == BATCH || bytes > LARGEST_CLIP {
                import
                    .commit(std::mem::take(&mut batch))
                    .await?
                    .into_iter()
                    .for_each(|(path, outcome)| report(&path, outcome));
                bytes = 0;
            }
            if is_last {
                break;
            }
        }
        for manifest in import.zips.iter().filter(|zip| !zip.is_replaced).flat_map(|zip| &zip.manifest) {
            import.corpus.enrol(manifest).await?;
        }
        Ok(())
    }

    fn zip_of(&self, path: &str) -> Option<&SavedZip> {
        self.zips.iter().find(|zip| zip.holds(path))
    }

    async fn prepare(
        &self,
        path: &str,
        said: Option<&Said>,
        content: std::io::Result<Vec<u8>>,
    ) -> Result<Prepared, Error> {
        let content = match self.zip_of(path) {
            Some(SavedZip { manifest: Err(cause), .. }) => Err(std::io::Error::other(cause.clone())),
            Some(SavedZip { is_replaced: true, .. }) => return Ok(Prepared::Done(Outcome::Known)),
            _ => content,
        };
        let outcome = match (self.words.read(path, said), content) {
            (Err(word), _) => Outcome::UnlistedWord(word),
            (_, Err(error)) => Outcome::Bad(error.into()),
            (Ok(Name::GeneratedNoise), _) => Outcome::Known,
            (Ok(Name::Noise(name)), Ok(bytes)) => match self.corpus.add_noise(&name, bytes.into()).await {
                Ok(Stored::Now) => Outcome::Noise,
                Ok(Stored::Already) => Outcome::Known,
                Err(error @ (Error::Audio(_) | Error::TooShort(_))) => Outcome::Bad(error),
                Err(error) => return Err(error),
            },
            (Ok(Name::Clip(name)), Ok(bytes)) => {
                match Upload::file(bytes.into(), Duration::from_millis(10)..=Timings::LONGEST_TAKE, Some(self.clip))
                    .await
                {
                    Ok(upload) => return self.put(path, name, upload).await,
                    Err(error) => Outcome::Bad(error),
                }
            }
        };
        Ok(Prepared::Done(outcome))
    }

    async fn put(&self, path: &str, name: ClipName, mut upload: Upload) -> Result<Prepared, Error> {
        if let Some(outcome) = obstacle(&mut *self.corpus.database.readers.acquire().await?, &name, &upload).await? {
            // It may have been imported before without saying that it was reviewed, whose it is, or which take.
            let says_more = self.is_reviewed || self.gives_terms() || !name.speaker_name.is_empty();
            let is_news = (says_more || self.zip_of(path).is_some()) && matches!(outcome, Outcome::Known);
            return Ok(if is_news { Prepared::Ready(name, upload) } else { Prepared::Done(outcome) });
        }
        let key = upload.key(Some(name.speaker.as_str()));
        self.corpus.write_audio(&key, &upload.bytes, upload.cut.take()).await?;
        Ok(Prepared::Ready(name, upload))
    }

    async fn commit(&self, batch: Vec<(String, Prepared)>) -> Result<Vec<(String, Outcome)>, Error> {
        let (mut outcomes, mut added, mut unwanted) = (Vec::new(), Vec::new(), Vec::new());
        let (mut known_terms, mut named) = (HashSet::new(), HashSet::new());
        let mut transaction = self.corpus.database.write().await?;
        for (path, prepared) in batch {
            let outcome = match prepared {
                Prepared::Done(outcome) => outcome,
                Prepared::Ready(name, upload) => {
                    let key = upload.key(Some(name.speaker.as_str()));
                    let (fingerprint, file_hash) = (upload.fingerprint.clone(), upload.hash.clone());
                    let outcome = if let Some(outcome) = obstacle(&mut transaction, &name, &upload).await? {
                        if !audio::is_in_use(&mut transaction, &key).await? {
                            unwanted.push(key);
                        }
                        outcome
                    } else {
                        unwanted.extend(take_from_the_unnamed(&mut transaction, &name, &fingerprint).await?);
                        added.push((key, upload.bytes.clone()));
                        let has_a_licence = self.add(&mut transaction, &path, &name, upload, &mut known_terms).await?;
                        Outcome::Added { names_its_speaker: name.names_its_speaker, has_a_licence }
                    };
                    if matches!(outcome, Outcome::Known) && self.gives_terms() {
                        let version = self.add_terms(&mut transaction, None, &mut known_terms).await?;
                        put_under_terms(&mut transaction, &name, &fingerprint, &version).await?;
                    }
                    if !name.speaker_name.is_empty() && named.insert(name.speaker.clone()) {
                        note_name(&mut transaction, &name).await?;
                    }
                    if let Some(take) = self.zip_of(&path).and_then(|zip| zip.entry(&path)?.id) {
                        tie_to_take(&mut transaction, &name, &file_hash, take).await?;
                    }
                    if self.is_reviewed {
                        mark_as_reviewed(&mut transaction, &name, &fingerprint).await?;
                    }
                    outcome
                }
            };
            outcomes.push((path, outcome));
        }
        quality::judge(&mut transaction, Scope::New).await?;
        self.corpus.commit_rows(transaction, added, &unwanted).await?;
        Ok(outcomes)
    }

    fn gives_terms(&self) -> bool {
        !self.licence.is_empty() || !self.source.is_empty()
    }

    /// Gives their version. It is worked out here, so that a manifest cannot claim that of other terms.
    async fn add_terms(
        &self,
        database: &mut AnyConnection,
        manifest: Option<&Manifest>,
        known: &mut HashSet<String>,
    ) -> Result<String, Error> {
        let (consent, licence, source) = match manifest {
            Some(given) => (given.consent.as_str(), &given.licence, ""),
            None => ("", &self.licence, self.source.as_str()),
        };
        let version =
            Campaign::version_of(licence, &if source.is_empty() { consent.into() } else { format!("\n{source}") });
        if known.insert(version.clone()) {
            add_terms(database, &version, consent, licence, source).await?;
        }
        Ok(version)
    }

    /// Gives whether its licence is known.
    async fn add(
        &self,
        database: &mut AnyConnection,
        path: &str,
        name: &ClipName,
        upload: Upload,
        known_terms: &mut HashSet<String>,
    ) -> Result<bool, Error> {
        let ClipName { speaker, word, .. } = name;
        let zip = self.zip_of(path);
        let manifest = zip
            .into_iter()
            .chain(&self.zips)
            .flat_map(|zip| &zip.manifest)
            .find(|manifest| manifest.speaker == *speaker);
        let consent_version = &self.add_terms(database, manifest, known_terms).await?;
        let has_a_licence = manifest.is_some() || !self.licence.is_empty();
        // Only the unnamed one can have withdrawn and still get here, and is no one in particular.
        let add_speaker =
            sqlx::query("INSERT INTO speakers (id) VALUES ($1) ON CONFLICT (id) DO UPDATE SET withdrawn_at = NULL");
        add_speaker.bind(speaker.as_str()).execute(&mut *database).await?;

        let listed = zip.and_then(|zip| zip.entry(path));
        let (capture, prompt) = listed.map(|clip| (clip.capture, clip.prompt.clone())).unwrap_or_default();
        let id: Uuid = hash(format!("{speaker}/{word}/{}", upload.hash))[..32].parse().expect("32 hex digits");
        let origin = if name.is_from_the_original_app { "original_app" } else { "import" };
        let clip = NewClip { id, slot: id, revision: None, word: word.clone(), prompt, capture, upload };
        clips::insert(database, &clip, Provenance { speaker, consent_version, origin }).await?;

        let Some(number) = name.number.map(i64::from) else { return Ok(has_a_licence) };
        let claim =
            sqlx::query("INSERT INTO numbers (speaker, word, number) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
        if claim.bind(speaker.as_str()).bind(word).bind(number).execute(&mut *database).await?.rows_affected() == 1 {
            sqlx::query("UPDATE clips SET number = $2 WHERE id = $1")
                .bind(id.to_string())
                .bind(number)
                .execute(database)
                .await?;
        }
        Ok(has_a_licence)
    }
}

/// A file that names no speaker is known if anyone has that audio.
async fn obstacle(database: &mut AnyConnection, name: &ClipName, upload: &Upload) -> Result<Option<Outcome>, Error> {
    let (known, withdrawn): (i64, i64) = sqlx::query_as(
        "SELECT (SELECT COUNT(CASE WHEN speaker = COALESCE($1, speaker) AND word = $2 THEN 1 END) FROM clips WHERE fingerprint = $4)
                + (SELECT COUNT(*) FROM clips WHERE speaker = $5 AND hash = $3 AND word = $2),
                (SELECT COUNT(withdrawn_at) FROM speakers WHERE id = $1)
                + (SELECT COUNT(*) FROM tombstones WHERE hash IN ($3, $4))",
    )
    .bind(name.names_its_speaker.then(|| name.speaker.to_string()))
    .bind(&name.word)
    .bind(&upload.hash)
    .bind(&upload.fingerprint)
    .bind(name.speaker.as_str())
    .fetch_one(database)
    .await?;
    Ok((known > 0).then_some(Outcome::Known).or((withdrawn > 0).then_some(Outcome::Withdrawn)))
}

/// A file that now names its speaker replaces its earlier import. Gives the audio of that.
async fn take_from_the_unnamed(
    database: &mut AnyConnection,
    name: &ClipName,
    fingerprint: &str,
) -> Result<Vec<Key>, Error> {
    // `||` keeps SQLite to the index of fingerprints: the unnamed speaker may have most of the clips.
    let query = sqlx::query_as(
        "DELETE FROM clips WHERE fingerprint = $1 AND speaker || word = $2 RETURNING speaker, hash, extension",
    );
    Ok(query.bind(fingerprint).bind(format!("{}{}", SpeakerId::from(UNNAMED), name.word)).fetch_all(database).await?)
}

/// A clip of a saved ZIP has its take's id for a slot, by which a later ZIP says whether it stays.
async fn tie_to_take(database: &mut AnyConnection, name: &ClipName, hash: &str, take: Uuid) -> Result<(), Error> {
    let query = sqlx::query(
        "UPDATE clips SET slot = $4 WHERE speaker = $1 AND hash = $2 AND word = $3 AND origin = 'import'
         AND NOT EXISTS (SELECT 1 FROM clips WHERE speaker = $1 AND slot = $4)",
    );
    let query = query.bind(name.speaker.as_str()).bind(hash).bind(&name.word).bind(take.to_string());
    Ok(query.execute(database).await.map(drop)?)
}

async fn mark_as_reviewed(database: &mut AnyConnection, name: &ClipName, fingerprint: &str) -> Result<(), Error> {
    let query = sqlx::query(
        "UPDATE clips SET was_reviewed = 1, verdict = 'new'
         WHERE fingerprint = $1 AND speaker || word = $2 AND NOT EXISTS (SELECT 1 FROM answers WHERE clip = clips.id)",
    );
    Ok(query.bind(fingerprint).bind(format!("{}{}", name.speaker, name.word)).execute(database).await.map(drop)?)
}

/// Terms that a speaker agreed to are never replaced.
async fn put_under_terms(
    database: &mut AnyConnection,
    name: &ClipName,
    fingerprint: &str,
    version: &str,
) -> Result<(), Error> {
    let query = sqlx::query(
        "UPDATE clips SET consent_version = $3 WHERE fingerprint = $1 AND speaker || word = $2
         AND EXISTS (SELECT 1 FROM terms WHERE version = consent_version AND consent = '')",
    );
    let query = query.bind(fingerprint).bind(format!("{}{}", name.speaker, name.word)).bind(version);
    Ok(query.execute(database).await.map(drop)?)
}

async fn note_name(database: &mut AnyConnection, name: &ClipName) -> Result<(), Error> {
    let query = sqlx::query("UPDATE speakers SET imported_as = $2 WHERE id = $1 AND withdrawn_at IS NULL");
    Ok(query.bind(name.speaker.as_str()).bind(name.speaker_name.replace('\0', "")).execute(database).await.map(drop)?)
}
