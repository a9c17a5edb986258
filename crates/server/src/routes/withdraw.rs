use axum::Json;
use axum::extract::State;
use sayso_campaign::wire::{Holdings, Withdrawal, Withdrawn};

use crate::App;
use crate::error::{ApiError, Checked};

/// What [`withdraw`] would delete.
pub async fn holdings(State(app): State<App>, body: Checked<Json<Withdrawal>>) -> Result<Json<Holdings>, ApiError> {
    Ok(Json(app.corpus.holdings(&body.receipt).await?))
}

pub async fn withdraw(State(app): State<App>, body: Checked<Json<Withdrawal>>) -> Result<Json<Withdrawn>, ApiError> {
    let speaker = app.corpus.speaker_with(&body.receipt).await?;
    Ok(Json(Withdrawn { clips: app.corpus.withdraw(&speaker).await? }))
}
