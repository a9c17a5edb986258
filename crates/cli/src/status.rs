use anyhow::Result;
use clap::Args;
use sayso_campaign::wire::admin::Verdict;

use crate::data::Data;
use crate::output::{print, print_json, table};

#[derive(Args)]
pub struct Status {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    data: Data,
}

impl Status {
    #[tokio::main(flavor = "current_thread")]
    pub async fn run(self) -> Result<()> {
        let mut status = sayso_corpus::Status::default();
        match self.data.require() {
            Ok(data) => {
                let corpus = data.open().await?;
                status = corpus.status().await?;
                corpus.close().await;
            }
            Err(nothing_yet) => eprintln!("{nothing_yet}"),
        }
        if self.json {
            return print_json(&status);
        }
        let row = |name: &str, count: i64| vec![name.to_owned(), count.to_string()];
        let totals = [
            row("speakers", status.speakers),
            row("clips", status.clips),
            row("seconds of audio", status.audio_ms / 1000),
            row("volunteers who agreed", status.consented),
            row("speakers who withdrew", status.withdrawn),
        ];
        print(table(totals))?;
        if status.clips == 0 {
            return Ok(());
        }
        let verdicts = Verdict::ALL.map(|verdict| row(verdict.description(), status.verdicts.of(verdict).into()));
        let words = status.words.iter().map(|(word, &clips)| row(word, clips));
        print(format_args!("\n{}\n\n{}", table(verdicts), table(words)))
    }
}
