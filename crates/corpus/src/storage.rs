//! The uploads, byte for byte: in a folder, on S3 or on Google Cloud Storage.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt};
use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey};
use object_store::gcp::GoogleCloudStorageBuilder;
use object_store::local::LocalFileSystem;
use object_store::path::Path;
use object_store::prefix::PrefixStore;
use object_store::{ObjectStore, ObjectStoreExt, RetryConfig};
use url::Url;
use walkdir::WalkDir;

use crate::cuts::Cuts;
use crate::disk::{OnDisk, unless_absent};
use crate::key::{CLIPS, Key, NOISE, folder_of};
use crate::{Error, now, private_folder};

const PROBE: &str = "sayso-probe";
/// Each probe costs a bucket two requests, and a versioned one two entries.
const SECONDS_BETWEEN_PROBES: i64 = 10;

#[derive(Clone)]
pub struct Storage {
    objects: Arc<dyn ObjectStore>,
    pub folder: Option<OnDisk>,
    pub cuts: Cuts,
    /// When a write last succeeded; 0 if the last one failed.
    written_at: Arc<AtomicI64>,
}

impl Storage {
    pub fn local(folder: &std::path::Path) -> Result<Self, Error> {
        let folder = private_folder(folder)?;
        // Unless it is asked to, it syncs neither the file nor the folders above it.
        let objects = Arc::new(LocalFileSystem::new_with_prefix(&folder)?.with_fsync(true));
        Ok(Self {
            objects,
            cuts: Cuts::beside(&folder),
            folder: Some(OnDisk::at(&folder)?),
            written_at: Arc::default(),
        })
    }

    /// Credentials and endpoints come from the usual `AWS_*` and `GOOGLE_*` variables.
    pub fn at(url: &str) -> Result<Self, Error> {
        let url = Url::parse(url).map_err(|_| Error::StoreUrl)?;
        // The default goes on for three minutes, long after the page has given up and tried again.
        let retry = RetryConfig { max_retries: 3, retry_timeout: Duration::from_secs(10), ..RetryConfig::default() };
        // Not every server has the request that deletes many objects, and a speaker has only a few.
        let bucket: Box<dyn ObjectStore> = match url.scheme() {
            "s3" => Box::new(s3()?.with_url(url.as_str()).with_retry(retry).with_disable_bulk_delete(true).build()?),
            "gs" => Box::new(
                GoogleCloudStorageBuilder::from_env()
                    .with_url(url.as_str())
                    .with_retry(retry)
                    .with_disable_bulk_delete(true)
                    .build()?,
            ),
            "file" => return Self::local(&url.to_file_path().map_err(|()| Error::StoreUrl)?),
            _ => return Err(Error::StoreUrl),
        };
        let prefix = Path::from_url_path(url.path()).map_err(|_| Error::StoreUrl)?;
        Ok(Self {
            objects: Arc::new(PrefixStore::new(bucket, prefix)),
            folder: None,
            cuts: Cuts::default(),
            written_at: Arc::default(),
        })
    }

    /// Fails unless it answers now, and has lately taken a write.
    pub async fn probe(&self) -> Result<(), Error> {
        if now() - self.written_at.load(Ordering::Relaxed) < SECONDS_BETWEEN_PROBES {
            return Ok(self.objects.list_with_delimiter(Some(&NOISE.into())).await.map(drop)?);
        }
        self.write(&PROBE.into(), &[]).await?;
        let deleted = found(self.objects.delete(&PROBE.into()).await);
        deleted.map(drop).inspect_err(|_| self.written_at.store(0, Ordering::Relaxed))
    }

    pub async fn put(&self, key: &Key, bytes: &[u8]) -> Result<(), Error> {
        self.folder.iter().try_for_each(OnDisk::require_room)?;
        self.write(&key.path(), bytes).await
    }

    pub async fn get(&self, key: &Key) -> Result<Option<Vec<u8>>, Error> {
        self.require_in_place()?;
        found(async { Ok(self.objects.get(&key.path()).await?.bytes().await?.into()) }.await)
    }

    pub async fn has(&self, key: &Key) -> Result<bool, Error> {
        self.require_in_place()?;
        Ok(found(self.objects.head(&key.path()).await)?.is_some())
    }

