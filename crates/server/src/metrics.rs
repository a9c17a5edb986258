//! Counts and times requests by route. No path, query or address is kept.

use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::Method;
use axum::middleware::Next;
use axum::response::Response;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::App;

const METHODS: [Method; 4] = [Method::GET, Method::POST, Method::PUT, Method::DELETE];

pub struct Metrics {
    registry: Registry,
    requests: Family<[(&'static str, String); 3], Histogram>,
    pub refused_connections: Counter,
}

impl Default for Metrics {
    fn default() -> Self {
        let requests =
            Family::<_, Histogram>::new_with_constructor(|| Histogram::new(exponential_buckets(0.002, 2.0, 14)));
        let mut registry = Registry::with_prefix("sayso");
        registry.register("http_request_duration_seconds", "Until the answer's headers", requests.clone());
        let refused_connections = Counter::default();
        registry.register("refused_connections", "Closed to make room for a new one", refused_connections.clone());
        Self { registry, requests, refused_connections }
    }
}

impl Metrics {
    pub fn text(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry).expect("a string takes any write");
        text
    }
}

pub async fn observe(State(app): State<App>, request: Request, next: Next) -> Response {
    // A visitor can make methods and paths up, and each new label would take memory for good.
    let method = if METHODS.contains(request.method()) { request.method().to_string() } else { "other".into() };
    let route = request.extensions().get().map_or("site", MatchedPath::as_str).to_owned();
    let start = Instant::now();
    let response = next.run(request).await;
    let (status, time) = (response.status(), start.elapsed());
    if status.is_server_error() || status.is_client_error() && route != "site" {
        tracing::info!(method, route, status = status.as_u16(), ms = time.as_millis() as u64, "refused");
    }
    let labels = [("method", method), ("route", route), ("status", status.as_str().into())];
    app.metrics.requests.get_or_create(&labels).observe(time.as_secs_f64());
    response
}
