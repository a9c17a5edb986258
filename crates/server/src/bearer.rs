//! The guards before all voices and lists: a token, as `Authorization: Bearer` or in the cookie that it was traded for.

use axum::extract::{FromRequestParts, Query};
use axum::http::HeaderMap;
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use axum_extra::extract::CookieJar;
use sayso_campaign::wire::admin::Role;
use sayso_corpus::{Bearer, Error};
use serde::Deserialize;

use crate::App;
use crate::error::ApiError;

/// A cookie holds the tokens of the last few links, so that each open tab can go on with its own.
const MOST_TOKENS: usize = 8;
const BETWEEN_TOKENS: &str = ".";

/// One each, so that trying a reviewer's link does not sign the organiser out.
pub fn cookie_of(role: Role) -> &'static str {
    if role == Role::Organiser { "sayso_organiser" } else { "sayso_reviewer" }
}

/// The value of that role's cookie, with `token` as its newest.
pub fn cookie_with(jar: &CookieJar, role: Role, token: &str) -> String {
    let earlier = tokens_in(jar, role).filter(|&earlier| earlier != token);
    std::iter::once(token).chain(earlier).take(MOST_TOKENS).collect::<Vec<_>>().join(BETWEEN_TOKENS)
}

fn tokens_in(jar: &CookieJar, role: Role) -> impl Iterator<Item = &str> {
    jar.get(cookie_of(role)).into_iter().flat_map(|cookie| cookie.value().split(BETWEEN_TOKENS)).take(MOST_TOKENS)
}

pub struct Organiser;

/// The organiser may review too.
pub struct Reviewer(pub Bearer);

impl FromRequestParts<App> for Organiser {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, ApiError> {
        let organisers = bearers(&request.headers, app, &[Role::Organiser]).await?;
        Ok(organisers.first().map(|_| Self).ok_or(Error::NotSignedIn)?)
    }
}

impl FromRequestParts<App> for Reviewer {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, ApiError> {
        #[derive(Deserialize)]
        struct Wanted {
            link: Option<String>,
        }
        let wanted = Query::<Wanted>::try_from_uri(&request.uri)?.0.link;
        let mut reviewers = bearers(&request.headers, app, &[Role::Reviewer, Role::Organiser]).await?.into_iter();
        let reviewer = reviewers.find(|bearer| wanted.as_ref().is_none_or(|link| bearer.has_link(link)));
        Ok(reviewer.map(Self).ok_or(Error::NotSignedIn)?)
    }
}

/// Of each valid token with one of these roles: the header's, and then the cookies' by role, newest first.
pub async fn bearers(headers: &HeaderMap, app: &App, roles: &[Role]) -> Result<Vec<Bearer>, ApiError> {
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
    let mut tokens = Vec::from_iter(header(AUTHORIZATION.as_str()).and_then(|value| value.strip_prefix("Bearer ")));
    let jar = CookieJar::from_headers(headers);
    // SameSite would still let a page on another port or subdomain use the cookie.
    if header("sec-fetch-site").is_none_or(|site| matches!(site, "same-origin" | "none")) {
        tokens.extend(roles.iter().flat_map(|&role| tokens_in(&jar, role)));
    }
    let mut bearers = Vec::new();
    for token in tokens {
        match app.corpus.bearer(token).await {
            Ok(bearer) if roles.contains(&bearer.role) => bearers.push(bearer),
            Ok(_) | Err(Error::NotSignedIn) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(bearers)
}
