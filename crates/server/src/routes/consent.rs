use axum::Json;
use axum::extract::State;
use axum_extra::extract::CookieJar;
use sayso_campaign::wire::{Code, Consent, Session};

use crate::App;
use crate::error::{ApiError, Checked};
use crate::session::Cookies;

pub async fn agree(
    State(app): State<App>,
    cookies: Cookies,
    body: Checked<Json<Consent>>,
) -> Result<(CookieJar, Json<Session>), ApiError> {
    let Json(Consent { consent_version, receipt }) = body.into_inner();
    require_current(&app, &consent_version)?;
    if receipt.is_none() && cookies.is_done(&app).await? {
        return Err(ApiError::new(Code::AlreadyDone, "this browser has already finished a round"));
    }
    let admission = app.corpus.admit(&consent_version, receipt).await?;
    Ok((cookies.with_session(admission.token), Json(admission.session)))
}

pub fn require_current(app: &App, consent_version: &str) -> Result<(), ApiError> {
    if consent_version == app.campaign.consent_version {
        return Ok(());
    }
    Err(ApiError::new(Code::OutdatedConsent, "those are not the campaign's current terms; read them and agree again"))
}
