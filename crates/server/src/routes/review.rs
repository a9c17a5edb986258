use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use sayso_campaign::wire::admin::{Answer, Batch, ReviewTab};
use uuid::Uuid;

use crate::App;
use crate::bearer::Reviewer;
use crate::error::{ApiError, Checked};

pub async fn assign(
    State(app): State<App>,
    Reviewer(reviewer): Reviewer,
    query: Checked<Query<ReviewTab>>,
) -> Result<Json<Batch>, ApiError> {
    Ok(Json(app.corpus.assign_clips(&app.campaign, &reviewer, query.seat).await?))
}

pub async fn release(
    State(app): State<App>,
    Reviewer(reviewer): Reviewer,
    query: Checked<Query<ReviewTab>>,
) -> Result<StatusCode, ApiError> {
    app.corpus.release_clips(&reviewer, query.seat).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn audio(
    State(app): State<App>,
    Reviewer(reviewer): Reviewer,
    id: Checked<Path<Uuid>>,
) -> Result<Response, ApiError> {
    Ok(super::wav(app.corpus.review_wav(&app.campaign, &reviewer, **id).await?))
}

/// It does not say whether the answer matched, which would give the prompt away.
pub async fn answer(
    State(app): State<App>,
    Reviewer(reviewer): Reviewer,
    id: Checked<Path<Uuid>>,
    query: Checked<Query<ReviewTab>>,
    answer: Checked<Json<Answer>>,
) -> Result<StatusCode, ApiError> {
    app.corpus.answer(&app.campaign, &reviewer, query.seat, **id, Some(&answer)).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn undo(
    State(app): State<App>,
    Reviewer(reviewer): Reviewer,
    id: Checked<Path<Uuid>>,
    query: Checked<Query<ReviewTab>>,
) -> Result<StatusCode, ApiError> {
    app.corpus.answer(&app.campaign, &reviewer, query.seat, **id, None).await?;
    Ok(StatusCode::NO_CONTENT)
}
