//! Recordings of background noise, for a dataset's `_background_noise_`.

use std::sync::Arc;
use std::time::Duration;

use sayso_campaign::wire::admin::Noise;
use sayso_campaign::{caseless, label_for};

use crate::key::Key;
use crate::{Corpus, Error, Stored, Upload, upload};

pub const LARGEST_NOISE: usize = Noise::LARGEST_BYTES;
const SHORTEST: Duration = Duration::from_secs(2);
const LONGEST: Duration = Duration::from_secs(5 * 60);
pub(crate) const GENERATED: [&str; 2] = ["white_noise", "pink_noise"];

impl Corpus {
    /// It is called by what is usable of `name`.
    pub async fn add_noise(&self, name: &str, bytes: Arc<[u8]>) -> Result<Stored, Error> {
        let upload = Upload::file(bytes, SHORTEST..=LONGEST, None).await?;
        let key = upload.key(None);
        let record = async { Ok((self.record_noise(name, &upload).await?, None)) };
        self.add_audio(&key, upload.bytes.clone(), record).await
    }

    async fn record_noise(&self, name: &str, upload: &Upload) -> Result<Stored, Error> {
        let mut transaction = self.database.write().await?;
        let names: Vec<String> = sqlx::query_scalar("SELECT name FROM noises").fetch_all(&mut *transaction).await?;
        let taken: Vec<String> = names.iter().map(|name| caseless(name)).chain(GENERATED.map(Into::into)).collect();
        let wanted = label_for(name).unwrap_or_else(|| "noise".into());
        let mut names = std::iter::once(wanted.clone()).chain((2..).map(|number| format!("{wanted}_{number}")));
        let added = sqlx::query(
            "INSERT INTO noises (name, hash, extension, duration_ms) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
        )
        .bind(names.find(|name| !taken.contains(&caseless(name))))
        .bind(&upload.hash)
        .bind(upload.extension)
        .bind(upload.duration.as_millis() as i64)
        .execute(&mut *transaction)
        .await?;
        transaction.commit().await?;
        Ok(if added.rows_affected() == 1 { Stored::Now } else { Stored::Already })
    }

    pub async fn noises(&self) -> Result<Vec<Noise>, Error> {
        let query = sqlx::query_as("SELECT name, duration_ms FROM noises ORDER BY name");
        let rows: Vec<(String, i64)> = query.fetch_all(&self.database.readers).await?;
        Ok(rows.into_iter().map(|(name, length)| Noise { name, duration_ms: length as u32 }).collect())
    }

    /// As a dataset would hold it.
    pub async fn noise_wav(&self, name: &str) -> Result<Vec<u8>, Error> {
        Ok(sayso_audio::wav::encode(&self.noise(name).await?))
    }

    /// At the rate of speech.
    pub(crate) async fn noise(&self, name: &str) -> Result<Vec<f32>, Error> {
        let audio = self.audio(&self.noise_key(name).await?).await?;
        upload::samples_of(audio.ok_or(Error::NotFound("noise"))?).await
    }

    pub async fn remove_noise(&self, name: &str) -> Result<(), Error> {
        let key = self.noise_key(name).await?;
        let mut transaction = self.database.write().await?;
        sqlx::query("DELETE FROM noises WHERE name = $1").bind(name).execute(&mut *transaction).await?;
        self.commit_rows(transaction, Vec::new(), &[key]).await
    }

    async fn noise_key(&self, name: &str) -> Result<Key, Error> {
        let query = sqlx::query_as("SELECT hash, extension FROM noises WHERE name = $1").bind(name.replace('\0', ""));
        let (hash, extension) = query.fetch_optional(&self.database.readers).await?.ok_or(Error::NotFound("noise"))?;
        Ok(Key { speaker: None, hash, extension })
    }
}