    pub async fn delete(&self, key: &Key) -> Result<(), Error> {
        self.require_in_place()?;
        self.cuts.delete(key)?;
        found(self.objects.delete(&key.path()).await).map(drop)
    }

    /// Goes by what is there, so audio whose row was never written goes too.
    pub async fn delete_all_of(&self, speaker: &str) -> Result<(), Error> {
        self.require_in_place()?;
        let paths = self.objects.list(Some(&folder_of(speaker))).map_ok(|object| object.location).boxed();
        let mut deletions = self.objects.delete_stream(paths);
        while let Some(deletion) = deletions.next().await {
            found(deletion)?;
        }
        self.cuts.delete_all_of(speaker)?;
        // A write that a crash cut short leaves a file which the store does not list.
        let folder = self.folder.as_ref().map(|folder| folder.path.join(folder_of(speaker).as_ref()));
        Ok(folder.map_or(Ok(()), |folder| unless_absent(std::fs::remove_dir_all(folder)))?)
    }

    /// Only what is named as ours: a bucket may hold other things.
    pub fn keys(&self) -> BoxStream<'static, Result<Key, Error>> {
        let objects = self.objects.list(Some(&CLIPS.into())).chain(self.objects.list(Some(&NOISE.into())));
        objects.err_into().try_filter_map(|object| async move { Ok(Key::at(&object.location)) }).boxed()
    }

    /// The paths of files that a crash cut short. A folder's store names them `*#1`, and does not list them.
    pub fn unfinished(&self) -> Result<Vec<String>, Error> {
        let Some(OnDisk { path: root, .. }) = &self.folder else { return Ok(Vec::new()) };
        let mut paths = Vec::new();
        for file in [CLIPS, NOISE].into_iter().flat_map(|folder| WalkDir::new(root.join(folder))).flatten() {
            let path = file.path().strip_prefix(root).expect("the walk began there").display().to_string();
            let is_ours = |(whole, _)| Key::at(&Path::from(whole)).is_some();
            paths.extend(path.rsplit_once('#').is_some_and(is_ours).then_some(path));
        }
        Ok(paths)
    }

    /// If it is still being written, that write fails, and its upload is sent again.
    pub fn delete_unfinished(&self, path: &str) -> Result<(), Error> {
        Ok(self.folder.iter().try_for_each(|folder| unless_absent(std::fs::remove_file(folder.path.join(path))))?)
    }

    /// It needs no room but for its name.
    pub async fn put_empty(&self, path: &[&str]) -> Result<(), Error> {
        self.write(&Path::from_iter(path.iter().copied()), &[]).await
    }

    pub async fn names_in(&self, folder: &[&str]) -> Result<Vec<String>, Error> {
        let objects = self.objects.list(Some(&Path::from_iter(folder.iter().copied())));
        Ok(objects.map_ok(|object| object.location.filename().unwrap_or_default().to_owned()).try_collect().await?)
    }

    async fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        self.require_in_place()?;
        let written = self.objects.put(path, bytes.to_vec().into()).await;
        self.written_at.store(if written.is_ok() { now() } else { 0 }, Ordering::Relaxed);
        Ok(written.map(drop)?)
    }

    fn require_in_place(&self) -> Result<(), Error> {
        self.folder.iter().try_for_each(OnDisk::require_in_place)
    }
}

/// An endpoint that is given as `http://` is meant so.
fn s3() -> Result<AmazonS3Builder, Error> {
    let builder = AmazonS3Builder::from_env();
    let keys = [AmazonS3ConfigKey::S3Endpoint, AmazonS3ConfigKey::Endpoint];
    let Some(endpoint) = keys.iter().find_map(|key| builder.get_config_value(key)) else { return Ok(builder) };
    match Url::parse(&endpoint).as_ref().map(Url::scheme) {
        Ok("https") => Ok(builder),
        Ok("http") => Ok(builder.with_allow_http(true)),
        _ => Err(Error::StoreEndpoint),
    }
}

fn found<T>(result: object_store::Result<T>) -> Result<Option<T>, Error> {
    match result {
        Err(object_store::Error::NotFound { .. }) => Ok(None),
        result => Ok(Some(result?)),
    }
}
