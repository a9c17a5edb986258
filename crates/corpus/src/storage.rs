use std::sync::Arc;

use object_store::local::LocalFileSystem;
use object_store::path::Path;
use object_store::{ObjectStore, ObjectStoreExt};
use sayso_campaign::SpeakerId;

use crate::{Error, Upload};

/// The uploads, byte for byte.
#[derive(Clone)]
pub struct Storage(Arc<dyn ObjectStore>);

impl Storage {
    pub fn local(folder: &std::path::Path) -> Result<Self, Error> {
        Ok(Self(Arc::new(LocalFileSystem::new_with_prefix(folder)?.with_fsync(true))))
    }

    pub async fn put(&self, speaker: &SpeakerId, upload: &Upload) -> Result<(), Error> {
        self.0.put(&key(speaker, &upload.hash), upload.bytes.clone().into()).await?;
        Ok(())
    }

    pub async fn delete(&self, speaker: &SpeakerId, hash: &str) -> Result<(), Error> {
        match self.0.delete(&key(speaker, hash)).await {
            Ok(()) | Err(object_store::Error::NotFound { .. }) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    /// Goes by what is there, so audio whose row was never written goes too.
    pub async fn delete_all_of(&self, speaker: &SpeakerId) -> Result<(), Error> {
        for object in self.0.list_with_delimiter(Some(&folder(speaker))).await?.objects {
            self.0.delete(&object.location).await?;
        }
        Ok(())
    }
}

fn folder(speaker: &SpeakerId) -> Path {
    Path::from_iter(["clips", speaker.as_str()])
}

fn key(speaker: &SpeakerId, hash: &str) -> Path {
    folder(speaker).join(format!("{hash}.ogg"))
}
