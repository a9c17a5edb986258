use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::middleware::{from_extractor_with_state, from_fn_with_state, map_response};
use axum::routing::{any, delete, get, post, put};
use sayso_campaign::wire::Code;

use crate::bearer::Organiser;
use crate::error::ApiError;
use crate::routes::{
    about, browse, campaign, clips, consent, done, export, health, import, links, noise, review, settings, sign_in,
    site, teach, withdraw,
};
use crate::{App, limits, metrics, policy};

const LARGEST_JSON: usize = 4096;

pub fn routes(app: App) -> Router {
    let volunteers = Router::new()
        .route("/api/campaign", get(campaign::show))
        .route("/api/texts", get(campaign::texts))
        .route("/api/progress", get(campaign::progress))
        .route("/api/words", get(teach::words))
        .route("/api/about", post(about::show).put(about::set))
        .route("/api/invitation", post(consent::invitee))
        .route("/api/consent", post(consent::agree))
        .route("/api/clips/{id}", put(clips::store))
        .route("/api/slots/{slot}", delete(clips::clear_slot))
        .route("/api/done", get(done::show).post(done::finish))
        .route("/api/receipt", post(withdraw::holdings))
        .route("/api/withdraw", post(withdraw::withdraw));
    let reviewers = Router::new()
        .route("/api/sign-in", get(sign_in::list).post(sign_in::sign_in).delete(sign_in::sign_out))
        .route("/api/review", post(review::assign).delete(review::release))
        .route("/api/review/{id}", get(review::audio).put(review::answer).delete(review::undo));
    let organiser = Router::new()
        .route("/api/overview", get(browse::overview))
        .route("/api/clips", get(browse::list))
        .route("/api/clips/{id}/audio", get(browse::audio))
        .route("/api/clips/{id}/ruling", put(browse::overrule))
        .route("/api/rulings", put(browse::overrule_all))
        .route("/api/speakers", get(browse::speakers))
        .route("/api/speakers/{id}/exclusion", put(browse::exclude))
        .route("/api/links", get(links::list).post(links::create))
        .route("/api/links/{id}", delete(links::revoke))
        .route("/api/links/{id}/token", post(links::reissue))
        .route("/api/links/{id}/answers", delete(links::discard_answers))
        .route("/api/noise", get(noise::list))
        .route("/api/noise/{name}", get(noise::audio).put(noise::add).delete(noise::remove).layer(noise::BODY_LIMIT))
        .route("/api/export", get(export::download))
        .route("/api/export/preview", get(export::preview))
        .route("/api/settings", get(settings::show).put(settings::save).layer(settings::BODY_LIMIT))
        .route("/api/settings/effects", post(settings::effects).layer(settings::BODY_LIMIT))
        .route("/api/settings/file", get(settings::file))
        .route("/api/qr", get(settings::qr_code))
        .route("/api/teaching", get(teach::show).post(teach::teach).delete(teach::forget))
        .route_layer(from_extractor_with_state::<Organiser, _>(app.clone()));
    // A corpus takes as long to send as it takes.
    let import = Router::new()
        .route("/api/import", post(import::import).layer(import::BODY_LIMIT))
        .route_layer(from_extractor_with_state::<Organiser, _>(app.clone()));
    let operators = Router::new()
        .route("/healthz", get(health::alive))
        .route("/readyz", get(health::ready))
        .route("/metrics", get(health::metrics));

    let within = |limit| from_fn_with_state(limit, limits::in_good_time);
    let strangers = volunteers.merge(reviewers).merge(operators).layer(within(limits::TIME_FOR_A_STRANGER));
    strangers
        .merge(organiser.layer(within(limits::TIME_FOR_THE_ORGANISER)))
        .merge(import)
        .route("/api/{*unknown}", any(async || ApiError::new(Code::NotFound, "there is no such route")))
        .method_not_allowed_fallback(async || {
            (StatusCode::METHOD_NOT_ALLOWED, ApiError::new(Code::BadRequest, "this route does not take that method"))
        })
        .fallback(get(site::file))
        .layer(DefaultBodyLimit::max(LARGEST_JSON))
        .layer(map_response(policy::with_safe_defaults))
        .layer(from_fn_with_state(app.clone(), metrics::observe))
        .with_state(app)
}
