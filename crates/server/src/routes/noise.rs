use axum::Json;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::StatusCode;
use axum::response::Response;
use sayso_campaign::wire::admin::Noise;
use sayso_corpus::LARGEST_NOISE;

use crate::App;
use crate::error::{ApiError, Checked};

pub const BODY_LIMIT: DefaultBodyLimit = DefaultBodyLimit::max(LARGEST_NOISE);

pub async fn list(State(app): State<App>) -> Result<Json<Vec<Noise>>, ApiError> {
    Ok(Json(app.corpus.noises().await?))
}

pub async fn add(
    State(app): State<App>,
    name: Checked<Path<String>>,
    body: Checked<Bytes>,
) -> Result<StatusCode, ApiError> {
    let bytes = body.into_inner()[..].into();
    Ok(super::clips::status_of(app.corpus.add_noise(&name, bytes).await?))
}

pub async fn audio(State(app): State<App>, name: Checked<Path<String>>) -> Result<Response, ApiError> {
    Ok(super::wav(app.corpus.noise_wav(&name).await?))
}

pub async fn remove(State(app): State<App>, name: Checked<Path<String>>) -> Result<StatusCode, ApiError> {
    app.corpus.remove_noise(&name).await?;
    Ok(StatusCode::NO_CONTENT)
}
