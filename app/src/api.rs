//! The requests of volunteers and visitors. Addresses are relative, so the site works under any path.

use std::collections::BTreeMap;

use gloo::timers::callback::Timeout;
use js_sys::Uint8Array;
use sayso_campaign::wire::{
    AboutSpeaker, CSRF_HEADER, Code, Done, Invitation, Progress, Refusal, Withdrawal, Withdrawn,
};
use sayso_campaign::{Campaign, Receipt};
use sayso_visit::{self as visit, Answer, Upload};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, Headers, RequestInit, Response, UrlSearchParams};

use crate::browser::json;
use crate::storage::{self, StorageError};
use crate::texts::{t, t_with};

const TIMEOUT_MS: u32 = 30_000;
/// For what holds a screen up, and can be done without.
const PATIENCE_MS: u32 = 10_000;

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

    pub fn message(&self) -> String {
        match self {
            Self::Unreachable => t("api.unreachable"),
            Self::Crowded => t("api.crowded"),
            Self::Blocked(status) => t_with("api.blocked", &[("status", status)]),
            Self::Refused(refusal) if refusal.code == Code::UnknownReceipt => t("api.unknown_receipt"),
            Self::Refused(refusal) if refusal.code == Code::Withdrawn => t("withdraw.already"),
            Self::Refused(refusal) if matches!(refusal.code, Code::NotInvited | Code::NotSignedIn) => t("api.bad_link"),
            Self::Refused(refusal) => t_with("api.refused", &[("cause", &refusal.error)]),
        }
    }
}

impl From<Failure> for visit::Failure {
    fn from(failure: Failure) -> Self {
        Self { code: failure.code(), is_passing: failure.is_passing(), message: failure.message() }
    }
}

impl From<JsValue> for Failure {
    fn from(_: JsValue) -> Self {
        Self::Unreachable
    }
}

/// `None` on a static host, where the site's own file at that address says `null`.
pub async fn campaign() -> Result<Option<Campaign>, Failure> {
    answer(&Request::new("GET", "api/campaign").text().await?)
}

/// `None` unless a server runs a campaign with words of its own, or has a recognizer for them.
pub async fn own_campaign() -> Option<(Campaign, Progress)> {
    let campaign = campaign().await.ok()??;
    let progress: Progress = answer(&Request::new("GET", "api/progress").text().await.ok()?).ok()?;
    (progress.has_words || campaign.words != built_in_campaign().words).then_some((campaign, progress))
}

pub async fn answers_of(receipt: Receipt) -> Result<BTreeMap<String, String>, Failure> {
    answer(&post("api/about", &Withdrawal { receipt }).text().await?)
}

pub async fn set_answers(about: &AboutSpeaker) -> Result<(), Failure> {
    acknowledged(&Request::new("PUT", "api/about").json(about).text().await?)
}

/// A JSON object, if it can be had.
pub async fn file(address: &str) -> Option<JsValue> {
    js_sys::JSON::parse(&Request::new("GET", address).text().await.ok()?).ok().filter(JsValue::is_object)
}

pub async fn answer_to(request: visit::Request) -> Result<Answer, visit::Failure> {
    Ok(match request {
        visit::Request::Campaign => {
            let served = campaign().await?;
            Answer::Campaign { has_server: served.is_some(), campaign: served.unwrap_or_else(built_in_campaign) }
        }
        visit::Request::IsDone => {
            Answer::IsDone(answer::<Done>(&Request::new("GET", "api/done").within(PATIENCE_MS).text().await?)?.done)
        }
        visit::Request::Invitee(invitation) => {
            Answer::Invitee(answer(&post("api/invitation", &Invitation { invitation }).text().await?)?)
        }
        visit::Request::Consent(consent) => {
            Answer::Session(answer(&post("api/consent", &consent).within(PATIENCE_MS).text().await?)?)
        }
        visit::Request::Holdings(receipt) => {
            Answer::Holdings(answer(&post("api/receipt", &Withdrawal { receipt }).text().await?)?)
        }
        visit::Request::Withdraw(receipt) => {
            Answer::Withdrawn(answer::<Withdrawn>(&post("api/withdraw", &Withdrawal { receipt }).text().await?)?.clips)
        }
        visit::Request::Finish => answer::<Done>(&post("api/done", &()).text().await?).map(|_| Answer::Acknowledged)?,
        visit::Request::Upload(Upload { csrf, take, query: place, capture }) => {
            let unreadable = |error: StorageError| visit::Failure {
                code: Some(Code::BadAudio),
                is_passing: false,
                message: error.0,
            };
            let ogg = storage::audio(take).await.map_err(unreadable)?;
            let request = Request::new("PUT", &format!("api/clips/{take}?{}&{}", query(&place), query(&capture)));
            change(request.header("content-type", "audio/ogg").body(&ogg), &csrf).await?
        }
        visit::Request::Delete { csrf, slot, revision } => {
            change(Request::new("DELETE", &format!("api/slots/{slot}?revision={revision}")), &csrf).await?
        }
    })
}

fn built_in_campaign() -> Campaign {
    json::parse(include_str!(concat!(env!("OUT_DIR"), "/campaign.json"))).expect("the build wrote a campaign")
}

fn post(address: &str, body: &impl Serialize) -> Request {
    Request::new("POST", address).json(body)
}

async fn change(request: Request, csrf: &str) -> Result<Answer, Failure> {
    acknowledged(&request.header(CSRF_HEADER, csrf).text().await?).map(|()| Answer::Acknowledged)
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
