use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use sayso_campaign::Split;
use sayso_corpus::export::{Edit, Format, Options, Summary, holds_only_unreviewed};

use crate::data::Data;
use crate::output::{count, print, print_json, require_whole, tracker};

#[derive(Args)]
pub struct Export {
    /// Where to write the dataset. An earlier export there is brought up to date
    #[arg(value_name = "DIR")]
    destination: PathBuf,
    /// Also take the clips that have passed the checks and wait for review
    #[arg(long)]
    include_unreviewed: bool,
    #[arg(long, default_value = "speech-commands")]
    format: Layout,
    /// Write the paper's test set: the test speakers' commands, with unknown words and silence
    #[arg(long, conflicts_with = "format")]
    test_set: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    data: Data,
}

#[derive(Clone, Copy, ValueEnum)]
enum Layout {
    /// The paper's: a folder for each word, and two lists
    SpeechCommands,
    /// Hugging Face's: a folder for each split
    Audiofolder,
    /// The uploads, as they arrived
    Raw,
}

impl Export {
    #[tokio::main]
    pub async fn run(self) -> Result<()> {
        let format = match self.format {
            _ if self.test_set => Format::TestSet,
            Layout::SpeechCommands => Format::SpeechCommands,
            Layout::Audiofolder => Format::Audiofolder,
            Layout::Raw => Format::Raw,
        };
        let (corpus, mut setup) = self.data.require()?.open_with_setup().await?;
        // There is nothing to export, and a server that runs must not be turned to another campaign for that.
        if !corpus.has_clips().await? {
            setup = corpus.setup().await?;
        }
        corpus.adopt(&setup).await?;
        let failure = || format!("cannot export into {}", self.destination.display());
        corpus.take_names_from(&self.destination).await.with_context(failure)?;
        let dataset =
            corpus.dataset(&setup.campaign, Options { format, include_unreviewed: self.include_unreviewed }).await?;
        // Forgetting the option must not cost an earlier export that was made with it, unless that holds what it no longer may.
        if let summary = dataset.summary()
            && summary.clips == 0
            && summary.verdicts.waiting > 0
            && !self.include_unreviewed
            && holds_only_unreviewed(&self.destination)
            && corpus
                .dataset(&setup.campaign, Options { format, include_unreviewed: true })
                .await?
                .covers(&self.destination)
                .with_context(failure)?
        {
            return self.report(&summary);
        }
        let written = tokio::task::block_in_place(|| dataset.write_folder(&self.destination, tracker("files")));
        corpus.close().await;
        let summary = written.with_context(failure)?;
        let reported = self.report(&summary);
        summary
            .kept
            .iter()
            .for_each(|path| eprintln!("kept from the earlier export, since its audio is missing or damaged: {path}"));
        require_whole(&summary.lost)?;
        ensure!(summary.kept.is_empty(), "all else is done; `sayso restore` brings back what a backup has");
        reported
    }

    fn report(&self, summary: &Summary) -> Result<()> {
        let waiting = if self.include_unreviewed { 0 } else { summary.verdicts.waiting as usize };
        let still_waiting =
            format!("waiting for review: {}; --include-unreviewed takes them too", count(waiting, "clip"));
        if summary.removed > 0 {
            eprintln!("Removed {} of the earlier export.", count(summary.removed, "file"));
        }
        for Edit { file, edited, new } in &summary.edits {
            match edited == file {
                true => eprintln!("{file} has been edited, and stays as it is. The new text is in {new}."),
                false => eprintln!("{file} may have been edited, and is kept as {edited}."),
            }
        }
        if summary.clips == 0 {
            let cause = match summary.verdicts.total() {
                _ if waiting > 0 => still_waiting,
                _ if !summary.lost.is_empty() => "the audio of every clip is missing or damaged".into(),
                0 => "no clips have been collected".into(),
                _ if self.test_set => "the testing split has no clips of commands".into(),
                _ => "every clip was turned down; `sayso status` says why".into(),
            };
            // Emptying an earlier export is the whole job when all its speakers have withdrawn.
            if summary.removed == 0 || waiting > 0 {
                bail!("there is nothing to export: {cause}");
            }
        } else if waiting > 0 {
            eprintln!("Left out, {still_waiting}.");
        }
        if let Some(losses) = summary.verdicts.losses() {
            eprintln!("Left out: {losses}. The dashboard plays them, and can accept them after all.");
        }
        for split in Split::ALL.into_iter().filter(|&split| summary.clips_in(split) == 0 && !self.test_set) {
            eprintln!(
                "The {} split is empty: no speaker's id falls in it. One in ten goes to validation, and one to testing.",
                split.name()
            );
        }
        if summary.overruns > 0 {
            eprintln!(
                "Speech runs past the clip length in {}; manifest.csv marks them, and `clip_ms` makes room.",
                count(summary.overruns, "clip")
            );
        }
        if self.json {
            return print_json(summary);
        }
        let Summary { training, validation, testing, .. } = summary;
        let (clips, speakers) = (count(summary.clips, "clip"), count(summary.speakers, "speaker"));
        let splits = format!("{training} training, {validation} validation, {testing} testing");
        print(format_args!("Exported {clips} from {speakers} into {}: {splits}.", self.destination.display()))
    }
}
