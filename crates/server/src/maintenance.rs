use std::time::Duration;

use sayso_corpus::Error;

use crate::App;

/// What is cut short is taken up again at the next pass.
const TIME_FOR_A_PASS: Duration = Duration::from_secs(5 * 60);

impl App {
    /// Once at the start, and then each minute.
    pub(crate) async fn maintain(self) {
        let mut has_published = false;
        loop {
            let pass = async {
                self.corpus.confirm_erasures().await?;
                if !has_published {
                    self.corpus.publish_withdrawals().await?;
                    has_published = true;
                }
                Ok::<_, Error>(())
            };
            let outcome = tokio::time::timeout(TIME_FOR_A_PASS, pass).await;
            if let Err(error) = outcome.unwrap_or_else(|late| Err(Error::Io(late.into()))) {
                tracing::error!(%error, "audio that was taken back may still be stored; this is tried again each minute");
            }
            self.gate.forget_quiet_visitors();
            tokio::time::sleep(Duration::from_secs(60)).await;
        }
    }
}
