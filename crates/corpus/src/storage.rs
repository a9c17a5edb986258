//! The uploads, byte for byte: in a folder, on S3 or on Google Cloud Storage.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt};
use object_store::aws::AmazonS3Builder;
use object_store::gcp::GoogleCloudStorageBuilder;
use object_store::local::LocalFileSystem;
use object_store::path::Path;
use object_store::prefix::PrefixStore;
use object_store::{ObjectStore, ObjectStoreExt, RetryConfig};
use url::Url;

use crate::cuts::{Cuts, unless_absent};
use crate::{Error, private_folder};

const CLIPS: &str = "clips";
const NOISE: &str = "noise";

/// Names one file by whose it is and what it holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash, sqlx::FromRow)]
pub struct Key {
    /// Background noise has none.
    pub speaker: Option<String>,
    pub hash: String,
    pub extension: String,
}

impl Key {
    pub fn path(&self) -> Path {
        let folder = self.speaker.as_deref().map_or_else(|| NOISE.into(), folder_of);
        folder.join(format!("{}.{}", self.hash, self.extension))
    }

    fn at(path: &Path) -> Option<Self> {
        let (speaker, name) = match path.as_ref().split('/').collect::<Vec<_>>()[..] {
            [CLIPS, speaker, name] => (Some(speaker.to_owned()), name),
            [NOISE, name] => (None, name),
            _ => return None,
        };
        let (hash, extension) = name.split_once('.').filter(|(hash, _)| hash.len() == 64)?;
        Some(Self { speaker, hash: hash.into(), extension: extension.into() })
    }
}

#[derive(Clone)]
pub struct Storage {
    objects: Arc<dyn ObjectStore>,
    folder: Option<PathBuf>,
    pub cuts: Cuts,
}

impl Storage {
    pub fn local(folder: &std::path::Path) -> Result<Self, Error> {
        let folder = private_folder(folder)?;
        // Unless it is asked to, it syncs neither the file nor the folders above it.
        let objects = Arc::new(LocalFileSystem::new_with_prefix(&folder)?.with_fsync(true));
        Ok(Self { objects, cuts: Cuts::beside(&folder), folder: Some(folder) })
    }

    /// Credentials and endpoints come from the usual `AWS_*` and `GOOGLE_*` variables.
    pub fn at(url: &str) -> Result<Self, Error> {
        let url = Url::parse(url).map_err(|_| Error::StoreUrl)?;
        // The default goes on for three minutes, long after the page has given up and tried again.
        let retry = RetryConfig { max_retries: 3, retry_timeout: Duration::from_secs(10), ..RetryConfig::default() };
        let bucket: Box<dyn ObjectStore> = match url.scheme() {
            "s3" => Box::new(AmazonS3Builder::from_env().with_url(url.as_str()).with_retry(retry).build()?),
            "gs" => Box::new(GoogleCloudStorageBuilder::from_env().with_url(url.as_str()).with_retry(retry).build()?),
            "file" => return Self::local(&url.to_file_path().map_err(|()| Error::StoreUrl)?),
            _ => return Err(Error::StoreUrl),
        };
        let prefix = Path::from_url_path(url.path()).map_err(|_| Error::StoreUrl)?;
        Ok(Self { objects: Arc::new(PrefixStore::new(bucket, prefix)), folder: None, cuts: Cuts::default() })
    }

    pub async fn ping(&self) -> Result<(), Error> {
        Ok(self.objects.list_with_delimiter(Some(&NOISE.into())).await.map(drop)?)
    }

    pub async fn put(&self, key: &Key, bytes: &[u8]) -> Result<(), Error> {
        Ok(self.objects.put(&key.path(), bytes.to_vec().into()).await.map(drop)?)
    }

    pub async fn get(&self, key: &Key) -> Result<Option<Vec<u8>>, Error> {
        found(async { Ok(self.objects.get(&key.path()).await?.bytes().await?.into()) }.await)
    }

    pub async fn has(&self, key: &Key) -> Result<bool, Error> {
        Ok(found(self.objects.head(&key.path()).await)?.is_some())
    }

    pub async fn delete(&self, key: &Key) -> Result<(), Error> {
        self.cuts.delete(key)?;
        found(self.objects.delete(&key.path()).await).map(drop)
    }

    /// Goes by what is there, so audio whose row was never written goes too.
    pub async fn delete_all_of(&self, speaker: &str) -> Result<(), Error> {
        let paths = self.objects.list(Some(&folder_of(speaker))).map_ok(|object| object.location).boxed();
        let mut deletions = self.objects.delete_stream(paths);
        while let Some(deletion) = deletions.next().await {
            found(deletion)?;
        }
        self.cuts.delete_all_of(speaker)?;
        // A write that a crash cut short leaves a file which the store does not list.
        let folder = self.folder.as_ref().map(|folder| folder.join(folder_of(speaker).as_ref()));
        Ok(folder.map_or(Ok(()), |folder| unless_absent(std::fs::remove_dir_all(folder)))?)
    }

    /// Only what is named as ours: a bucket may hold other things.
    pub fn keys(&self) -> BoxStream<'static, Result<Key, Error>> {
        let objects = self.objects.list(Some(&CLIPS.into())).chain(self.objects.list(Some(&NOISE.into())));
        objects.err_into().try_filter_map(|object| async move { Ok(Key::at(&object.location)) }).boxed()
    }
}

fn folder_of(speaker: &str) -> Path {
    Path::from_iter([CLIPS, speaker])
}

fn found<T>(result: object_store::Result<T>) -> Result<Option<T>, Error> {
    match result {
        Err(object_store::Error::NotFound { .. }) => Ok(None),
        result => Ok(Some(result?)),
    }
}
