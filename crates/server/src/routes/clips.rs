use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use sayso_campaign::normalised;
use sayso_campaign::wire::{Capture, ClipQuery, SlotQuery};
use sayso_corpus::{Error, NewClip, Stored, Upload};
use uuid::Uuid;

use super::consent::require_current;
use crate::App;
use crate::error::{ApiError, Checked};
use crate::limits::Network;
use crate::session::Authorised;

/// Holds the longest take at six times the page's bit rate.
const LARGEST: usize = 1 << 20;

pub async fn store(
    State(app): State<App>,
    Authorised(volunteer): Authorised,
    network: Network,
    id: Checked<Path<Uuid>>,
    query: Checked<Query<ClipQuery>>,
    capture: Checked<Query<Capture>>,
    body: Body,
) -> Result<StatusCode, ApiError> {
    require_current(&app, &volunteer.consent_version)?;
    if app.campaign.invited_only && !volunteer.is_invited() {
        return Err(Error::NotInvited.into());
    }
    let body = app.gate.receive(network, &volunteer.speaker, body, LARGEST).await?;
    let clip = NewClip {
        id: **id,
        slot: query.slot.unwrap_or(**id),
        revision: query.revision,
        word: normalised(&query.word),
        // PostgreSQL would fail a whole batch of uploads over one NUL.
        prompt: query.prompt.clone().filter(|prompt| !prompt.contains('\0')),
        capture: **capture,
        upload: Upload::take(body.bytes.clone()).await?,
    };
    Ok(status_of(app.corpus.store(&app.campaign, volunteer, clip).await?))
}

pub fn status_of(stored: Stored) -> StatusCode {
    match stored {
        Stored::Now => StatusCode::CREATED,
        Stored::Already => StatusCode::OK,
    }
}

pub async fn clear_slot(
    State(app): State<App>,
    Authorised(volunteer): Authorised,
    slot: Checked<Path<Uuid>>,
    query: Checked<Query<SlotQuery>>,
) -> Result<StatusCode, ApiError> {
    app.corpus.clear_slot(&volunteer.speaker, **slot, query.revision).await?;
    Ok(StatusCode::NO_CONTENT)
}
