//! Where each file of audio lies in the store.

use object_store::path::Path;

pub const CLIPS: &str = "clips";
pub const NOISE: &str = "noise";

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

    pub fn at(path: &Path) -> Option<Self> {
        let (speaker, name) = match path.as_ref().split('/').collect::<Vec<_>>()[..] {
            [CLIPS, speaker, name] => (Some(speaker.to_owned()), name),
            [NOISE, name] => (None, name),
            _ => return None,
        };
        let (hash, extension) = name.split_once('.').filter(|(hash, _)| hash.len() == 64)?;
        Some(Self { speaker, hash: hash.into(), extension: extension.into() })
    }
}

pub fn folder_of(speaker: &str) -> Path {
    Path::from_iter([CLIPS, speaker])
}
