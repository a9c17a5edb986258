use axum::Json;
use axum::extract::State;
use axum_extra::extract::CookieJar;
use sayso_campaign::wire::Done;

use crate::App;
use crate::error::ApiError;
use crate::session::Cookies;

pub async fn show(State(app): State<App>, cookies: Cookies) -> Result<Json<Done>, ApiError> {
    Ok(Json(Done { done: cookies.is_done(&app).await? }))
}

pub async fn finish(State(app): State<App>, cookies: Cookies) -> Result<(CookieJar, Json<Done>), ApiError> {
    let volunteer = cookies.volunteer(&app).await?;
    Ok((cookies.with_done(&volunteer.speaker), Json(Done { done: true })))
}
