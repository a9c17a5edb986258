use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use sayso_campaign::wire::office::{Answer, Batch, Seat};
use sayso_corpus::Error;
use uuid::Uuid;

use crate::App;
use crate::bearer::Reviewer;
use crate::error::{ApiError, Checked};

pub async fn deal(
    State(app): State<App>,
    Reviewer(reviewer): Reviewer,
    query: Checked<Query<Seat>>,
) -> Result<Json<Batch>, ApiError> {
    Ok(Json(app.corpus.deal(&reviewer, query.seat, app.campaign.review).await?))
}

pub async fn leave(
    State(app): State<App>,
    Reviewer(reviewer): Reviewer,
    query: Checked<Query<Seat>>,
) -> Result<StatusCode, ApiError> {
    app.corpus.leave(&reviewer, query.seat).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn audio(
    State(app): State<App>,
    Reviewer(reviewer): Reviewer,
    id: Checked<Path<Uuid>>,
) -> Result<Response, ApiError> {
    if !app.corpus.was_dealt(&reviewer, **id).await? {
        return Err(Error::NotHeld.into());
    }
    Ok(super::wav(app.corpus.clip_wav(**id, app.campaign.timings.clip()).await?))
}

/// It does not say whether the answer matched, which would give the prompt away.
pub async fn answer(
    State(app): State<App>,
    Reviewer(reviewer): Reviewer,
    id: Checked<Path<Uuid>>,
    query: Checked<Query<Seat>>,
    answer: Checked<Json<Answer>>,
) -> Result<StatusCode, ApiError> {
    app.corpus.answer(&reviewer, query.seat, **id, Some((app.campaign.review, &answer.heard))).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn undo(
    State(app): State<App>,
    Reviewer(reviewer): Reviewer,
    id: Checked<Path<Uuid>>,
    query: Checked<Query<Seat>>,
) -> Result<StatusCode, ApiError> {
    app.corpus.answer(&reviewer, query.seat, **id, None).await?;
    Ok(StatusCode::NO_CONTENT)
}
