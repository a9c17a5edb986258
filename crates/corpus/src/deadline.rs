//! A connection that goes silent gives no error, so whatever waits for one needs a deadline.

use std::io::{self, ErrorKind};
use std::time::Duration;

use crate::Error;

pub async fn within<T, E: From<sqlx::Error>>(
    limit: Duration,
    work: impl Future<Output = Result<T, E>>,
) -> Result<T, E> {
    tokio::time::timeout(limit, work).await.unwrap_or_else(|_| {
        let cause = format!("no answer came within {} seconds", limit.as_secs());
        Err(sqlx::Error::Io(io::Error::new(ErrorKind::TimedOut, cause)).into())
    })
}

/// In a task of its own, so that a browser which hangs up cannot stop it half way.
pub async fn detached<T: Send + 'static>(
    limit: Duration,
    work: impl Future<Output = Result<T, Error>> + Send + 'static,
) -> Result<T, Error> {
    tokio::spawn(within(limit, work)).await?
}
