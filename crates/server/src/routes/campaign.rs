use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use sayso_campaign::wire::{Code, Progress};
use tokio::sync::Mutex;

use crate::App;
use crate::error::ApiError;

/// Anyone may ask, so the clips are counted no more often than this.
const PROGRESS_KEEPS: Duration = Duration::from_secs(5);

pub type RecentProgress = Mutex<Option<(Instant, Progress)>>;

pub async fn show(State(app): State<App>) -> Response {
    Json(&*app.campaign).into_response()
}

pub async fn texts(State(app): State<App>) -> Result<Response, ApiError> {
    let texts = app.setup.texts.clone().ok_or(ApiError::new(Code::NotFound, "the campaign has no texts of its own"))?;
    Ok(([(CONTENT_TYPE, "application/json")], texts).into_response())
}

pub async fn progress(State(app): State<App>) -> Result<Json<Progress>, ApiError> {
    let mut recent = app.progress.lock().await;
    Ok(Json(match *recent {
        Some((counted_at, progress)) if counted_at.elapsed() < PROGRESS_KEEPS => progress,
        _ => recent.insert((Instant::now(), app.corpus.progress().await?)).1,
    }))
}
