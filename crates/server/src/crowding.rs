//! Keeps the open connections within their limit. A new one takes the place of the one that has been silent for
//! longest, so those that only sit there keep no one out.

use std::collections::HashMap;
use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};

use futures::task::AtomicWaker;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

pub struct Connections {
    limit: usize,
    open: Mutex<HashMap<u64, Arc<Activity>>>,
    /// It ticks at each read and write. A connection's first tick is its id.
    clock: AtomicU64,
}

#[derive(Default)]
struct Activity {
    last_tick: AtomicU64,
    is_evicted: AtomicBool,
    task: AtomicWaker,
}

/// Once it is evicted, it fails at its next read or write, and is then closed.
pub struct Connection {
    stream: TcpStream,
    id: u64,
    activity: Arc<Activity>,
    all: Arc<Connections>,
}

impl Connections {
    pub fn new(limit: usize) -> Arc<Self> {
        Arc::new(Self { limit, open: Mutex::default(), clock: AtomicU64::new(0) })
    }

    /// Also gives whether another had to go.
    pub fn admit(self: &Arc<Self>, stream: TcpStream) -> (Connection, bool) {
        let id = self.clock.fetch_add(1, Relaxed);
        let activity = Arc::new(Activity { last_tick: id.into(), ..Activity::default() });
        let mut open = self.open.lock().expect("no holder panics");
        let is_full = open.len() >= self.limit;
        if is_full && let Some((&quietest, other)) = open.iter().min_by_key(|(_, other)| other.last_tick.load(Relaxed))
        {
            other.is_evicted.store(true, SeqCst);
            other.task.wake();
            open.remove(&quietest);
        }
        open.insert(id, activity.clone());
        (Connection { stream, id, activity, all: self.clone() }, is_full)
    }
}

impl Connection {
    fn poll<T>(
        &mut self,
        context: &mut Context,
        transfer: impl FnOnce(Pin<&mut TcpStream>, &mut Context) -> Poll<io::Result<T>>,
    ) -> Poll<io::Result<T>> {
        self.activity.task.register(context.waker());
        if self.activity.is_evicted.load(SeqCst) {
            return Poll::Ready(Err(io::ErrorKind::ConnectionAborted.into()));
        }
        let outcome = transfer(Pin::new(&mut self.stream), context);
        if outcome.is_ready() {
            self.activity.last_tick.store(self.all.clock.fetch_add(1, Relaxed), Relaxed);
        }
        outcome
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.all.open.lock().expect("no holder panics").remove(&self.id);
    }
}

impl AsyncRead for Connection {
    fn poll_read(self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        self.get_mut().poll(context, |stream, context| stream.poll_read(context, buffer))
    }
}

impl AsyncWrite for Connection {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.get_mut().poll(context, |stream, context| stream.poll_write(context, bytes))
    }

    fn poll_write_vectored(self: Pin<&mut Self>, context: &mut Context, parts: &[IoSlice]) -> Poll<io::Result<usize>> {
        self.get_mut().poll(context, |stream, context| stream.poll_write_vectored(context, parts))
    }

    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.get_mut().stream).poll_flush(context)
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.get_mut().stream).poll_shutdown(context)
    }
}
