use axum::Json;
use axum::extract::State;
use axum_extra::extract::CookieJar;
use sayso_campaign::wire::{Code, Consent, Session};
use sayso_corpus::{Applicant, Error};

use crate::App;
use crate::error::{ApiError, Checked};
use crate::limits::Network;
use crate::session::Cookies;

pub async fn agree(
    State(app): State<App>,
    cookies: Cookies,
    network: Network,
    body: Checked<Json<Consent>>,
) -> Result<(CookieJar, Json<Session>), ApiError> {
    let Json(Consent { consent_version, receipt, invitation }) = body.into_inner();
    require_current(&app, &consent_version)?;
    let applicant = match (invitation, receipt) {
        (Some(token), _) => Applicant::Invited(token),
        (None, Some(receipt)) => Applicant::Returning(receipt),
        (None, None) if app.campaign.invited_only => return Err(Error::NotInvited.into()),
        (None, None) if cookies.is_done(&app).await? => {
            return Err(ApiError::new(Code::AlreadyDone, "this browser has already finished a round"));
        }
        (None, None) => Applicant::New,
    };
    match &applicant {
        Applicant::New => app.gate.admit_newcomer(network)?,
        Applicant::Returning(receipt) => app.gate.admit_holder_of(&receipt.to_string())?,
        Applicant::Invited(token) => app.gate.admit_holder_of(token)?,
    }
    app.corpus.require_room()?;
    let admission = app.corpus.admit(&consent_version, applicant).await?;
    Ok((cookies.with_session(admission.token), Json(admission.session)))
}

pub fn require_current(app: &App, consent_version: &str) -> Result<(), ApiError> {
    if consent_version == app.campaign.consent_version {
        return Ok(());
    }
    Err(ApiError::new(Code::OutdatedConsent, "those are not the campaign's current terms; read them and agree again"))
}
