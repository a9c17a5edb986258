use axum::Json;
use axum::extract::State;
use axum_extra::extract::CookieJar;
use sayso_campaign::wire::{Code, Consent, Invitation, Invitee, Session};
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
    let Json(Consent { consent_version, receipt, invitation, enrols, renews }) = body.into_inner();
    // A renewed session can still delete, whatever has changed since. Its uploads are checked as they come.
    if !renews {
        require_current(&app, &consent_version)?;
    }
    let is_invited = match &receipt {
        Some(receipt) => app.corpus.is_invited(receipt).await?,
        None => None,
    };
    let applicant = match (invitation, receipt) {
        (Some(token), _) => Applicant::Invited(token),
        (None, Some(receipt)) if renews => Applicant::Returning(receipt),
        _ if app.campaign.invited_only && is_invited != Some(true) => return Err(Error::NotInvited.into()),
        (None, Some(receipt)) if !enrols || is_invited.is_some() => Applicant::Returning(receipt),
        _ if cookies.is_done(&app).await? => {
            return Err(ApiError::new(Code::AlreadyDone, "this browser has already finished a round"));
        }
        (None, receipt) => Applicant::New(receipt),
    };
    match &applicant {
        Applicant::New(_) => app.gate.admit_newcomer(network)?,
        Applicant::Returning(receipt) => app.gate.admit_holder_of(&receipt.to_string())?,
        Applicant::Invited(token) => app.gate.admit_holder_of(token)?,
    }
    let admission = if renews {
        app.corpus.renew(&consent_version, applicant).await?
    } else {
        app.corpus.require_room()?;
        app.corpus.admit(&consent_version, applicant).await?
    };
    Ok((cookies.with_session(admission.token), Json(admission.session)))
}

pub async fn invitee(State(app): State<App>, body: Checked<Json<Invitation>>) -> Result<Json<Invitee>, ApiError> {
    Ok(Json(app.corpus.invitee(&body.invitation).await?))
}

pub fn require_current(app: &App, consent_version: &str) -> Result<(), ApiError> {
    if consent_version == app.campaign.consent_version {
        return Ok(());
    }
    Err(ApiError::new(Code::OutdatedConsent, "those are not the campaign's current terms; read them and agree again"))
}
