use axum::http::header::{ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, ETAG, IF_NONE_MATCH, VARY};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use rust_embed::Embed;

/// What Trunk built, with a Brotli copy beside each file.
#[derive(Embed)]
#[folder = "../../dist"]
#[allow_missing = true]
struct Site;

pub async fn file(uri: Uri, request: HeaderMap) -> Response {
    let path = match uri.path().trim_start_matches('/') {
        "" => "index.html",
        path => path,
    };
    let Some(file) = Site::get(path) else {
        let cause = match Site::get("index.html") {
            Some(_) => "There is no such page.",
            None => "This sayso was built without its site. Build it with `make build`.",
        };
        return (StatusCode::NOT_FOUND, cause).into_response();
    };
    let header = |name| request.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    // Workers' names have no hash in them, so browsers ask each time, and mostly hear "unchanged".
    let tag = format!("W/\"{}\"", hex::encode(&file.metadata.sha256_hash()[..12]));
    let caching = [(ETAG, tag.as_str()), (CACHE_CONTROL, "no-cache"), (VARY, "accept-encoding")];
    if header(IF_NONE_MATCH) == tag {
        return (StatusCode::NOT_MODIFIED, caching).into_response();
    }
    let kind = [(CONTENT_TYPE, file.metadata.mimetype())];
    let takes_brotli = header(ACCEPT_ENCODING).split(',').any(|encoding| encoding.trim() == "br");
    match Site::get(&format!("{path}.br")).filter(|_| takes_brotli) {
        Some(compressed) => (caching, kind, [(CONTENT_ENCODING, "br")], compressed.data).into_response(),
        None => (caching, kind, file.data.clone()).into_response(),
    }
}
