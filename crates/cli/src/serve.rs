use std::io::{IsTerminal, stderr};
use std::net::TcpListener;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use clap::Args;
use sayso_campaign::wire::admin::Role;
use sayso_corpus::{Corpus, TaughtWords};
use sayso_kws::{Batching, Model};
use sayso_server::{App, Limits, Tls};

use crate::data::Data;
use crate::recognizer::{ModelChoice, SHIPPED};
use crate::teach::dataset::{self, Naming};
use crate::{lan, output};

#[derive(Args)]
pub struct Serve {
    /// The address and port to listen on [default: 127.0.0.1:8080; with --lan, 0.0.0.0:8443]
    #[arg(long, env = "SAYSO_LISTEN", value_name = "ADDR")]
    listen: Option<String>,
    /// Try a campaign on phones: serve the local network over HTTPS, and show the address as a QR code
    #[arg(long)]
    lan: bool,
    /// Serve HTTPS with this PEM certificate chain
    #[arg(long, env = "SAYSO_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's PEM private key
    #[arg(long, env = "SAYSO_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// The address that visitors use, for the links that Sayso makes [default: the one that it listens on]
    #[arg(long, env = "SAYSO_URL", value_name = "URL")]
    url: Option<String>,
    /// How many proxies stand before the server [default: one on this machine, or none]
    #[arg(long, env = "SAYSO_PROXIES", value_name = "N")]
    proxies: Option<usize>,
    /// How many new speakers without an invitation may join from one address in an hour
    #[arg(long, env = "SAYSO_SESSIONS_AN_HOUR", value_name = "N", default_value_t = Limits::default().sessions_an_hour)]
    sessions_an_hour: NonZeroU32,
    /// How many connections may be open at one time
    #[arg(long, env = "SAYSO_CONNECTIONS", value_name = "N", default_value_t = Limits::default().connections)]
    connections: NonZeroU32,
    #[command(flatten)]
    model: ModelChoice,
    #[command(flatten)]
    data: Data,
}

impl Serve {
    #[tokio::main]
    pub async fn run(self) -> Result<()> {
        let logs = tracing_subscriber::fmt().with_writer(stderr).with_target(false);
        if stderr().is_terminal() {
            logs.init()
        } else {
            logs.json().flatten_event(true).init()
        }

        let model = self.model.file()?.map(|(_, bytes)| bytes);
        let listen = self.listen.as_deref().unwrap_or(if self.lan { "0.0.0.0:8443" } else { "127.0.0.1:8080" });
        let listener = TcpListener::bind(listen)
            .with_context(|| format!("cannot listen on {listen}; choose another address with --listen"))?;
        let (corpus, setup) = self.data.open_with_setup().await?;
        let addresses = lan::addresses(listener.local_addr()?)?;
        let tls = match (&self.tls_cert, &self.tls_key) {
            (Some(chain), Some(key)) => {
                let read = |path: &PathBuf| std::fs::read(path).with_context(|| path.display().to_string());
                Some((read(chain)?, read(key)?))
            }
            _ => self.lan.then(|| lan::certificate(&self.data.folder, &addresses)).transpose()?,
        };
        let tls = tls.map(|(chain, key)| Tls::from_pem(&chain, &key).map_err(|cause| anyhow!(cause))).transpose()?;

        let title = setup.campaign.title.clone();
        let limits =
            Limits { sessions_an_hour: self.sessions_an_hour, proxies: self.proxies, connections: self.connections };
        let own = model.clone();
        let teacher = Arc::new(move |folder: &Path| teach(own.as_deref().unwrap_or(SHIPPED), folder));
        let app = App::new(setup, corpus.clone(), limits).await?.with_model(model).with_teacher(teacher);
        tracing::info!(campaign = title, data = self.data.name(), "collecting");
        let scheme = if tls.is_some() { "https" } else { "http" };
        let url = self.url.clone().unwrap_or_else(|| format!("{scheme}://{}", addresses[0]));
        corpus.set_address(&url).await?;
        output::print(format_args!("Sayso is at {url}"))?;
        if self.lan {
            addresses[1..].iter().try_for_each(|address| output::print(format_args!("and at {scheme}://{address}")))?;
            output::print(lan::qr_code(&url)?)?;
            if self.tls_cert.is_none() {
                output::print("No one vouches for its certificate, so each phone warns once: choose to go on.")?;
            }
        }
        welcome(&corpus, &url).await?;
        Ok(app.serve(listener, tls).await?)
    }
}

fn teach(onnx: &[u8], folder: &Path) -> Result<TaughtWords> {
    let model = Model::load(onnx, Batching::Bulk)?;
    let (lessons, report) = dataset::teach(&model, folder, Naming::Prompts)?;
    Ok(TaughtWords { file: String::from_utf8(lessons.to_file(model.id()))?, report })
}

/// A token is shown on a terminal only: anywhere else it would end up in a log.
async fn welcome(corpus: &Corpus, url: &str) -> Result<()> {
    if corpus.links().await?.iter().any(|link| link.role == Role::Organiser) {
        return Ok(());
    }
    if stderr().is_terminal() {
        let link = crate::links::link(url, Role::Organiser, &corpus.new_link(Role::Organiser, "").await?);
        eprintln!(
            "\nYour dashboard: {link}\nKeep this link to yourself. It is shown once; `sayso token` makes another.\n"
        );
    } else {
        tracing::info!("`sayso token` makes a link to the dashboard");
    }
    Ok(())
}
