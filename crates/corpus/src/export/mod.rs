//! Turns the corpus into a dataset, in a folder or as one streamed archive.

mod datasheet;
mod folder;
mod layout;
mod selection;

use std::io::{self, Write};
use std::time::Duration;

use futures::StreamExt;
use layout::{Layout, Source};
use sayso_audio::{SampleRate, noise, wav};
use sayso_campaign::wire::office::Tally;
use sayso_campaign::{Campaign, Split};
use selection::Selection;
use serde::{Deserialize, Serialize};
use tokio::runtime::Handle;
use zip::write::SimpleFileOptions;

use crate::{AT_ONCE, Corpus, Error, noise::GENERATED};

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    #[default]
    SpeechCommands,
    Audiofolder,
    Raw,
    TestSet,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Options {
    pub format: Format,
    pub include_unreviewed: bool,
}

/// What a dataset holds.
#[derive(Debug, Default, Serialize)]
pub struct Summary {
    pub clips: usize,
    pub speakers: usize,
    pub training: usize,
    pub validation: usize,
    pub testing: usize,
    pub unreviewed: usize,
    /// Clips with more speech than their length holds.
    pub overruns: usize,
    /// Files of an earlier export that this one no longer has.
    pub removed: usize,
    /// The paths of audio that is missing or damaged. Those clips are left out.
    pub lost: Vec<String>,
    /// Of the whole corpus.
    pub verdicts: Tally,
}

impl Summary {
    pub fn clips_in(&self, split: Split) -> usize {
        [self.training, self.validation, self.testing][split as usize]
    }
}

/// The corpus at one moment, ready to be written. Writing blocks, so it belongs on a thread of its own.
pub struct Dataset {
    corpus: Corpus,
    runtime: Handle,
    campaign: Campaign,
    selection: Selection,
    layout: Layout,
    lost: Vec<String>,
}

impl Corpus {
    pub async fn dataset(&self, campaign: &Campaign, options: Options) -> Result<Dataset, Error> {
        let mut selection = self.select(options.include_unreviewed).await?;
        let layout = Layout::of(options.format, &mut selection);
        Ok(Dataset {
            corpus: self.clone(),
            runtime: Handle::current(),
            campaign: campaign.clone(),
            selection,
            layout,
            lost: Vec::new(),
        })
    }
}

impl Dataset {
    pub fn summary(&self) -> Summary {
        Summary { lost: self.lost.clone(), ..self.selection.summary(self.campaign.timings.clip_ms) }
    }

    /// As a ZIP with everything in the folder `name`. It never seeks, so it can go straight to a network.
    pub fn write_archive(mut self, name: &str, output: impl Write) -> Result<Summary, Error> {
        let mut archive = zip::ZipWriter::new_stream(output);
        let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        self.write("a download from the dashboard", |path, bytes| {
            archive.start_file(format!("{name}/{path}"), options)?;
            archive.write_all(bytes)
        })?;
        archive.finish().map_err(io::Error::from)?.flush()?;
        Ok(self.summary())
    }

    fn write(&mut self, destination: &str, mut put: impl FnMut(&str, &[u8]) -> io::Result<()>) -> Result<(), Error> {
        let runtime = self.runtime.clone();
        runtime.block_on(self.corpus.record_export(&self.selection, destination))?;
        let render = |clip: &selection::Clip| {
            let (corpus, key, length) = (self.corpus.clone(), clip.key(), self.campaign.timings.clip());
            let is_raw = self.layout.format == Format::Raw;
            runtime.spawn(async move { if is_raw { corpus.audio(&key).await } else { corpus.cut(&key, length).await } })
        };
        let mut files = futures::stream::iter(&self.selection.clips).map(render).buffered(AT_ONCE);
        let mut were_written = Vec::with_capacity(self.selection.clips.len());
        for clip in &self.selection.clips {
            let file = Corpus::or_lost(runtime.block_on(files.next()).expect("each clip has a task")?, &mut self.lost)?;
            were_written.push(file.map(|file| put(&self.layout.path_of(clip), &file)).transpose()?.is_some());
        }
        drop(files);
        // The lists are made last, so that they leave out a clip that was withdrawn or redone meanwhile.
        let mut were_written = were_written.into_iter();
        self.selection.clips.retain(|_| were_written.next() == Some(true));

        let mut silences = None;
        for (path, source) in &self.layout.extras {
            let bytes = match source {
                Source::Noise(name) => wav::encode(&self.noise(name)?),
                Source::Silence => {
                    let silences = match &mut silences {
                        Some(silences) => silences,
                        none => none.insert(self.silences()?),
                    };
                    wav::encode(&silences())
                }
                Source::List(split) => self.layout.list(&self.selection, *split).into(),
                Source::Metadata(split) => self.layout.metadata(&self.selection, *split).into(),
                Source::Manifest => self.layout.manifest(&self.selection, self.campaign.timings.clip_ms)?,
                Source::Description => datasheet::description(self).into(),
                Source::Datasheet => datasheet::datasheet(self).into(),
                Source::Licence => datasheet::licence(self).into(),
            };
            put(path, &bytes)?;
        }
        Ok(())
    }

    fn noise(&self, name: &str) -> Result<Vec<f32>, Error> {
        match GENERATED.iter().position(|generated| *generated == name) {
            Some(place) => Ok([noise::white, noise::pink][place]()),
            None => self.runtime.block_on(self.corpus.noise(name)),
        }
    }

    /// Gives a new stretch of all the noise at each call, the same ones in every export.
    fn silences(&self) -> Result<impl FnMut() -> Vec<f32> + use<>, Error> {
        let mut all = Vec::new();
        for name in self.selection.noise_names() {
            all.extend(self.noise(name)?.into_iter().take(SampleRate::SPEECH.samples_in(Duration::from_secs(100))));
        }
        let (length, mut random) = (SampleRate::SPEECH.samples_in(self.campaign.timings.clip()), layout::random());
        Ok(move || noise::piece(&all, length, 1.0, &mut random))
    }
}

/// For a cell of a spreadsheet, which would run some texts as formulas.
pub(crate) fn as_text(cell: &str) -> String {
    if cell.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{cell}") } else { cell.into() }
}
