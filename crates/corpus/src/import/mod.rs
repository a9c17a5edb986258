//! Takes in audio that was collected elsewhere.

mod clips;
mod names;
mod pattern;
mod plan;
mod report;
mod saved_zip;
mod segments;
mod sources;
mod tables;

use std::collections::BTreeSet;

use anyhow::Result;
use clips::Outcome;
use names::Words;
pub use plan::Plan;
pub use report::{Report, count};
use sayso_campaign::Campaign;
use sources::Opener;
pub use tables::Table;

use crate::{Corpus, quality, speaker_fields};

const CODE_PAGE: &str = "its name is not UTF-8 but in a Windows code page, and as code page 437 it is none of the \
    campaign's words; unpack the ZIP on the computer that made it, or make it with UTF-8 names";

impl Corpus {
    /// It reads files as it goes, and so belongs on a thread that may block. `progress` is told how many are read.
    pub async fn import(&self, campaign: &Campaign, mut plan: Plan, progress: impl Fn(usize, usize)) -> Result<Report> {
        let (mut report, mut opener) = (std::mem::take(&mut plan.report), Opener::default());
        let manifests = plan.manifests.iter().map(|source| opener.manifest(source)).collect();
        let import = self.begin_import(campaign, manifests, &plan.options).await?;
        let words = import.words.clone();
        let files = (1..).zip(&plan.recordings).flat_map(|(done, recording)| {
            progress(done, plan.recordings.len());
            recording.clips(&mut opener, campaign)
        });
        let note = |path: &str, outcome| match outcome {
            Outcome::UnlistedWord(word) if !word.is_ascii() && plan.in_a_code_page.contains(path) => {
                report.skip(path, CODE_PAGE.into());
            }
            outcome => report.add(path, outcome),
        };
        import.run(files, note).await?;

        let strangers = Vec::from_iter(self.keep_fields(&plan.tables, &plan.fields, &words).await?);
        if !strangers.is_empty() {
            report.remarks.push(format!("These speakers of the table have no clips: {}.", report::listed(&strangers)));
        }
        if let Some(losses) = quality::tally(&mut *self.database.readers.acquire().await?).await?.losses() {
            report.remarks.push(format!("Of all the clips here, exports leave out: {losses}."));
        }
        Ok(report)
    }

    /// Gives the names that belong to no speaker here.
    async fn keep_fields(&self, tables: &[Table], fields: &[String], words: &Words) -> Result<BTreeSet<String>> {
        let (mut transaction, mut strangers) = (self.database.write().await?, BTreeSet::new());
        for field in fields {
            let values: std::collections::HashMap<_, _> = tables.iter().flat_map(|table| table.values(field)).collect();
            for (name, value) in values {
                if !speaker_fields::set(&mut transaction, words.id_of(&name).as_str(), field, &value).await? {
                    strangers.insert(name);
                }
            }
        }
        transaction.commit().await?;
        Ok(strangers)
    }
}
