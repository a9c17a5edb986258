//! Trades a link's token for a cookie, which scripts cannot read, and which audio and downloads carry too.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum_extra::extract::CookieJar;
use sayso_campaign::wire::office::Token;

use crate::App;
use crate::error::{ApiError, Checked};
use crate::session::Cookies;

pub async fn sign_in(
    State(app): State<App>,
    cookies: Cookies,
    body: Checked<Json<Token>>,
) -> Result<(StatusCode, CookieJar), ApiError> {
    let Json(Token { token }) = body.into_inner();
    let role = app.corpus.bearer(&token).await?.role;
    Ok((StatusCode::NO_CONTENT, cookies.with_bearer(role, token)))
}

pub async fn sign_out(cookies: Cookies) -> (StatusCode, CookieJar) {
    (StatusCode::NO_CONTENT, cookies.without_bearers())
}
