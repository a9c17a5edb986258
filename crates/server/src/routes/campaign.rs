use axum::Json;
use axum::extract::State;
use axum::response::{IntoResponse, Response};

use crate::App;

pub async fn show(State(app): State<App>) -> Response {
    Json(&*app.campaign).into_response()
}
