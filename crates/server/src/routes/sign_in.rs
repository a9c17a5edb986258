//! Trades a link's token for a cookie, which scripts cannot read, and which audio and downloads carry too.

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum_extra::extract::CookieJar;
use sayso_campaign::wire::admin::{Role, SignedIn, Token};

use crate::App;
use crate::bearer::{bearers, cookie_with};
use crate::error::{ApiError, Checked};
use crate::session::Cookies;

pub async fn list(State(app): State<App>, headers: HeaderMap) -> Result<Json<Vec<SignedIn>>, ApiError> {
    let mut list = Vec::new();
    for bearer in bearers(&headers, &app, &[Role::Reviewer, Role::Organiser]).await? {
        list.push(app.corpus.signed_in(&bearer).await?);
    }
    Ok(Json(list))
}

pub async fn sign_in(
    State(app): State<App>,
    cookies: Cookies,
    jar: CookieJar,
    body: Checked<Json<Token>>,
) -> Result<(StatusCode, CookieJar), ApiError> {
    let role = app.corpus.bearer(&body.token).await?.role;
    Ok((StatusCode::NO_CONTENT, cookies.with_bearer(role, cookie_with(&jar, role, &body.token))))
}

pub async fn sign_out(cookies: Cookies) -> (StatusCode, CookieJar) {
    (StatusCode::NO_CONTENT, cookies.without_bearers())
}
