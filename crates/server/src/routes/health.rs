use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;

use crate::App;
use crate::error::ApiError;

pub async fn alive() -> &'static str {
    "alive\n"
}

pub async fn ready(State(app): State<App>) -> Result<&'static str, ApiError> {
    app.corpus.probe().await?;
    Ok("ready\n")
}

pub async fn metrics(State(app): State<App>) -> impl IntoResponse {
    ([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], app.metrics.text())
}
