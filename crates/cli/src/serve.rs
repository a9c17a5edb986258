use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use sayso_campaign::Campaign;
use sayso_corpus::Corpus;
use sayso_server::App;
use tokio::net::TcpListener;

use crate::{DataFolder, output};

#[derive(Args)]
pub struct Serve {
    /// The address and port to listen on
    #[arg(long, env = "SAYSO_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
    /// The campaign to run [default: the paper's 35 English words]
    #[arg(long, env = "SAYSO_CAMPAIGN", value_name = "FILE")]
    campaign: Option<PathBuf>,
    #[command(flatten)]
    folder: DataFolder,
}

impl Serve {
    #[tokio::main]
    pub async fn run(self) -> Result<()> {
        tracing_subscriber::fmt().with_writer(std::io::stderr).init();
        let campaign = match &self.campaign {
            Some(path) => read_campaign(path).with_context(|| path.display().to_string())?,
            None => Campaign::speech_commands(),
        };
        let listener = TcpListener::bind(&self.listen)
            .await
            .with_context(|| format!("cannot listen on {}; choose another address with --listen", self.listen))?;
        let folder = &self.folder.data;
        let corpus = Corpus::open(folder).await.with_context(|| format!("cannot open {}", folder.display()))?;
        eprintln!("Collecting \"{}\" into {}", campaign.title, folder.display());
        let app = App::new(campaign, corpus).await?;
        output::print(format_args!("Sayso is at http://{}", listener.local_addr()?))?;
        Ok(app.serve(listener).await?)
    }
}

fn read_campaign(path: &Path) -> Result<Campaign> {
    Ok(Campaign::from_toml(&crate::files::read_text(path)?)?)
}
