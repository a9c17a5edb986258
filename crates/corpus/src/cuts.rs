//! Each imported clip as a dataset holds it, kept from when it was checked, so that a large set is decoded only once.
//! Uploads get none: it would nearly quadruple what a server stores.
//!
//! It is a cache beside a local store: never synced, never backed up, and safe to delete. A cut is written only
//! before its clip's row, so whatever removes the clip afterwards removes the cut too.

use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::disk::unless_absent;
use crate::key::Key;

const CHECKSUM: usize = 32;

#[derive(Clone, Default)]
pub struct Cuts(Option<PathBuf>);

impl Cuts {
    pub fn beside(store: &Path) -> Self {
        Self(Some(store.join("cuts")))
    }

    /// A failure costs only time later.
    pub async fn put(&self, key: &Key, wav: &[u8]) {
        let Some(path) = self.path(key) else { return };
        let file = [wav, &Sha256::digest(wav)].concat();
        let write = move || {
            path.parent().into_iter().try_for_each(std::fs::create_dir_all).and_then(|()| std::fs::write(&path, file))
        };
        _ = tokio::task::spawn_blocking(write).await;
    }

    /// `None` unless it is whole, and of this size: the campaign's clip length may have changed.
    pub async fn get(&self, key: &Key, bytes: usize) -> Option<Vec<u8>> {
        let mut wav = tokio::fs::read(self.path(key)?).await.ok().filter(|file| file.len() == bytes + CHECKSUM)?;
        let checksum = wav.split_off(bytes);
        (Sha256::digest(&wav)[..] == checksum).then_some(wav)
    }

    pub fn delete(&self, key: &Key) -> io::Result<()> {
        self.path(key).map_or(Ok(()), |path| unless_absent(std::fs::remove_file(path)))
    }

    pub fn delete_all_of(&self, speaker: &str) -> io::Result<()> {
        self.0.as_ref().map_or(Ok(()), |folder| unless_absent(std::fs::remove_dir_all(folder.join(speaker))))
    }

    fn path(&self, key: &Key) -> Option<PathBuf> {
        Some(self.0.as_ref()?.join(key.speaker.as_ref()?).join(&key.hash))
    }
}
