//! The guards before all voices and lists: a token, as `Authorization: Bearer` or in the cookie that it was traded for.

use axum::extract::FromRequestParts;
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use axum_extra::extract::CookieJar;
use sayso_campaign::wire::office::Role;
use sayso_corpus::{Bearer, Error};

use crate::App;
use crate::error::ApiError;

/// One each, so that trying a reviewer's link does not sign the organiser out.
pub fn cookie_of(role: Role) -> &'static str {
    if role == Role::Organiser { "sayso_organiser" } else { "sayso_reviewer" }
}

pub struct Organiser;

/// The organiser may review too.
pub struct Reviewer(pub Bearer);

impl FromRequestParts<App> for Organiser {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, ApiError> {
        bearer(request, app, &[Role::Organiser]).await.map(|_| Self)
    }
}

impl FromRequestParts<App> for Reviewer {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, ApiError> {
        bearer(request, app, &[Role::Reviewer, Role::Organiser]).await.map(Self)
    }
}

async fn bearer(request: &Parts, app: &App, roles: &[Role]) -> Result<Bearer, ApiError> {
    let header = |name| request.headers.get(name).and_then(|value| value.to_str().ok());
    let given = header(AUTHORIZATION.as_str()).and_then(|value| value.strip_prefix("Bearer "));
    // SameSite would still let a page on another port or subdomain use the cookie.
    let is_our_page = header("sec-fetch-site").is_none_or(|site| matches!(site, "same-origin" | "none"));
    let jar = CookieJar::from_headers(&request.headers);
    let cookies = roles.iter().filter(|_| is_our_page).filter_map(|&role| Some(jar.get(cookie_of(role))?.value()));
    for token in given.into_iter().chain(cookies).collect::<Vec<_>>() {
        match app.corpus.bearer(token).await {
            Ok(bearer) if roles.contains(&bearer.role) => return Ok(bearer),
            Ok(_) | Err(Error::NotSignedIn) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Err(Error::NotSignedIn.into())
}
