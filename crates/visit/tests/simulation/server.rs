//! The real routes and corpus, with no socket between.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::sync::LazyLock;

use axum::Router;
use axum::body::{Body, to_bytes};
use sayso_audio::{SampleRate, Sound, opus};
use sayso_campaign::wire::{CSRF_HEADER, Done, Refusal, Withdrawn};
use sayso_campaign::{Campaign, Receipt};
use sayso_corpus::{Corpus, Place, Setup};
use sayso_server::{App, Limits, router};
use sayso_visit::{Answer, Failure, Request, Upload};
use serde_json::{from_slice, json};
use sqlx::{AnyConnection, Connection};
use tempfile::TempDir;
use tower::ServiceExt;
use uuid::Uuid;

pub type Cookies = BTreeMap<String, String>;

/// The shortest that the server takes. Takes are told apart by their ids.
static AUDIO: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let samples = (0..9600).map(|n| 0.3 * (n as f32 * 0.05).sin()).collect();
    opus::encode(&Sound { rate: SampleRate::OPUS, samples }, 8000)
});

pub struct Server {
    pub corpus: Corpus,
    router: Router,
    database: AnyConnection,
    _folder: TempDir,
}

pub struct Reply {
    pub cookies: Cookies,
    pub outcome: Result<Answer, Failure>,
}

#[derive(Debug)]
pub struct Clip {
    pub id: Uuid,
    pub slot: Uuid,
    pub speaker: String,
    pub consent_version: String,
    pub prompt: String,
}

impl Server {
    pub async fn new() -> Self {
        // In memory, since every commit is synced.
        let folder = if cfg!(target_os = "linux") { TempDir::new_in("/dev/shm") } else { TempDir::new() }.unwrap();
        let corpus = Corpus::open(&Place::folder(folder.path())).await.unwrap();
        let database = AnyConnection::connect(&format!("sqlite:{}/sayso.db", folder.path().display())).await.unwrap();
        Self { corpus, router: Router::new(), database, _folder: folder }
    }

    pub async fn restart(&mut self, file: String) -> Campaign {
        let setup = Setup::from_toml(file).unwrap();
        let limits = Limits { sessions_an_hour: NonZeroU32::MAX, ..Limits::default() };
        self.router = router(App::new(setup.clone(), self.corpus.clone(), limits).await.unwrap());
        setup.campaign
    }

    pub async fn answer(&self, request: &Request, cookies: &Cookies, with_revisions: bool) -> Reply {
        let post = |route: &str, body: serde_json::Value| (format!("POST /api/{route}"), "", body.to_string().into());
        let revision = |revision| with_revisions.then_some(revision);
        let (route, csrf, body): (String, &str, Body) = match request {
            Request::Campaign => ("GET /api/campaign".into(), "", Body::empty()),
            Request::IsDone => ("GET /api/done".into(), "", Body::empty()),
            Request::Invitee(token) => post("invitation", json!({"invitation": token})),
            Request::Consent(consent) => post("consent", json!(consent)),
            Request::Holdings(receipt) => post("receipt", json!({"receipt": receipt})),
            Request::Withdraw(receipt) => post("withdraw", json!({"receipt": receipt})),
            Request::Finish => post("done", json!(null)),
            Request::Upload(Upload { csrf, take, query, .. }) => {
                let mut query = query.clone();
                query.revision = query.revision.and_then(revision);
                let query = serde_urlencoded::to_string(query).unwrap();
                (format!("PUT /api/clips/{take}?{query}"), csrf, AUDIO.clone().into())
            }
            Request::Delete { csrf, slot, revision: number } => {
                let query = serde_urlencoded::to_string([("revision", revision(*number))]).unwrap();
                (format!("DELETE /api/slots/{slot}?{query}"), csrf, Body::empty())
            }
        };
        let (method, address) = route.split_once(' ').unwrap();
        let cookie: Vec<_> = cookies.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let head = axum::http::Request::builder().method(method).uri(address).header("cookie", cookie.join("; "));
        let sent = head.header(CSRF_HEADER, csrf).header("content-type", "application/json").body(body).unwrap();
        let (head, body) = self.router.clone().oneshot(sent).await.unwrap().into_parts();
        let body = to_bytes(body, usize::MAX).await.unwrap();
        assert!(!head.status.is_server_error(), "{route}: {body:?}");

        let cookie = |header: &axum::http::HeaderValue| {
            let (name, value) = header.to_str().ok()?.split(';').next()?.split_once('=')?;
            Some((name.into(), value.into()))
        };
        let outcome = match request {
            _ if !head.status.is_success() => {
                let Refusal { error, code } = from_slice(&body).unwrap();
                Err(Failure { code: Some(code), is_passing: false, message: error })
            }
            Request::Campaign => Ok(Answer::Campaign { campaign: from_slice(&body).unwrap(), has_server: true }),
            Request::IsDone => Ok(Answer::IsDone(from_slice::<Done>(&body).unwrap().done)),
            Request::Invitee(_) => Ok(Answer::Invitee(from_slice(&body).unwrap())),
            Request::Consent(_) => Ok(Answer::Session(from_slice(&body).unwrap())),
            Request::Holdings(_) => Ok(Answer::Holdings(from_slice(&body).unwrap())),
            Request::Withdraw(_) => Ok(Answer::Withdrawn(from_slice::<Withdrawn>(&body).unwrap().clips)),
            Request::Upload(_) | Request::Delete { .. } | Request::Finish => Ok(Answer::Acknowledged),
        };
        Reply { cookies: head.headers.get_all("set-cookie").iter().filter_map(cookie).collect(), outcome }
    }

    /// Those in any of these slots, whoever they are filed under.
    pub async fn clips(&mut self, slots: impl Iterator<Item = Uuid>) -> Vec<Clip> {
        let rows = sqlx::query_as(
            "SELECT id, slot, speaker, consent_version, COALESCE(clips.prompt, words.prompt)
             FROM clips JOIN words ON label = word WHERE slot IN (SELECT value FROM json_each($1))",
        );
        let rows: Vec<(String, String, String, String, String)> =
            rows.bind(json!(Vec::from_iter(slots)).to_string()).fetch_all(&mut self.database).await.unwrap();
        let clip = |(id, slot, speaker, consent_version, prompt): (String, String, _, _, _)| Clip {
            id: id.parse().unwrap(),
            slot: slot.parse().unwrap(),
            speaker,
            consent_version,
            prompt,
        };
        rows.into_iter().map(clip).collect()
    }

    pub async fn speaker_with(&self, receipt: &Receipt) -> Option<String> {
        self.corpus.speaker_with(receipt).await.ok().map(|speaker| speaker.to_string())
    }

    pub async fn end_sessions(&mut self) {
        sqlx::query("UPDATE consents SET ended_at = 1").execute(&mut self.database).await.unwrap();
    }
}
