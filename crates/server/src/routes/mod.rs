pub mod about;
pub mod browse;
pub mod campaign;
pub mod clips;
pub mod consent;
pub mod done;
pub mod export;
pub mod health;
pub mod import;
pub mod links;
pub mod noise;
pub mod review;
pub mod settings;
pub mod sign_in;
pub mod site;
pub mod teach;
pub mod withdraw;

use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};

fn wav(file: Vec<u8>) -> Response {
    ([(CONTENT_TYPE, "audio/wav")], file).into_response()
}
