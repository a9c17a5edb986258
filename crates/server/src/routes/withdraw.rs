use axum::Json;
use axum::extract::State;
use sayso_campaign::wire::{Withdrawal, Withdrawn};

use crate::App;
use crate::error::{ApiError, Checked};

pub async fn withdraw(State(app): State<App>, body: Checked<Json<Withdrawal>>) -> Result<Json<Withdrawn>, ApiError> {
    Ok(Json(Withdrawn { clips: app.corpus.withdraw(&body.receipt).await? }))
}
