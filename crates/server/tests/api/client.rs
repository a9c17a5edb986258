use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::http::{HeaderMap, Request};
use sayso_audio::{SampleRate, Sound, opus};
use sayso_campaign::Campaign;
use sayso_corpus::Corpus;
use sayso_server::{App, router};
use serde_json::{Value, json};
use tempfile::TempDir;
use tower::ServiceExt;
use uuid::Uuid;

/// A browser at a server: it keeps its cookies and its token.
#[derive(Clone)]
pub struct Client {
    folder: Arc<TempDir>,
    router: Router,
    pub corpus: Corpus,
    pub cookies: BTreeMap<String, String>,
    pub csrf: String,
}

pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub json: Value,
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
        let folder = TempDir::new().unwrap();
        let corpus = Corpus::open(folder.path()).await.unwrap();
        let router = router(App::new(Campaign::speech_commands(), corpus.clone()).await.unwrap());
        Self { folder: Arc::new(folder), router, corpus, cookies: BTreeMap::new(), csrf: String::new() }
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
        self.corpus = Corpus::open(self.folder.path()).await.unwrap();
        self.router = router(App::new(campaign, self.corpus.clone()).await.unwrap());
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
        let json = serde_json::from_slice(&to_bytes(body, usize::MAX).await.unwrap()).unwrap_or_default();
        Answer { status: head.status.as_u16(), headers: head.headers, json }
    }

    pub async fn post(&mut self, address: &str, body: Value) -> Answer {
        self.send(&format!("POST {address}"), &[("content-type", "application/json")], body.to_string()).await
    }

    pub async fn agree(&mut self, receipt: Option<&Value>) -> Answer {
        let version = self.send("GET /api/campaign", &[], ()).await.json["consent_version"].take();
        let answer = self.post("/api/consent", json!({"consent_version": version, "receipt": receipt})).await;
        self.csrf = answer.json["csrf"].as_str().unwrap_or_default().into();
        answer
    }

    pub async fn put(&mut self, id: u128, query: &str, body: Vec<u8>) -> Answer {
        self.send(&format!("PUT /api/clips/{}?{query}", Uuid::from_u128(id)), &[("content-type", "audio/ogg")], body)
            .await
    }

    /// The audio on disk, which has to agree with the database's count.
    pub async fn stored(&self) -> Vec<Vec<u8>> {
        let within =
            |folder: PathBuf| std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
        let files = within(self.folder.path().join("clips")).flat_map(within);
        let audio: Vec<_> = files.map(|file| std::fs::read(file).unwrap()).collect();
        assert_eq!(audio.len() as i64, self.corpus.status().await.unwrap().clips);
        audio
    }
}

pub fn clip_lasting(milliseconds: usize) -> Vec<u8> {
    let samples = (0..milliseconds * 48).map(|n| 0.3 * (n as f32 * 0.05).sin()).collect();
    opus::encode(&Sound { rate: SampleRate::OPUS, samples }, opus::CLIP_BITS_PER_SECOND)
}

pub fn clip() -> Vec<u8> {
    clip_lasting(1500)
}
