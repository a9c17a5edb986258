//! The requests of volunteers and visitors. Addresses are relative, so the site works under any path.

use gloo::timers::callback::Timeout;
use js_sys::Uint8Array;
use sayso_campaign::wire::{CSRF_HEADER, ClipQuery, Code, Consent, Done, Refusal, Session, Withdrawal, Withdrawn};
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
    /// No network, or a server that is down.
    Unreachable,
    /// It asks for patience.
    Crowded,
    /// Something other than our server said no, with this status.
    Blocked(u16),
    Refused(Refusal),
}

impl Failure {
    pub fn code(&self) -> Option<Code> {
        match self {
            Self::Unreachable | Self::Crowded | Self::Blocked(_) => None,
            Self::Refused(refusal) => Some(refusal.code),
        }
    }

    /// Whether trying again may help.
    pub fn is_passing(&self) -> bool {
        matches!(self, Self::Unreachable | Self::Crowded)
    }

    pub fn needs_consent(&self) -> bool {
        matches!(self.code(), Some(Code::NoSession | Code::WrongToken | Code::OutdatedConsent))
    }

    pub fn message(&self) -> String {
        match self {
            Self::Unreachable => t("api.unreachable"),
            Self::Crowded => t("api.crowded"),
            Self::Blocked(status) => t_with("api.blocked", &[("status", status)]),
            Self::Refused(refusal) if refusal.code == Code::UnknownReceipt => t("api.unknown_receipt"),
            Self::Refused(refusal) if matches!(refusal.code, Code::NotInvited | Code::NotSignedIn) => t("api.bad_link"),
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
    match Request::new("GET", "api/campaign").text().await {
        Ok(text) => Ok(json::parse(&text)),
        Err(Failure::Blocked(_)) => Ok(None),
        Err(failure) => Err(failure),
    }
}

/// A JSON object, if it can be had.
pub async fn file(address: &str) -> Option<JsValue> {
    js_sys::JSON::parse(&Request::new("GET", address).text().await.ok()?).ok().filter(JsValue::is_object)
}

pub async fn is_done() -> Result<bool, Failure> {
    Ok(answer::<Done>(&Request::new("GET", "api/done").text().await?)?.done)
}

pub async fn consent(consent: &Consent) -> Result<Session, Failure> {
    post("api/consent", consent).await
}

pub async fn finish() -> Result<Done, Failure> {
    post("api/done", &()).await
}

pub async fn count(receipt: Receipt) -> Result<Withdrawn, Failure> {
    post("api/receipt", &Withdrawal { receipt }).await
}

pub async fn withdraw(receipt: Receipt) -> Result<Withdrawn, Failure> {
    post("api/withdraw", &Withdrawal { receipt }).await
}

pub async fn put_clip(session: &Session, prompt: &Prompt, take: &Take, ogg: &JsValue) -> Result<(), Failure> {
    let place = ClipQuery { word: prompt.label.clone(), slot: Some(prompt.slot) };
    let request = Request::new("PUT", &format!("api/clips/{}?{}&{}", take.id, query(&place), query(&take.capture)));
    acknowledged(
        &request.header(CSRF_HEADER, &session.csrf).header("content-type", "audio/ogg").body(ogg).text().await?,
    )
}

pub async fn clear_slot(session: &Session, slot: Uuid) -> Result<(), Failure> {
    let address = format!("api/slots/{slot}");
    acknowledged(&Request::new("DELETE", &address).header(CSRF_HEADER, &session.csrf).text().await?)
}

async fn post<T: DeserializeOwned>(address: &str, body: &impl Serialize) -> Result<T, Failure> {
    answer(&Request::new("POST", address).json(body).text().await?)
}

/// A success that is not ours comes from something in between, such as a Wi-Fi sign-in page.
pub fn answer<T: DeserializeOwned>(text: &str) -> Result<T, Failure> {
    json::parse(text).ok_or(Failure::Unreachable)
}

/// Our server acknowledges with an empty body, and a page in its place means that nothing arrived.
pub fn acknowledged(text: &str) -> Result<(), Failure> {
    if text.is_empty() { Ok(()) } else { Err(Failure::Unreachable) }
}

/// Of the fields that have a value.
pub fn query(fields: &impl Serialize) -> String {
    let given = js_sys::JSON::parse(&json::stringify(fields)).expect("it was just made JSON");
    UrlSearchParams::new_with_str_sequence_sequence(&given).expect("any object will do").to_string().into()
}

/// Ends its request when dropped, so that "Stop sending" stops what is under way too.
struct Abort(AbortController);

impl Drop for Abort {
    fn drop(&mut self) {
        self.0.abort();
    }
}

pub struct Request {
    address: String,
    options: RequestInit,
    headers: Headers,
    timeout_ms: u32,
}

impl Request {
    pub fn new(method: &str, address: &str) -> Self {
        let options = RequestInit::new();
        options.set_method(method);
        Self {
            address: address.into(),
            options,
            headers: Headers::new().expect("it takes no arguments"),
            timeout_ms: TIMEOUT_MS,
        }
    }

    pub fn header(self, name: &str, value: &str) -> Self {
        _ = self.headers.set(name, value);
        self
    }

    pub fn body(self, body: &JsValue) -> Self {
        self.options.set_body(body);
        self
    }

    pub fn json(self, body: &impl Serialize) -> Self {
        self.header("content-type", "application/json").body(&json::stringify(body).into())
    }

    pub fn within(self, timeout_ms: u32) -> Self {
        Self { timeout_ms, ..self }
    }

    pub async fn text(self) -> Result<String, Failure> {
        Ok(self.send(Response::text).await?.as_string().unwrap_or_default())
    }

    pub async fn bytes(self) -> Result<Uint8Array, Failure> {
        Ok(Uint8Array::new(&self.send(Response::array_buffer).await?))
    }

    async fn send(self, read: fn(&Response) -> Result<js_sys::Promise, JsValue>) -> Result<JsValue, Failure> {
        let abort = Abort(AbortController::new()?);
        self.options.set_headers(&self.headers);
        self.options.set_signal(Some(&abort.0.signal()));
        let _deadline = Timeout::new(self.timeout_ms, move || drop(abort));
        let fetching = leptos::prelude::window().fetch_with_str_and_init(&self.address, &self.options);
        let response: Response = JsFuture::from(fetching).await?.unchecked_into();
        let body = JsFuture::from(if response.ok() { read(&response) } else { response.text() }?).await?;
        match response.status() {
            200..300 => Ok(body),
            429 => Err(Failure::Crowded),
            408 | 500.. => Err(Failure::Unreachable),
            status => {
                Err(json::parse(&body.as_string().unwrap_or_default())
                    .map_or(Failure::Blocked(status), Failure::Refused))
            }
        }
    }
}
