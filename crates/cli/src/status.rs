use anyhow::{Context, Result};
use clap::Args;
use sayso_corpus::Corpus;

use crate::DataFolder;
use crate::output::{print, print_json, table};

#[derive(Args)]
pub struct Status {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    folder: DataFolder,
}

impl Status {
    #[tokio::main(flavor = "current_thread")]
    pub async fn run(self) -> Result<()> {
        let folder = &self.folder.data;
        let status = if Corpus::exists_in(folder) {
            let corpus = Corpus::open(folder).await.with_context(|| format!("cannot open {}", folder.display()))?;
            let status = corpus.status().await?;
            corpus.close().await;
            status
        } else {
            eprintln!(
                "{} holds no Sayso data; `sayso serve` collects it, and --data names another folder",
                folder.display()
            );
            sayso_corpus::Status::default()
        };
        if self.json {
            return print_json(&status);
        }
        let totals = [
            ("speakers", status.speakers),
            ("clips", status.clips),
            ("seconds of audio", status.audio_ms / 1000),
            ("volunteers who agreed", status.consented),
            ("volunteers who withdrew", status.withdrawn),
        ];
        print(table(totals.map(|(name, count)| vec![name.into(), count.to_string()])))?;
        if status.words.is_empty() {
            return Ok(());
        }
        print(format_args!("\n{}", table(status.words.into_iter().map(|(word, clips)| vec![word, clips.to_string()]))))
    }
}
