use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use sayso_campaign::normalised;
use sayso_campaign::wire::{Capture, ClipQuery};
use sayso_corpus::{NewClip, Stored, Upload};
use uuid::Uuid;

use super::consent::require_current;
use crate::App;
use crate::error::{ApiError, Checked};
use crate::session::Authorised;

/// Holds the longest clip at Opus's highest bit rate.
pub const LARGEST: usize = 1 << 20;

pub async fn store(
    State(app): State<App>,
    Authorised(volunteer): Authorised,
    id: Checked<Path<Uuid>>,
    query: Checked<Query<ClipQuery>>,
    capture: Checked<Query<Capture>>,
    body: Checked<Bytes>,
) -> Result<StatusCode, ApiError> {
    require_current(&app, &volunteer.consent_version)?;
    let clip = NewClip {
        id: **id,
        slot: query.slot.unwrap_or(**id),
        word: normalised(&query.word),
        capture: **capture,
        upload: Upload::decode(body.into_inner().into()).await?,
    };
    Ok(match app.corpus.store(&volunteer, &clip).await? {
        Stored::Now => StatusCode::CREATED,
        Stored::Already => StatusCode::OK,
    })
}

pub async fn clear_slot(
    State(app): State<App>,
    Authorised(volunteer): Authorised,
    slot: Checked<Path<Uuid>>,
) -> Result<StatusCode, ApiError> {
    app.corpus.clear_slot(&volunteer.speaker, **slot).await?;
    Ok(StatusCode::NO_CONTENT)
}
