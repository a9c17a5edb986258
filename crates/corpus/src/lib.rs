//! What a campaign has collected, and the way from there to a dataset.
//!
//! Facts go in a database and audio in an object store, and the module `audio` keeps the two in step.
//! This crate knows no HTTP.

mod audio;
mod browse;
mod campaigns;
mod check;
mod clips;
mod consent;
mod copy;
mod cuts;
mod database;
mod deadline;
mod disk;
mod error;
pub mod export;
pub mod files;
pub mod import;
mod intake;
mod key;
mod links;
mod noise;
mod notices;
mod overview;
mod prompts;
mod quality;
mod restore;
mod review;
mod revisions;
mod speaker_fields;
mod speakers;
mod spellings;
mod status;
mod storage;
mod taught;
mod upload;
mod withdrawal;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rustls::crypto::CryptoProvider;
use sha2::{Digest, Sha256};

pub use campaigns::Setup;
pub use check::Findings;
pub use clips::{NewClip, Stored};
pub use consent::{Admission, Applicant, ConsentRecord, SESSION_LIFETIME, Volunteer};
pub use copy::Copied;
use database::Database;
use disk::OnDisk;
pub use error::Error;
pub use links::Bearer;
pub use noise::LARGEST_NOISE;
pub use status::Status;
use storage::Storage;
pub use taught::TaughtWords;
pub use upload::Upload;
pub use withdrawal::EarlierExport;

const DATABASE: &str = "sayso.db";
const TIME_FOR_A_PROBE: Duration = Duration::from_secs(12);
/// Clips that are being read, decoded or written at one time. Most of them wait for a disk or a network.
const AT_ONCE: usize = 32;

/// Where a corpus is kept. Whichever has no URL is in the folder.
#[derive(Clone, Default)]
pub struct Place {
    pub folder: PathBuf,
    pub database: Option<String>,
    pub store: Option<String>,
}

impl Place {
    pub fn folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), ..Self::default() }
    }

    /// Whether opening it would find something, rather than make it.
    pub fn exists(&self) -> bool {
        self.database.is_some() || self.folder.join(DATABASE).exists()
    }
}

#[derive(Clone)]
pub struct Corpus {
    database: Database,
    storage: Storage,
    intake: Arc<intake::Intake>,
}

impl Corpus {
    /// Makes it if need be, and brings an older one up to date.
    pub async fn open(place: &Place) -> Result<Self, Error> {
        cryptography();
        let storage = match &place.store {
            Some(url) => Storage::at(url)?,
            None => Storage::local(&place.folder)?,
        };
        let database = match &place.database {
            Some(url) => Database::at(url).await?,
            None => Database::local(&private_folder(&place.folder)?.join(DATABASE)).await?,
        };
        Ok(Self { database, storage, intake: Arc::default() })
    }

    /// Fails unless a clip could be stored now.
    pub async fn probe(&self) -> Result<(), Error> {
        self.require_room()?;
        deadline::within(TIME_FOR_A_PROBE, futures::future::try_join(self.database.probe(), self.storage.probe()))
            .await
            .map(drop)
    }

    /// For whatever a stranger can add.
    pub fn require_room(&self) -> Result<(), Error> {
        self.database.file.iter().chain(&self.storage.folder).try_for_each(OnDisk::require_room)
    }

    pub async fn close(&self) {
        self.database.close().await;
    }
}

/// What all of the program's TLS uses. Asking for it also makes it the default, which the store's client needs.
#[expect(deprecated, reason = "ring has no post-quantum key exchange, but aws-lc would add minutes to each build")]
pub fn cryptography() -> Arc<CryptoProvider> {
    _ = rustls::crypto::ring::default_provider().install_default();
    CryptoProvider::get_default().expect("one has been installed").clone()
}

/// Voices are personal data, so the machine's other users are kept out of a new folder.
pub fn private_folder(folder: &std::path::Path) -> std::io::Result<PathBuf> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    folder.canonicalize()
}

fn hash(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

fn random_hex<const BYTES: usize>() -> String {
    hex::encode(rand::random::<[u8; BYTES]>())
}

fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() as i64
}

/// As in `2027-01-02T13:00:00Z`.
fn timestamp(seconds: i64) -> String {
    let time = chrono::DateTime::from_timestamp(seconds, 0).unwrap_or_default();
    time.to_rfc3339_opts(chrono::SecondsFormat::Secs, true)
}
