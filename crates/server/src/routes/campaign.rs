use axum::Json;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use sayso_campaign::wire::Code;

use crate::App;
use crate::error::ApiError;

pub async fn show(State(app): State<App>) -> Response {
    Json(&*app.campaign).into_response()
}

pub async fn texts(State(app): State<App>) -> Result<Response, ApiError> {
    let texts = app.setup.texts.clone().ok_or(ApiError::new(Code::NotFound, "the campaign has no texts of its own"))?;
    Ok(([(CONTENT_TYPE, "application/json")], texts).into_response())
}
