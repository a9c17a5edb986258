//! The options that say where a corpus is, and which campaign it runs.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use sayso_campaign::texts;
use sayso_corpus::{Corpus, Place, Setup};

use crate::files::read_text;

#[derive(Args)]
#[command(next_help_heading = "Corpus")]
pub struct Data {
    /// The folder that holds the database and the clips
    #[arg(long = "data", env = "SAYSO_DATA", value_name = "DIR", default_value = "./sayso-data")]
    pub folder: PathBuf,
    /// The campaign that `serve`, `import` and `export` run from now on [default: the last one given; at first, the paper's 35 English words]
    #[arg(long, env = "SAYSO_CAMPAIGN", value_name = "FILE")]
    campaign: Option<PathBuf>,
    /// A PostgreSQL database, in place of SQLite in the folder: postgres://user:password@host/name
    #[arg(long, env = "SAYSO_DATABASE", value_name = "URL", hide_env_values = true)]
    database: Option<String>,
    /// Another place for the audio: s3://bucket/prefix, gs://bucket/prefix or file:///folder
    #[arg(long, env = "SAYSO_STORE", value_name = "URL")]
    store: Option<String>,
    /// Go on with a store that has none of the campaign's audio, as when restoring a lost one
    #[arg(long)]
    new_store: bool,
}

impl Data {
    pub fn place(&self) -> Place {
        Place { folder: self.folder.clone(), database: self.database.clone(), store: self.store.clone() }
    }

    /// Never the database's URL, which may hold a password.
    pub fn name(&self) -> String {
        self.database.as_ref().map_or_else(|| self.folder.display().to_string(), |_| "the database".into())
    }

    /// Makes the corpus if there is none.
    pub async fn open(&self) -> Result<Corpus> {
        Corpus::open(&self.place()).await.with_context(|| format!("cannot open {}", self.name()))
    }

    /// For a command that reads, writes or deletes audio.
    pub async fn open_with_audio(&self) -> Result<Corpus> {
        let corpus = self.open().await?;
        if !self.new_store {
            corpus.require_own_store().await.with_context(|| format!("cannot use {}", self.name()))?;
        }
        corpus.heed_withdrawals().await?;
        Ok(corpus)
    }

    pub fn require(&self) -> Result<&Self> {
        let advice = "`sayso serve` or `sayso import` makes it, and --data names another folder";
        ensure!(self.place().exists(), "{} holds no Sayso data; {advice}", self.name());
        Ok(self)
    }

    /// A mistake in the campaign's file is found before anything is made.
    pub async fn open_with_setup(&self) -> Result<(Corpus, Setup)> {
        let given = self.campaign.as_deref().map(read_setup).transpose()?;
        let corpus = self.open_with_audio().await?;
        let setup = match given {
            Some(setup) => setup,
            None => corpus.setup().await?,
        };
        Ok((corpus, setup))
    }

    /// Also records the campaign, and applies its thresholds.
    pub async fn adopt(&self) -> Result<(Corpus, Setup)> {
        let (corpus, setup) = self.open_with_setup().await?;
        corpus.adopt(&setup).await?;
        Ok((corpus, setup))
    }
}

fn read_setup(path: &Path) -> Result<Setup> {
    let path = if path.is_dir() { path.join("campaign.toml") } else { path.to_owned() };
    let read = || anyhow::Ok(Setup::from_toml(read_text(&path)?)?);
    let mut setup = read().with_context(|| path.display().to_string())?;
    setup.campaign.check_licence().with_context(|| path.display().to_string())?;
    if let Some(name) = &setup.campaign.texts {
        let path = path.with_file_name(name);
        let read =
            || anyhow::Ok(serde_json::to_string(&texts::checked(&read_text(&path)?).map_err(|cause| anyhow!(cause))?)?);
        setup.texts = Some(read().with_context(|| path.display().to_string())?);
    }
    Ok(setup)
}
