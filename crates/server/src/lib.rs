//! Sayso over HTTP: the API that volunteers' pages call, and the site itself.
//!
//! A server keeps no state of its own; all of it is in the corpus.

mod error;
mod router;
mod routes;
mod session;

use std::sync::Arc;

use sayso_campaign::Campaign;
use sayso_corpus::Corpus;
use tokio::net::TcpListener;

pub use router::router;

#[derive(Clone)]
pub struct App {
    campaign: Arc<Campaign>,
    corpus: Corpus,
}

impl App {
    pub async fn new(campaign: Campaign, corpus: Corpus) -> Result<Self, sayso_corpus::Error> {
        corpus.adopt(&campaign).await?;
        Ok(Self { campaign: Arc::new(campaign), corpus })
    }

    /// Serves until Ctrl-C, then finishes the requests under way.
    pub async fn serve(self, listener: TcpListener) -> std::io::Result<()> {
        let interrupted = async {
            if tokio::signal::ctrl_c().await.is_err() {
                std::future::pending::<()>().await;
            }
        };
        axum::serve(listener, router(self.clone())).with_graceful_shutdown(interrupted).await?;
        self.corpus.close().await;
        Ok(())
    }
}
