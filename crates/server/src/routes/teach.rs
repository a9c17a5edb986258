//! The recognizer for the campaign's own words.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use sayso_campaign::wire::Code;
use sayso_campaign::wire::admin::Teaching;
use sayso_corpus::export::Options;
use sayso_corpus::{Error, private_folder};
use tempfile::TempDir;

use crate::App;
use crate::error::ApiError;

pub async fn words(State(app): State<App>) -> Result<Response, ApiError> {
    let words = app.corpus.taught_words().await?.ok_or(Error::NotFound("recognizer"))?;
    Ok(([(CONTENT_TYPE, "application/json")], words.file).into_response())
}

pub async fn show(State(app): State<App>) -> Result<Json<Teaching>, ApiError> {
    Ok(Json(Teaching { report: app.corpus.taught_words().await?.map(|words| words.report) }))
}

pub async fn teach(State(app): State<App>) -> Result<Json<Teaching>, ApiError> {
    let teacher = app.teacher.clone().ok_or(Error::NotFound("teacher"))?;
    let dataset = app.corpus.dataset(&app.campaign, Options::default()).await?;
    if dataset.summary().clips == 0 {
        return Err(ApiError::new(Code::BadRequest, "no clip has been accepted yet"));
    }
    let teaching = tokio::task::spawn_blocking(move || {
        let scratch = TempDir::new()?;
        let folder = private_folder(&scratch.path().join("dataset"))?;
        dataset.write_scratch(&folder, "the campaign's recognizer")?;
        Ok::<_, Error>(teacher(&folder))
    });
    let words = teaching.await.map_err(Error::from)???;
    app.corpus.set_taught_words(Some(&words)).await?;
    app.progress.lock().await.take();
    Ok(Json(Teaching { report: Some(words.report) }))
}

pub async fn forget(State(app): State<App>) -> Result<StatusCode, ApiError> {
    app.corpus.set_taught_words(None).await?;
    app.progress.lock().await.take();
    Ok(StatusCode::NO_CONTENT)
}
