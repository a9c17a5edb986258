//! Connections, from the listening socket to a graceful stop.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum_server::Handle;
use axum_server::accept::NoDelayAcceptor;
use axum_server::tls_rustls::{RustlsAcceptor, RustlsConfig};
use hyper_util::rt::TokioTimer;
use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

use crate::{App, router};

/// Also how long an idle connection stays open.
const TIME_FOR_HEADERS: Duration = Duration::from_secs(20);
const LARGEST_HEADERS: usize = 32 << 10;
const TIME_TO_FINISH: Duration = Duration::from_secs(10);
const TIDYING: Duration = Duration::from_secs(60);

pub struct Tls(ServerConfig);

impl Tls {
    pub fn from_pem(chain: &[u8], key: &[u8]) -> Result<Self, String> {
        let chain = CertificateDer::pem_slice_iter(chain).collect::<Result<Vec<_>, _>>().ok();
        let chain = chain.filter(|chain| !chain.is_empty()).ok_or("the certificate's file holds no PEM certificate")?;
        let key =
            PrivateKeyDer::from_pem_slice(key).map_err(|_| "the key's file holds no unencrypted PEM private key")?;
        let versions =
            ServerConfig::builder_with_provider(sayso_corpus::cryptography()).with_safe_default_protocol_versions();
        let config = versions.expect("it has them all").with_no_client_auth().with_single_cert(chain, key);
        config.map(Self).map_err(|error| format!("the certificate and the key cannot be used together: {error}"))
    }
}

impl App {
    /// Serves until Ctrl-C or SIGTERM, then finishes the requests under way.
    pub async fn serve(mut self, listener: TcpListener, tls: Option<Tls>) -> io::Result<()> {
        // Each volunteer holds a connection, and systems start a program with room for a few hundred.
        _ = rlimit::increase_nofile_limit(u64::MAX);
        self.has_own_tls = tls.is_some();
        let handle = Handle::new();
        tokio::spawn(self.clone().keep_house(handle.clone(), terminated()?));

        listener.set_nonblocking(true)?;
        let mut server = axum_server::from_tcp(listener)?.handle(handle).http1_only();
        let mut connections = server.http_builder().http1();
        connections.timer(TokioTimer::new()).header_read_timeout(TIME_FOR_HEADERS).max_buf_size(LARGEST_HEADERS);
        let service = router(self.clone()).into_make_service_with_connect_info::<SocketAddr>();
        match tls {
            None => server.acceptor(NoDelayAcceptor).serve(service).await?,
            Some(Tls(config)) => {
                let tls = RustlsAcceptor::new(RustlsConfig::from_config(Arc::new(config)));
                server.acceptor(tls.acceptor(NoDelayAcceptor)).serve(service).await?
            }
        }
        self.corpus.close().await;
        Ok(())
    }

    async fn keep_house(self, handle: Handle<SocketAddr>, terminated: impl Future<Output = ()>) {
        let tidy = async {
            loop {
                tokio::time::sleep(TIDYING).await;
                self.gate.forget_quiet_addresses();
            }
        };
        tokio::select! {
            () = tidy => {}
            () = terminated => {}
            Ok(()) = tokio::signal::ctrl_c() => {}
        }
        tracing::info!("finishing the requests under way");
        handle.graceful_shutdown(Some(TIME_TO_FINISH));
    }
}

#[cfg(unix)]
fn terminated() -> io::Result<impl Future<Output = ()>> {
    let mut signal = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    Ok(async move { _ = signal.recv().await })
}

#[cfg(not(unix))]
fn terminated() -> io::Result<impl Future<Output = ()>> {
    Ok(std::future::pending())
}
