use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::http::{HeaderMap, Request};
use sayso_audio::{SampleRate, Sound, opus};
use sayso_campaign::Campaign;
use sayso_campaign::wire::admin::Role;
use sayso_corpus::{Corpus, Place, Setup};
use sayso_server::{App, Limits, router};
use serde_json::{Value, json};
use sqlx::Connection;
use tempfile::TempDir;
use tower::ServiceExt;
use uuid::Uuid;

use crate::services;

/// A browser at a server: it keeps its cookies and its token.
#[derive(Clone)]
pub struct Client {
    _folder: Arc<TempDir>,
    place: Place,
    router: Router,
    pub corpus: Corpus,
    pub cookies: BTreeMap<String, String>,
    pub csrf: String,
}

pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub json: Value,
    pub body: Vec<u8>,
}

impl Answer {
    /// Also checks that the refusal gives a reason.
    pub fn refusal(&self) -> (u16, &str) {
        assert!(self.json["error"].as_str().is_some_and(|reason| reason.len() > 10), "{}", self.json);
        (self.status, self.json["code"].as_str().unwrap())
    }
}

impl Client {
    pub async fn new() -> Self {
        Self::within(Limits::default()).await
    }

    pub async fn within(limits: Limits) -> Self {
        let (folder, (database, store)) = (TempDir::new().unwrap(), services::fresh().unzip());
        let place = Place { folder: folder.path().into(), database, store };
        let corpus = Corpus::open(&place).await.unwrap();
        let router = router(App::new(Setup::built_in(), corpus.clone(), limits).await.unwrap());
        Self { _folder: Arc::new(folder), place, router, corpus, cookies: BTreeMap::new(), csrf: String::new() }
    }

    pub async fn agreed() -> Self {
        let mut client = Self::new().await;
        client.agree(None).await;
        client
    }

    pub fn stranger(&self) -> Self {
        Self { cookies: BTreeMap::new(), csrf: String::new(), ..self.clone() }
    }

    pub async fn restart_with(&mut self, campaign: Campaign) {
        self.corpus.close().await;
        self.corpus = Corpus::open(&self.place).await.unwrap();
        self.router = router(App::new(setup(campaign), self.corpus.clone(), Limits::default()).await.unwrap());
    }

    /// The corpus's database, behind the server's back.
    pub async fn database(&self) -> sqlx::AnyConnection {
        let local = format!("sqlite:{}", self.place.folder.join("sayso.db").display());
        sqlx::AnyConnection::connect(self.place.database.as_ref().unwrap_or(&local)).await.unwrap()
    }

    pub async fn send(&mut self, route: &str, headers: &[(&str, &str)], body: impl Into<Body>) -> Answer {
        let (method, address) = route.split_once(' ').unwrap();
        let cookies: Vec<_> = self.cookies.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let request = Request::builder().method(method).uri(address).header("cookie", cookies.join("; "));
        let request = headers
            .iter()
            .fold(request.header("x-csrf-token", &self.csrf), |request, &(name, value)| request.header(name, value));
        let (head, body) = self.router.clone().oneshot(request.body(body.into()).unwrap()).await.unwrap().into_parts();
        for cookie in head.headers.get_all("set-cookie") {
            match cookie.to_str().unwrap().split(';').next().unwrap().split_once('=').unwrap() {
                (name, "") => self.cookies.remove(name),
                (name, value) => self.cookies.insert(name.into(), value.into()),
            };
        }
        let body = to_bytes(body, usize::MAX).await.unwrap().to_vec();
        Answer {
            status: head.status.as_u16(),
            headers: head.headers,
            json: serde_json::from_slice(&body).unwrap_or_default(),
            body,
        }
    }

    pub async fn post(&mut self, address: &str, body: Value) -> Answer {
        self.json(&format!("POST {address}"), body).await
    }

    pub async fn json(&mut self, route: &str, body: Value) -> Answer {
        self.send(route, &[("content-type", "application/json")], body.to_string()).await
    }

    pub async fn get(&mut self, address: &str) -> Answer {
        self.send(&format!("GET {address}"), &[], ()).await
    }

    /// Another browser, which has opened a new link of that kind.
    pub async fn with_link(&self, role: Role) -> Self {
        let (mut other, token) = (self.stranger(), self.corpus.new_link(role, "test").await.unwrap());
        assert_eq!(other.post("/api/sign-in", json!({"token": token})).await.status, 204);
        other
    }

    /// Each clip's verdict, in the order of their ids.
    pub async fn verdicts(&self) -> Vec<String> {
        let mut clips = self.corpus.browse(&Campaign::speech_commands(), &Default::default()).await.unwrap();
        clips.sort_by(|a, b| a.id.cmp(&b.id));
        clips.iter().map(|clip| clip.verdict.name().into()).collect()
    }

    pub async fn agree(&mut self, receipt: Option<&Value>) -> Answer {
        self.agree_with(json!({"receipt": receipt})).await
    }

    pub async fn agree_with(&mut self, mut consent: Value) -> Answer {
        consent["consent_version"] = self.send("GET /api/campaign", &[], ()).await.json["consent_version"].take();
        let answer = self.post("/api/consent", consent).await;
        self.csrf = answer.json["csrf"].as_str().unwrap_or_default().into();
        answer
    }

    pub async fn put(&mut self, id: u128, query: &str, body: Vec<u8>) -> Answer {
        self.send(&format!("PUT /api/clips/{}?{query}", Uuid::from_u128(id)), &[("content-type", "audio/ogg")], body)
            .await
    }

    /// Each clip's upload, which no other shares.
    pub async fn stored(&self) -> Vec<Vec<u8>> {
        let files = self.files().await;
        assert_eq!(files.len() as i64, self.corpus.status().await.unwrap().clips);
        files
    }

    /// Each upload as the store has it, which must be all that the store has.
    pub async fn files(&self) -> Vec<Vec<u8>> {
        let findings = self.corpus.check(false, |_, _| ()).await.unwrap();
        assert!(
            [&findings.missing, &findings.damaged, &findings.orphans].iter().all(|files| files.is_empty()),
            "{findings:?}"
        );
        let backup = TempDir::new().unwrap();
        self.corpus.copy_into(&Corpus::open(&Place::folder(backup.path())).await.unwrap(), |_, _| ()).await.unwrap();
        let within = |folder| std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
        within(backup.path().join("clips")).flat_map(within).map(|file| std::fs::read(file).unwrap()).collect()
    }
}

pub fn setup(campaign: Campaign) -> Setup {
    let mut setup = Setup::built_in();
    setup.campaign = campaign;
    setup
}

/// Each `voice` has a pitch of its own.
pub fn tone(voice: u128, level: f32, milliseconds: usize) -> Vec<u8> {
    let samples = (0..milliseconds * 48).map(|n| level * (n as f32 * (0.05 + 0.001 * voice as f32)).sin()).collect();
    opus::encode(&Sound { rate: SampleRate::OPUS, samples }, opus::CLIP_BITS_PER_SECOND)
}

pub fn clip_lasting(milliseconds: usize) -> Vec<u8> {
    tone(0, 0.3, milliseconds)
}

pub fn clip() -> Vec<u8> {
    clip_lasting(1500)
}
