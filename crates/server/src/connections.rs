//! Connections, from the listening socket to a graceful stop.

use std::future::{Ready, ready};
use std::io;
use std::net::{SocketAddr, TcpListener};
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use axum_server::Handle;
use axum_server::accept::Accept;
use axum_server::tls_rustls::{RustlsAcceptor, RustlsConfig};
use hyper_util::rt::TokioTimer;
use tokio::net::TcpStream;
use tokio_io_timeout::TimeoutWriter;

use crate::crowding::{Connection, Connections};
use crate::{App, Tls, router};

/// Also how long an idle connection stays open.
const TIME_FOR_HEADERS: Duration = Duration::from_secs(20);
const LARGEST_HEADERS: usize = 32 << 10;
const TIME_TO_FINISH: Duration = Duration::from_secs(10);
/// For a visitor who has stopped reading the answer.
const TIME_FOR_A_STALL: Duration = Duration::from_secs(30);
/// For the database, the store and the listening socket.
const OTHER_FILES: u64 = 200;

#[derive(Clone)]
struct Door(Arc<Connections>, App);

impl<S> Accept<TcpStream, S> for Door {
    type Stream = Pin<Box<TimeoutWriter<Connection>>>;
    type Service = S;
    type Future = Ready<io::Result<(Self::Stream, S)>>;

    fn accept(&self, stream: TcpStream, service: S) -> Self::Future {
        ready(stream.set_nodelay(true).map(|()| {
            let (connection, has_evicted) = self.0.admit(stream);
            self.1.metrics.refused_connections.inc_by(has_evicted.into());
            let mut stream = TimeoutWriter::new(connection);
            stream.set_timeout(Some(TIME_FOR_A_STALL));
            (Box::pin(stream), service)
        }))
    }
}

impl App {
    /// Serves until Ctrl-C or SIGTERM, then finishes the requests under way.
    pub async fn serve(mut self, listener: TcpListener, tls: Option<Tls>) -> io::Result<()> {
        // Each volunteer holds a connection, and systems start a program with room for a few hundred.
        let files = rlimit::increase_nofile_limit(u64::MAX).unwrap_or(u64::MAX);
        let room = usize::try_from(files.saturating_sub(OTHER_FILES).max(files / 2)).unwrap_or(usize::MAX);
        self.has_own_tls = tls.is_some();
        let handle = Handle::new();
        tokio::spawn(stop_when_asked(handle.clone(), asked_to_stop()?));
        let maintenance = tokio::spawn(self.clone().maintain());

        listener.set_nonblocking(true)?;
        let mut server = axum_server::from_tcp(listener)?.handle(handle).http1_only();
        let mut connections = server.http_builder().http1();
        connections.timer(TokioTimer::new()).header_read_timeout(TIME_FOR_HEADERS).max_buf_size(LARGEST_HEADERS);
        let service = router(self.clone()).into_make_service_with_connect_info::<SocketAddr>();
        let door = Door(Connections::new(self.gate.connections.min(room)), self.clone());
        match tls {
            None => server.acceptor(door).serve(service).await?,
            Some(Tls(config)) => {
                let tls = RustlsAcceptor::new(RustlsConfig::from_config(Arc::new(config)));
                server.acceptor(tls.acceptor(door)).serve(service).await?
            }
        }
        maintenance.abort();
        self.corpus.close().await;
        Ok(())
    }
}

async fn stop_when_asked(handle: Handle<SocketAddr>, asked: impl Future<Output = ()>) {
    asked.await;
    tracing::info!("finishing the requests under way");
    handle.graceful_shutdown(Some(TIME_TO_FINISH));
}

/// Ends at Ctrl-C or SIGTERM, which then no longer end the process.
pub fn asked_to_stop() -> io::Result<impl Future<Output = ()>> {
    let terminated = terminated()?;
    Ok(async {
        tokio::select! {
            () = terminated => {}
            Ok(()) = tokio::signal::ctrl_c() => {}
        }
    })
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
