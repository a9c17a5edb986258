//! The cookies, and the guard that stands on a volunteer's.

use std::convert::Infallible;
use std::time::Duration;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum_extra::extract::CookieJar;
use axum_extra::extract::cookie::{Cookie, SameSite};
use sayso_campaign::SpeakerId;
use sayso_campaign::wire::admin::Role;
use sayso_campaign::wire::{CSRF_HEADER, Code};
use sayso_corpus::{SESSION_LIFETIME, Volunteer};
use subtle::ConstantTimeEq;

use crate::App;
use crate::bearer::cookie_of;
use crate::error::ApiError;

const SESSION: &str = "sayso_session";
const DONE: &str = "sayso_done";
/// The longest that browsers keep a cookie.
const LONGEST_LIFETIME: Duration = Duration::from_secs(400 * 24 * 60 * 60);

pub struct Cookies {
    jar: CookieJar,
    over_https: bool,
}

impl Cookies {
    pub async fn volunteer(&self, app: &App) -> Result<Volunteer, ApiError> {
        Ok(app.corpus.volunteer(self.jar.get(SESSION).map_or("", Cookie::value)).await?)
    }

    /// A cookie from another campaign on this host, or from someone who has withdrawn, does not count.
    pub async fn is_done(&self, app: &App) -> Result<bool, ApiError> {
        match self.jar.get(DONE).and_then(|done| SpeakerId::try_from(done.value().to_owned()).ok()) {
            Some(speaker) if !app.campaign.shared_devices => Ok(app.corpus.has_speaker(&speaker).await?),
            _ => Ok(false),
        }
    }

    pub fn with_session(self, token: String) -> CookieJar {
        self.with(SESSION, token, SESSION_LIFETIME)
    }

    pub fn with_done(self, speaker: &SpeakerId) -> CookieJar {
        self.with(DONE, speaker.to_string(), LONGEST_LIFETIME)
    }

    pub fn with_bearer(self, role: Role, token: String) -> CookieJar {
        self.with(cookie_of(role), token, LONGEST_LIFETIME)
    }

    pub fn without_bearers(self) -> CookieJar {
        let removal = |role| Cookie::build(cookie_of(role)).path("/");
        self.jar.remove(removal(Role::Organiser)).remove(removal(Role::Reviewer))
    }

    fn with(self, name: &'static str, value: String, lifetime: Duration) -> CookieJar {
        let cookie = Cookie::build((name, value)).path("/").http_only(true).same_site(SameSite::Strict);
        self.jar.add(cookie.secure(self.over_https).max_age(time::Duration::seconds(lifetime.as_secs() as i64)))
    }
}

impl FromRequestParts<App> for Cookies {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, Infallible> {
        // Each proxy may add its own, and the first is the browser's.
        let schemes = request.headers.get("x-forwarded-proto").and_then(|schemes| schemes.to_str().ok());
        let scheme = schemes.and_then(|schemes| schemes.split(',').next()).unwrap_or_default();
        let over_https = app.has_own_tls || scheme.trim().eq_ignore_ascii_case("https");
        Ok(Self { jar: CookieJar::from_headers(&request.headers), over_https })
    }
}

/// A volunteer whose request also carries their CSRF token. It is checked before any body is read.
pub struct Authorised(pub Volunteer);

impl FromRequestParts<App> for Authorised {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, ApiError> {
        let Ok(cookies) = Cookies::from_request_parts(request, app).await;
        let volunteer = cookies.volunteer(app).await?;
        match request.headers.get(CSRF_HEADER) {
            Some(token) if token.as_bytes().ct_eq(volunteer.csrf.as_bytes()).into() => Ok(Self(volunteer)),
            _ => Err(ApiError::new(Code::WrongToken, "the X-CSRF-Token header is missing, or is not this session's")),
        }
    }
}
