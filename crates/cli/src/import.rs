use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use sayso_campaign::wire::admin::{Cut, ImportOptions};
use sayso_corpus::import::Plan;

use crate::data::Data;
use crate::output::{print, print_json, tracker};

#[derive(Args)]
pub struct Import {
    /// A folder of <word>/<clip> files, of the original app's files, or of the ZIPs that the page saves; one ZIP; or a
    /// CSV or TSV with a file, a word and a speaker in each row
    #[arg(required = true, value_name = "DIR")]
    paths: Vec<PathBuf>,
    /// People have reviewed these clips already, as in a published dataset
    #[arg(long)]
    reviewed: bool,
    /// The licence that the clips are under, such as "CC0" [default: unknown]
    #[arg(long, alias = "license")]
    licence: Option<String>,
    /// Where the clips come from, for the datasheet to credit
    #[arg(long)]
    source: Option<String>,
    /// How the files are named, such as '{word}_{speaker}_{any}'
    #[arg(long, value_name = "PATTERN")]
    names: Option<String>,
    /// The columns of speakers.csv to keep and publish, such as age,dialect
    #[arg(long, value_name = "LIST")]
    speaker_fields: Vec<String>,
    /// Cut long recordings into clips
    #[arg(long)]
    cut: Option<CutAt>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    data: Data,
}

#[derive(Clone, Copy, ValueEnum)]
enum CutAt {
    /// By Praat's .TextGrid or Audacity's .txt of the same name
    Labels,
    /// At the pauses, for the campaign's words in their order
    Pauses,
}

impl Import {
    #[tokio::main]
    pub async fn run(self) -> Result<()> {
        let options = ImportOptions {
            reviewed: self.reviewed,
            licence: self.licence.unwrap_or_default(),
            source: self.source.unwrap_or_default(),
            names: self.names.unwrap_or_default(),
            speaker_fields: self.speaker_fields.join(","),
            cut: self.cut.map(|cut| match cut {
                CutAt::Labels => Cut::Labels,
                CutAt::Pauses => Cut::Pauses,
            }),
        };
        let plan = Plan::new(&self.paths, options)?;
        let (corpus, setup) = self.data.adopt().await?;
        let report = corpus.import(&setup.campaign, plan, tracker("files")).await?;
        corpus.close().await;
        report.notes().iter().for_each(|note| eprintln!("{note}"));
        if self.json {
            print_json(&report)?
        } else {
            print(report.summary())?
        }
        ensure!(!report.is_failure(), "no file could be imported");
        Ok(())
    }
}
