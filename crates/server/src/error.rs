use axum::Json;
use axum::extract::rejection::{BytesRejection, JsonRejection, PathRejection, QueryRejection};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum_extra::extract::WithRejection;
use sayso_campaign::wire::{Code, Refusal};
use sayso_corpus::Error;

pub struct ApiError(Refusal);

/// An extractor whose refusal is JSON, like every other.
pub type Checked<T> = WithRejection<T, ApiError>;

impl ApiError {
    pub fn new(code: Code, cause: impl ToString) -> Self {
        Self(Refusal { error: cause.to_string(), code })
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let status = match self.0.code {
            Code::BadRequest => StatusCode::BAD_REQUEST,
            Code::NoSession => StatusCode::UNAUTHORIZED,
            Code::WrongToken | Code::AlreadyDone => StatusCode::FORBIDDEN,
            Code::UnknownReceipt | Code::NotFound => StatusCode::NOT_FOUND,
            Code::OutdatedConsent | Code::Conflict => StatusCode::CONFLICT,
            Code::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Code::UnlistedWord | Code::BadAudio => StatusCode::UNPROCESSABLE_ENTITY,
            Code::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        };
        (status, Json(self.0)).into_response()
    }
}

impl From<Error> for ApiError {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::NoSession => Code::NoSession,
            Error::UnknownReceipt => Code::UnknownReceipt,
            Error::UnlistedWord(_) => Code::UnlistedWord,
            Error::Conflict | Error::SharedFolder { .. } => Code::Conflict,
            Error::NotOggOpus | Error::TooShort | Error::Audio(_) => Code::BadAudio,
            Error::Database(_) | Error::Migration(_) | Error::Storage(_) | Error::Io(_) => {
                tracing::error!("{error}");
                return Self::new(Code::Internal, "the server could not reach its storage; try again");
            }
        };
        Self::new(code, error)
    }
}

macro_rules! refuse {
    ($($rejection:ty),*) => {$(
        impl From<$rejection> for ApiError {
            fn from(rejection: $rejection) -> Self {
                match rejection.status() {
                    StatusCode::PAYLOAD_TOO_LARGE => Self::new(Code::TooLarge, "the body is too large: a clip may be 1 MiB, and JSON 4 KiB"),
                    _ => Self::new(Code::BadRequest, rejection.body_text()),
                }
            }
        }
    )*};
}

refuse!(BytesRejection, JsonRejection, PathRejection, QueryRejection);
