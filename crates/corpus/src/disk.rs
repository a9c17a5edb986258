//! What can befall a local database or store while it is open: it is moved, or its disk fills up.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::Error;

/// Left free, so that a withdrawal can always be written down. On a small disk, a tenth of it.
const RESERVED_BYTES: u64 = 256 << 20;

/// A file or a folder, as it was when it was opened.
#[derive(Clone)]
pub struct OnDisk {
    pub path: PathBuf,
    identity: Identity,
}

/// A device and an inode, and the time of birth, since an inode that is freed is soon used again.
type Identity = ((u64, u64), Option<SystemTime>);

impl OnDisk {
    pub fn at(path: &Path) -> io::Result<Self> {
        let path = std::path::absolute(path)?;
        Ok(Self { identity: identity(&path)?, path })
    }

    /// An open database follows its file, even when deleted, while audio goes by the path: the two would part.
    pub fn require_in_place(&self) -> Result<(), Error> {
        match identity(&self.path) {
            Ok(identity) if identity == self.identity => Ok(()),
            _ => Err(Error::Moved(self.path.clone())),
        }
    }

    pub fn require_room(&self) -> Result<(), Error> {
        self.require_in_place()?;
        let (free, size) = free_and_size(&self.path)?;
        if free < RESERVED_BYTES.min(size / 10) { Err(Error::DiskFull(self.path.clone())) } else { Ok(()) }
    }
}

pub fn unless_absent(removal: io::Result<()>) -> io::Result<()> {
    removal.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// It opens nothing: closing any handle of a database would drop SQLite's locks on it.
fn identity(path: &Path) -> io::Result<Identity> {
    let metadata = path.metadata()?;
    #[cfg(unix)]
    let inode = (std::os::unix::fs::MetadataExt::dev(&metadata), std::os::unix::fs::MetadataExt::ino(&metadata));
    #[cfg(not(unix))]
    let inode = (0, 0);
    Ok((inode, metadata.created().ok()))
}

#[cfg(unix)]
fn free_and_size(path: &Path) -> io::Result<(u64, u64)> {
    let disk = rustix::fs::statvfs(path)?;
    Ok((disk.f_bavail.saturating_mul(disk.f_frsize), disk.f_blocks.saturating_mul(disk.f_frsize)))
}

#[cfg(not(unix))]
fn free_and_size(_: &Path) -> io::Result<(u64, u64)> {
    Ok((u64::MAX, u64::MAX))
}
