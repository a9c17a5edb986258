use std::collections::BTreeSet;

use anyhow::Result;
use clap::Args;
use sayso_campaign::Split;
use sayso_corpus::export::as_text;

use crate::data::Data;

#[derive(Args)]
pub struct Speakers {
    #[command(flatten)]
    data: Data,
}

impl Speakers {
    #[tokio::main(flavor = "current_thread")]
    pub async fn run(self) -> Result<()> {
        let corpus = self.data.require()?.open().await?;
        let speakers = corpus.speakers().await?;
        corpus.close().await;
        let fields: BTreeSet<&str> = speakers.iter().flat_map(|one| one.fields.keys()).map(String::as_str).collect();
        let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(std::io::stdout());
        table.write_record(["speaker", "name", "split", "clips"].iter().chain(&fields).map(|name| as_text(name)))?;
        for one in &speakers {
            let values: Vec<_> =
                fields.iter().map(|&field| one.fields.get(field).map(|value| as_text(value))).collect();
            table.serialize((&one.id, as_text(&one.name), Split::of(&one.id).name(), one.clips, values))?;
        }
        Ok(table.flush()?)
    }
}
