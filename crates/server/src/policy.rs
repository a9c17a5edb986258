//! The headers that every answer carries.

use std::sync::LazyLock;

use axum::http::HeaderValue;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS};
use axum::response::Response;
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use crate::routes::site;

/// `blob:` is for the capture worklet, which a round needs again at each resume, also offline; and for
/// playing takes. No other site may frame the page, or it could disguise "I agree".
static CONTENT_SECURITY: LazyLock<String> = LazyLock::new(|| {
    let page = site::index();
    format!(
        "default-src 'self'; script-src 'self' 'wasm-unsafe-eval' blob:{}; style-src 'self'{}; media-src 'self' blob:; \
         object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
        inline_hashes(&page, "script"),
        inline_hashes(&page, "style"),
    )
});

pub async fn with_safe_defaults(mut response: Response) -> Response {
    let defaults = [
        (CACHE_CONTROL, "no-store"),
        (CONTENT_SECURITY_POLICY, CONTENT_SECURITY.as_str()),
        (REFERRER_POLICY, "no-referrer"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    for (name, value) in defaults {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Trunk writes its loader and our styles into the page.
fn inline_hashes(page: &str, tag: &str) -> String {
    let (opening, closing) = (format!("<{tag}"), format!("</{tag}>"));
    let contents =
        page.split(&opening).skip(1).filter_map(|rest| Some(rest.split_once('>')?.1.split_once(&closing)?.0));
    contents.map(|content| format!(" 'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(content)))).collect()
}
