use std::time::Duration;

use axum::Json;
use axum::extract::multipart::{MultipartError, MultipartRejection};
use axum::extract::rejection::{BytesRejection, JsonRejection, PathRejection, QueryRejection};
use axum::http::StatusCode;
use axum::http::header::RETRY_AFTER;
use axum::response::{IntoResponse, Response};
use axum_extra::extract::WithRejection;
use sayso_campaign::wire::{Code, Refusal};
use sayso_corpus::Error;

/// For a refusal that passes, when no one can say how soon.
const USUAL_WAIT: Duration = Duration::from_secs(5);

pub struct ApiError {
    refusal: Refusal,
    wait: Option<Duration>,
}

/// An extractor whose refusal is JSON, like every other.
pub type Checked<T> = WithRejection<T, ApiError>;

impl ApiError {
    pub fn new(code: Code, cause: impl ToString) -> Self {
        let passes = matches!(code, Code::TooSlow | Code::TooMany | Code::Busy | Code::Unavailable);
        Self { refusal: Refusal { error: cause.to_string(), code }, wait: passes.then_some(USUAL_WAIT) }
    }

    pub fn retry_after(self, wait: Duration) -> Self {
        Self { wait: Some(wait), ..self }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let status = match self.refusal.code {
            Code::BadRequest => StatusCode::BAD_REQUEST,
            Code::NoSession | Code::NotSignedIn => StatusCode::UNAUTHORIZED,
            Code::WrongToken | Code::AlreadyDone | Code::NotInvited | Code::Excluded => StatusCode::FORBIDDEN,
            Code::UnknownReceipt | Code::NotFound => StatusCode::NOT_FOUND,
            Code::OutdatedConsent | Code::Conflict => StatusCode::CONFLICT,
            Code::Withdrawn => StatusCode::GONE,
            Code::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Code::UnlistedWord | Code::BadAudio => StatusCode::UNPROCESSABLE_ENTITY,
            Code::TooSlow => StatusCode::REQUEST_TIMEOUT,
            Code::TooMany => StatusCode::TOO_MANY_REQUESTS,
            Code::Busy | Code::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        };
        let wait = self.wait.map(|wait| [(RETRY_AFTER, wait.as_millis().div_ceil(1000).to_string())]);
        (status, wait, Json(self.refusal)).into_response()
    }
}

impl From<Error> for ApiError {
    fn from(error: Error) -> Self {
        let code = match error {
            // Agreeing again opens a new one, which the limit on sessions counts.
            Error::NoSession | Error::TooManyClips(_) => Code::NoSession,
            Error::Nul | Error::NotAChoice(_) | Error::OtherCampaign { .. } | Error::SharedFolder { .. } => {
                Code::BadRequest
            }
            Error::OtherTerms => Code::OutdatedConsent,
            Error::NotInvited => Code::NotInvited,
            Error::Excluded => Code::Excluded,
            Error::NotSignedIn => Code::NotSignedIn,
            Error::NotFound(_) | Error::MissingAudio(_) | Error::DamagedAudio(_) => Code::NotFound,
            Error::Padded(_) | Error::TooManyBytes(_) => Code::TooLarge,
            Error::UnknownReceipt => Code::UnknownReceipt,
            Error::Withdrawn => Code::Withdrawn,
            Error::UnlistedWord(_) => Code::UnlistedWord,
            Error::Conflict | Error::NotHeld => Code::Conflict,
            Error::NotOggOpus | Error::TooShort(_) | Error::Audio(_) => Code::BadAudio,
            _ => {
                tracing::error!(%error, "the storage failed");
                let cause = match error {
                    Error::DiskFull(_) => "the server's disk is full; try again later",
                    _ => "the server could not reach its storage; try again",
                };
                return Self::new(Code::Unavailable, cause);
            }
        };
        Self::new(code, error)
    }
}

/// For what the organiser has typed or sent, and can mend.
impl From<anyhow::Error> for ApiError {
    fn from(error: anyhow::Error) -> Self {
        Self::new(Code::BadRequest, format_args!("{error:#}"))
    }
}

macro_rules! refuse {
    ($($rejection:ty),*) => {$(
        impl From<$rejection> for ApiError {
            fn from(rejection: $rejection) -> Self {
                match rejection.status() {
                    StatusCode::PAYLOAD_TOO_LARGE => Self::new(Code::TooLarge, "the body is too large: JSON may be 4 KiB, settings 1 MiB, noise 64 MiB, and an import 16 GiB"),
                    _ => Self::new(Code::BadRequest, rejection.body_text()),
                }
            }
        }
    )*};
}

refuse!(BytesRejection, JsonRejection, MultipartError, MultipartRejection, PathRejection, QueryRejection);
