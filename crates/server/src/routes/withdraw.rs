use axum::Json;
use axum::extract::State;
use axum_extra::extract::CookieJar;
use sayso_campaign::wire::{Withdrawal, Withdrawn};

use crate::App;
use crate::error::{ApiError, Checked};
use crate::session::Cookies;

pub async fn withdraw(
    State(app): State<App>,
    cookies: Cookies,
    body: Checked<Json<Withdrawal>>,
) -> Result<(CookieJar, Json<Withdrawn>), ApiError> {
    let (speaker, clips) = app.corpus.withdraw(&body.receipt).await?;
    Ok((cookies.without_done_of(&speaker), Json(Withdrawn { clips })))
}
