use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::HeaderValue;
use axum::http::header::{CACHE_CONTROL, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS, X_FRAME_OPTIONS};
use axum::middleware::map_response;
use axum::response::Response;
use axum::routing::{any, delete, get, post, put};
use sayso_campaign::wire::Code;

use crate::App;
use crate::error::ApiError;
use crate::routes::{campaign, clips, consent, done, site, withdraw};

const LARGEST_JSON: usize = 4096;

pub fn router(app: App) -> Router {
    Router::new()
        .route("/api/campaign", get(campaign::show))
        .route("/api/consent", post(consent::agree))
        .route("/api/clips/{id}", put(clips::store).layer(DefaultBodyLimit::max(clips::LARGEST)))
        .route("/api/slots/{slot}", delete(clips::clear_slot))
        .route("/api/done", get(done::show).post(done::finish))
        .route("/api/withdraw", post(withdraw::withdraw))
        .route("/api/{*unknown}", any(async || ApiError::new(Code::NotFound, "there is no such route")))
        .fallback(get(site::file))
        .layer(DefaultBodyLimit::max(LARGEST_JSON))
        .layer(map_response(with_safe_defaults))
        .with_state(app)
}

async fn with_safe_defaults(mut response: Response) -> Response {
    let defaults = [
        (CACHE_CONTROL, "no-store"),
        (REFERRER_POLICY, "no-referrer"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // Another site must not be able to disguise "I agree".
        (X_FRAME_OPTIONS, "DENY"),
    ];
    for (name, value) in defaults {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
