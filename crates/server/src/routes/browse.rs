use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use sayso_campaign::SpeakerId;
use sayso_campaign::wire::admin::{ClipDetails, ClipFilter, Exclusion, Overview, Ruled, Ruling, Speaker};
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

pub async fn overrule_all(
    State(app): State<App>,
    filter: Checked<Query<ClipFilter>>,
    ruling: Checked<Json<Ruling>>,
) -> Result<Json<Ruled>, ApiError> {
    Ok(Json(Ruled { clips: app.corpus.overrule_all(&app.campaign, &filter, ruling.accept).await? }))
}

pub async fn speakers(State(app): State<App>) -> Result<Json<Vec<Speaker>>, ApiError> {
    Ok(Json(app.corpus.speakers().await?))
}

pub async fn exclude(
    State(app): State<App>,
    id: Checked<Path<SpeakerId>>,
    body: Checked<Json<Exclusion>>,
) -> Result<StatusCode, ApiError> {
    app.corpus.exclude(&id, body.excluded).await?;
    Ok(StatusCode::NO_CONTENT)
}
