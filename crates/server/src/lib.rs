//! Sayso over HTTP: the API that the pages call, and the site itself.
//!
//! All state that matters is in the corpus, so any replica can answer any request.

mod bearer;
mod connections;
mod crowding;
mod error;
mod following;
mod limits;
mod maintenance;
mod metrics;
mod policy;
mod router;
mod routes;
mod session;
mod tls;
mod upload_memory;

use std::path::Path;
use std::sync::Arc;

use axum::body::Bytes;
use sayso_campaign::Campaign;
use sayso_corpus::{Corpus, Setup, TaughtWords};

pub use connections::asked_to_stop;
pub use following::router;
pub use limits::Limits;
pub use tls::Tls;

/// Makes a recognizer of the dataset in a folder. The binary supplies it, since this crate knows no model.
pub type Teacher = Arc<dyn Fn(&Path) -> anyhow::Result<TaughtWords> + Send + Sync>;

#[derive(Clone)]
pub struct App {
    campaign: Arc<Campaign>,
    /// What that was read from.
    setup: Arc<Setup>,
    /// For Listen, in place of the shipped one.
    model: Option<Bytes>,
    teacher: Option<Teacher>,
    progress: Arc<routes::campaign::RecentProgress>,
    corpus: Corpus,
    gate: Arc<limits::Gate>,
    metrics: Arc<metrics::Metrics>,
    has_own_tls: bool,
}

impl App {
    pub async fn new(setup: Setup, corpus: Corpus, limits: Limits) -> Result<Self, sayso_corpus::Error> {
        corpus.adopt(&setup).await?;
        Ok(Self {
            campaign: Arc::new(setup.campaign.clone()),
            setup: Arc::new(setup),
            model: None,
            teacher: None,
            progress: Arc::default(),
            corpus,
            gate: Arc::new(limits::Gate::new(limits)),
            metrics: Arc::default(),
            has_own_tls: false,
        })
    }

    pub fn with_teacher(self, teacher: Teacher) -> Self {
        Self { teacher: Some(teacher), ..self }
    }

    pub fn with_model(self, onnx: Option<Vec<u8>>) -> Self {
        Self { model: onnx.map(Into::into), ..self }
    }
}
