//! The requests of reviewers and the organiser. Their cookie goes with each.

use js_sys::{Uint8Array, encode_uri_component};
use sayso_campaign::wire::admin::{
    Batch, ClipDetails, ClipFilter, Exclusion, ExportPreview, Link, NewLink, Noise, Overview, ReviewTab, Ruled, Ruling,
    SettingsForm, SignedIn, Speaker, Teaching, Token,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;
use web_sys::RequestInit;

use crate::api::{Failure, Request, acknowledged, answer, query};
use crate::review_queue::Change;

/// For a long recording of noise on a slow line, and for teaching.
const UPLOAD_MS: u32 = 10 * 60 * 1000;

pub async fn sign_in(token: String) -> Result<(), Failure> {
    tell("POST", "api/sign-in", &Token { token }).await
}

pub async fn sign_out() -> Result<(), Failure> {
    delete("api/sign-in").await
}

/// The holder of `token` comes first.
pub async fn signed_in(token: Option<&str>) -> Result<Vec<SignedIn>, Failure> {
    let request = Request::new("GET", "api/sign-in");
    let request =
        token.iter().fold(request, |request, token| request.header("authorization", &format!("Bearer {token}")));
    answer(&request.text().await?)
}

pub async fn assign_clips(tab: &ReviewTab) -> Result<Batch, Failure> {
    answer(&Request::new("POST", &format!("api/review?{}", query(tab))).text().await?)
}

/// It goes out even as the page closes.
pub fn release_clips(tab: &ReviewTab) {
    let options = RequestInit::new();
    options.set_method("DELETE");
    _ = js_sys::Reflect::set(&options, &"keepalive".into(), &true.into());
    let leaving = leptos::prelude::window().fetch_with_str_and_init(&format!("api/review?{}", query(tab)), &options);
    wasm_bindgen_futures::spawn_local(async { _ = wasm_bindgen_futures::JsFuture::from(leaving).await });
}

pub async fn review(tab: &ReviewTab, change: &Change) -> Result<(), Failure> {
    let address = format!("api/review/{}?{}", change.clip, query(tab));
    match &change.answer {
        Some(answer) => tell("PUT", &address, answer).await,
        None => delete(&address).await,
    }
}

pub async fn review_audio(tab: &ReviewTab, clip: &str) -> Result<Uint8Array, Failure> {
    Request::new("GET", &format!("api/review/{clip}?{}", query(tab))).bytes().await
}

pub async fn overview() -> Result<Overview, Failure> {
    get("api/overview").await
}

pub async fn clips(filter: &ClipFilter) -> Result<Vec<ClipDetails>, Failure> {
    get(&format!("api/clips?{}", query(filter))).await
}

pub async fn clip_audio(clip: &str) -> Result<Uint8Array, Failure> {
    Request::new("GET", &format!("api/clips/{clip}/audio")).bytes().await
}

pub async fn overrule(clip: &str, accept: Option<bool>) -> Result<(), Failure> {
    tell("PUT", &format!("api/clips/{clip}/ruling"), &Ruling { accept }).await
}

pub async fn overrule_all(filter: &ClipFilter, accept: Option<bool>) -> Result<Ruled, Failure> {
    answer(&Request::new("PUT", &format!("api/rulings?{}", query(filter))).json(&Ruling { accept }).text().await?)
}

pub async fn speakers() -> Result<Vec<Speaker>, Failure> {
    get("api/speakers").await
}

/// A new campaign's texts are in that language.
pub async fn settings(language: &str) -> Result<SettingsForm, Failure> {
    get(&format!("api/settings?language={}", String::from(encode_uri_component(language)))).await
}

pub async fn effects_of(form: &SettingsForm) -> Result<Vec<String>, Failure> {
    answer(&Request::new("POST", "api/settings/effects").json(form).text().await?)
}

pub async fn save_settings(form: &SettingsForm) -> Result<(), Failure> {
    tell("PUT", "api/settings", form).await
}

pub async fn teaching() -> Result<Teaching, Failure> {
    get("api/teaching").await
}

pub async fn teach() -> Result<Teaching, Failure> {
    answer(&Request::new("POST", "api/teaching").within(UPLOAD_MS).text().await?)
}

pub async fn forget_teaching() -> Result<(), Failure> {
    delete("api/teaching").await
}

pub async fn exclude(speaker: &str, excluded: bool) -> Result<(), Failure> {
    tell("PUT", &format!("api/speakers/{speaker}/exclusion"), &Exclusion { excluded }).await
}

pub async fn links() -> Result<Vec<Link>, Failure> {
    get("api/links").await
}

pub async fn new_link(link: &NewLink) -> Result<Token, Failure> {
    answer(&Request::new("POST", "api/links").json(link).text().await?)
}

pub async fn reissue(link: &str) -> Result<Token, Failure> {
    answer(&Request::new("POST", &format!("api/links/{link}/token")).text().await?)
}

pub async fn revoke(link: &str) -> Result<(), Failure> {
    delete(&format!("api/links/{link}")).await
}

pub async fn discard_answers(link: &str) -> Result<(), Failure> {
    delete(&format!("api/links/{link}/answers")).await
}

pub async fn noises() -> Result<Vec<Noise>, Failure> {
    get("api/noise").await
}

pub async fn add_noise(name: &str, file: &JsValue) -> Result<(), Failure> {
    acknowledged(&Request::new("PUT", &noise(name)).body(file).within(UPLOAD_MS).text().await?)
}

pub async fn noise_audio(name: &str) -> Result<Uint8Array, Failure> {
    Request::new("GET", &noise(name)).bytes().await
}

pub async fn remove_noise(name: &str) -> Result<(), Failure> {
    delete(&noise(name)).await
}

pub async fn export_preview(options: &str) -> Result<ExportPreview, Failure> {
    get(&format!("api/export/preview?{options}")).await
}

fn noise(name: &str) -> String {
    format!("api/noise/{}", String::from(encode_uri_component(name)))
}

async fn get<T: DeserializeOwned>(address: &str) -> Result<T, Failure> {
    answer(&Request::new("GET", address).text().await?)
}

async fn tell(method: &str, address: &str, body: &impl Serialize) -> Result<(), Failure> {
    acknowledged(&Request::new(method, address).json(body).text().await?)
}

async fn delete(address: &str) -> Result<(), Failure> {
    acknowledged(&Request::new("DELETE", address).text().await?)
}
