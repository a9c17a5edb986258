use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use sayso_campaign::SpeakerId;
use sayso_campaign::wire::office::{ClipDetails, ClipFilter, Exclusion, Overview, Ruling};
use uuid::Uuid;

use crate::App;
use crate::error::{ApiError, Checked};

pub async fn overview(State(app): State<App>) -> Result<Json<Overview>, ApiError> {
    Ok(Json(app.corpus.overview(&app.campaign).await?))
}

pub async fn list(
    State(app): State<App>,
    filter: Checked<Query<ClipFilter>>,
) -> Result<Json<Vec<ClipDetails>>, ApiError> {
    Ok(Json(app.corpus.browse(&app.campaign, &filter).await?))
}

pub async fn audio(State(app): State<App>, id: Checked<Path<Uuid>>) -> Result<Response, ApiError> {
    Ok(super::wav(app.corpus.clip_wav(**id, app.campaign.timings.clip()).await?))
}

pub async fn overrule(
    State(app): State<App>,
    id: Checked<Path<Uuid>>,
    ruling: Checked<Json<Ruling>>,
) -> Result<StatusCode, ApiError> {
    app.corpus.overrule(**id, ruling.accept).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn exclude(
    State(app): State<App>,
    id: Checked<Path<SpeakerId>>,
    body: Checked<Json<Exclusion>>,
) -> Result<StatusCode, ApiError> {
    app.corpus.exclude(&id, body.excluded).await?;
    Ok(StatusCode::NO_CONTENT)
}
