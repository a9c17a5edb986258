//! A volunteer's answers to the campaign's questions.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use sayso_campaign::wire::{AboutSpeaker, Withdrawal};

use crate::App;
use crate::error::{ApiError, Checked};

pub async fn show(
    State(app): State<App>,
    body: Checked<Json<Withdrawal>>,
) -> Result<Json<BTreeMap<String, String>>, ApiError> {
    Ok(Json(app.corpus.answers_of(&body.receipt).await?))
}

pub async fn set(State(app): State<App>, body: Checked<Json<AboutSpeaker>>) -> Result<StatusCode, ApiError> {
    app.corpus.set_answers(&app.campaign, &body.receipt, &body.answers).await?;
    Ok(StatusCode::NO_CONTENT)
}
