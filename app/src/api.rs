//! Every request that the page makes. Addresses are relative, so the site works under any path.

use gloo::timers::callback::Timeout;
use sayso_campaign::wire::{CSRF_HEADER, Code, Consent, Done, Refusal, Session, Withdrawal, Withdrawn};
use sayso_campaign::{Campaign, Prompt, Receipt};
use serde::Serialize;
use serde::de::DeserializeOwned;
use uuid::Uuid;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, Headers, RequestInit, Response, UrlSearchParams};

use crate::browser::json;
use crate::sitting::Take;
use crate::texts::{t, t_with};

const TIMEOUT_MS: u32 = 30_000;

pub enum Failure {
    /// No network, or a server that asks for patience. Trying again may help.
    Unreachable,
    /// Something other than our server said no, with this status.
    Blocked(u16),
    Refused(Refusal),
}

impl Failure {
    pub fn code(&self) -> Option<Code> {
        match self {
            Self::Unreachable | Self::Blocked(_) => None,
            Self::Refused(refusal) => Some(refusal.code),
        }
    }

    pub fn needs_consent(&self) -> bool {
        matches!(self.code(), Some(Code::NoSession | Code::WrongToken | Code::OutdatedConsent))
    }

    pub fn message(&self) -> String {
        match self {
            Self::Unreachable => t("api.unreachable"),
            Self::Blocked(status) => t_with("api.blocked", &[("status", status)]),
            Self::Refused(refusal) if refusal.code == Code::UnknownReceipt => t("api.unknown_receipt"),
            Self::Refused(refusal) => t_with("api.refused", &[("cause", &refusal.error)]),
        }
    }
}

impl From<JsValue> for Failure {
    fn from(_: JsValue) -> Self {
        Self::Unreachable
    }
}

/// `None` where the page comes from a plain static host, which answers with anything but a campaign.
pub async fn campaign() -> Result<Option<Campaign>, Failure> {
    match request("GET", "api/campaign", &[], &JsValue::UNDEFINED).await {
        Ok(text) => Ok(json::parse(&text)),
        Err(Failure::Blocked(_)) => Ok(None),
        Err(failure) => Err(failure),
    }
}

pub async fn is_done() -> Result<bool, Failure> {
    Ok(answer::<Done>(&request("GET", "api/done", &[], &JsValue::UNDEFINED).await?)?.done)
}

pub async fn consent(consent: &Consent) -> Result<Session, Failure> {
    post("api/consent", consent).await
}

pub async fn finish() -> Result<Done, Failure> {
    post("api/done", &()).await
}

pub async fn withdraw(receipt: Receipt) -> Result<Withdrawn, Failure> {
    post("api/withdraw", &Withdrawal { receipt }).await
}

pub async fn put_clip(session: &Session, prompt: &Prompt, take: &Take, ogg: &JsValue) -> Result<(), Failure> {
    let query = UrlSearchParams::new()?;
    query.set("word", &prompt.label);
    query.set("slot", &prompt.slot.to_string());
    for entry in js_sys::Object::entries(&json::to_js(&take.capture).unchecked_into()) {
        let entry: js_sys::Array = entry.unchecked_into();
        if !entry.get(1).is_undefined() {
            query.set(
                &entry.get(0).as_string().unwrap_or_default(),
                &String::from(js_sys::JSON::stringify(&entry.get(1))?),
            );
        }
    }
    let address = format!("api/clips/{}?{}", take.id, String::from(query.to_string()));
    acknowledged(&request("PUT", &address, &[(CSRF_HEADER, &session.csrf), ("content-type", "audio/ogg")], ogg).await?)
}

pub async fn clear_slot(session: &Session, slot: Uuid) -> Result<(), Failure> {
    let address = format!("api/slots/{slot}");
    acknowledged(&request("DELETE", &address, &[(CSRF_HEADER, &session.csrf)], &JsValue::UNDEFINED).await?)
}

async fn post<T: DeserializeOwned>(address: &str, body: &impl Serialize) -> Result<T, Failure> {
    answer(&request("POST", address, &[("content-type", "application/json")], &json::stringify(body).into()).await?)
}

/// A success that is not ours comes from something in between, such as a Wi-Fi sign-in page.
fn answer<T: DeserializeOwned>(text: &str) -> Result<T, Failure> {
    json::parse(text).ok_or(Failure::Unreachable)
}

/// Our server acknowledges with an empty body, and a page in its place means that nothing arrived.
fn acknowledged(text: &str) -> Result<(), Failure> {
    if text.is_empty() { Ok(()) } else { Err(Failure::Unreachable) }
}

/// Ends its request when dropped, so that "Stop sending" stops what is under way too.
struct Abort(AbortController);

impl Drop for Abort {
    fn drop(&mut self) {
        self.0.abort();
    }
}

async fn request(method: &str, address: &str, headers: &[(&str, &str)], body: &JsValue) -> Result<String, Failure> {
    let (options, header_list, abort) = (RequestInit::new(), Headers::new()?, Abort(AbortController::new()?));
    headers.iter().try_for_each(|(name, value)| header_list.set(name, value))?;
    options.set_method(method);
    options.set_headers(&header_list);
    options.set_body(body);
    options.set_signal(Some(&abort.0.signal()));
    let _deadline = Timeout::new(TIMEOUT_MS, move || drop(abort));
    let fetching = leptos::prelude::window().fetch_with_str_and_init(address, &options);
    let response: Response = JsFuture::from(fetching).await?.unchecked_into();
    let text = JsFuture::from(response.text()?).await?.as_string().unwrap_or_default();
    match response.status() {
        200..300 => Ok(text),
        408 | 429 | 500.. => Err(Failure::Unreachable),
        status => Err(json::parse(&text).map_or(Failure::Blocked(status), Failure::Refused)),
    }
}
