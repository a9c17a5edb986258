use std::path::PathBuf;

use sqlx::migrate::MigrateError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no session, or it has ended; agree to the terms first")]
    NoSession,
    #[error("no volunteer has this receipt; check it for typing mistakes")]
    UnknownReceipt,
    #[error("the holder of this receipt has withdrawn; agree without it to start as a new speaker")]
    Withdrawn,
    #[error("this needs an invitation that is still valid; ask the organiser for a link")]
    NotInvited,
    #[error("this needs a link that is still valid; `sayso token` makes one")]
    NotSignedIn,
    #[error("there is no such {0}")]
    NotFound(&'static str),
    #[error("{0:?} is not one of this campaign's words")]
    UnlistedWord(String),
    #[error("{word:?} would share a folder with {earlier:?}, which this data has; keep that label and change `prompt`")]
    SharedFolder { word: String, earlier: String },
    #[error("that is not one of the choices for {0:?}; load the page again, since the questions may have changed")]
    NotAChoice(String),
    #[error("the terms have changed since you agreed to them, so your answers cannot be taken")]
    OtherTerms,
    #[error("a different clip already has this id")]
    Conflict,
    #[error("another reviewer has this clip now, or it no longer needs a review")]
    NotHeld,
    #[error("this session has sent its limit of {0} clips")]
    TooManyClips(i64),
    #[error("this speaker has sent {0} MiB, far more than a round needs")]
    TooManyBytes(usize),
    #[error("the organiser takes no more clips from this speaker")]
    Excluded,
    #[error("the file is padded: audio of its length has at most {0} bytes")]
    Padded(u128),
    #[error("text cannot hold a NUL character")]
    Nul,
    #[error("the body is not Ogg Opus audio")]
    NotOggOpus,
    #[error("the audio is too short: it lasts under {0} seconds")]
    TooShort(f32),
    #[error("the audio of a clip is missing from the store ({0}); `sayso check` finds all such")]
    MissingAudio(String),
    #[error("the audio of a clip is damaged ({0}); `sayso check` finds all such")]
    DamagedAudio(String),
    #[error("{0} is in the way, and Sayso did not write it; move it, or export into another folder")]
    InTheWay(PathBuf),
    #[error("it holds an export in the format {0}; ask for that format, or export into another folder")]
    OtherFormat(&'static str),
    #[error(
        "this data holds the clips of {held}, and {given} is another campaign; give it a place of its own, with --data \
         or --database. If it is an edit of the first, change one thing at a time: the title, the language, adding \
         words, removing words"
    )]
    OtherCampaign { held: String, given: String },
    #[error("{0} has been moved, replaced or deleted since it was opened; put it back, or start Sayso again")]
    Moved(PathBuf),
    #[error("the disk of {0} is nearly full, and what is left is kept for withdrawals; make room")]
    DiskFull(PathBuf),
    #[error("{0} belongs to another campaign's data; choose another place")]
    OtherCorpus(String),
    #[error(
        "the audio of its clips is not in this store; give the --store and --data that it was collected with, \
         or --new-store if that one is lost for good"
    )]
    OtherStore,
    #[error("the stored campaign cannot be read: {0}; give it again with --campaign")]
    StoredCampaign(#[from] sayso_campaign::CampaignError),
    #[error("the database's URL must start with postgres:// or sqlite:")]
    DatabaseUrl,
    #[error("the store's URL must be like s3://bucket/prefix, gs://bucket/prefix or file:///folder")]
    StoreUrl,
    #[error("AWS_ENDPOINT must start with https:// or http://")]
    StoreEndpoint,
    #[error("PgBouncer refuses the driver; set `ignore_startup_parameters = extra_float_digits` in pgbouncer.ini")]
    PgBouncer,
    #[error(transparent)]
    Audio(#[from] sayso_audio::Error),
    #[error(transparent)]
    Database(sqlx::Error),
    #[error("a newer Sayso has written this database; use that version")]
    NewerDatabase,
    #[error("the database cannot be brought up to date: {0}")]
    Migration(MigrateError),
    #[error(transparent)]
    Storage(#[from] object_store::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        match error.as_database_error() {
            // PostgreSQL's `character_not_in_repertoire`. It is no outage, so trying again cannot help.
            Some(refusal) if refusal.code().is_some_and(|code| code == "22021") => Self::Nul,
            // sqlx sends it, and over a URL there is no way to leave it out.
            Some(refusal) if refusal.message().contains("parameter: extra_float_digits") => Self::PgBouncer,
            _ => Self::Database(error),
        }
    }
}

impl From<MigrateError> for Error {
    fn from(error: MigrateError) -> Self {
        if matches!(error, MigrateError::VersionMissing(_)) { Self::NewerDatabase } else { Self::Migration(error) }
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::Io(error.into())
    }
}
