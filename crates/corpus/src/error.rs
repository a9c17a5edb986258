#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no session, or it has ended; agree to the terms first")]
    NoSession,
    #[error("no volunteer has this receipt; check it for typing mistakes")]
    UnknownReceipt,
    #[error("{0:?} is not one of this campaign's words")]
    UnlistedWord(String),
    #[error("{word:?} would share a folder with {earlier:?}, which this data has; keep that label and change `prompt`")]
    SharedFolder { word: String, earlier: String },
    #[error("a different clip already has this id")]
    Conflict,
    #[error("the body is not Ogg Opus audio")]
    NotOggOpus,
    #[error("the clip is too short to hold a word")]
    TooShort,
    #[error(transparent)]
    Audio(#[from] sayso_audio::Error),
    #[error(transparent)]
    Database(#[from] sqlx::Error),
    #[error("the database cannot be brought up to date; a newer Sayso may have written it")]
    Migration(#[from] sqlx::migrate::MigrateError),
    #[error(transparent)]
    Storage(#[from] object_store::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
