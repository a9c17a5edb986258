//! Turns the corpus into a dataset, in a folder or as one streamed archive.

mod archive;
mod datasheet;
mod folder;
mod layout;
mod ledger;
mod names;
mod preview;
mod scratch;
mod selection;

use std::io;
use std::time::Duration;

pub use folder::holds_only_unreviewed;
use futures::StreamExt;
use layout::{Layout, Source};
use sayso_audio::{SampleRate, noise, wav};
use sayso_campaign::wire::admin::{Tally, Verdict};
use sayso_campaign::{Campaign, Split};
use selection::Selection;
use serde::{Deserialize, Serialize};
use tokio::runtime::Handle;

use crate::key::Key;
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

impl Format {
    fn name(self) -> &'static str {
        ["speech-commands", "audiofolder", "raw", "test-set"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Options {
    pub format: Format,
    pub include_unreviewed: bool,
}

impl Options {
    /// The verdict that is taken besides `accepted`.
    fn also(self) -> &'static str {
        if self.include_unreviewed { Verdict::Waiting } else { Verdict::Accepted }.name()
    }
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
    /// Files of an earlier export that stay as they are, since the store has lost their audio.
    pub kept: Vec<String>,
    /// Files of an earlier export that someone has edited since.
    pub edits: Vec<Edit>,
    /// Of the whole corpus.
    pub verdicts: Tally,
}

#[derive(Debug, Serialize)]
pub struct Edit {
    pub file: String,
    /// Where the edited text is now, and where Sayso's own is.
    pub edited: String,
    pub new: String,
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
    losses: Losses,
}

/// Where a dataset's files go.
trait Output {
    fn put(&mut self, path: &str, bytes: &[u8]) -> io::Result<()>;

    /// Whether an earlier export has left that file.
    fn has(&self, path: &str) -> bool;
}

/// What has come of the audio that is missing or damaged.
#[derive(Default)]
struct Losses {
    /// Each one's path in the dataset, and in the store.
    left_out: Vec<(String, String)>,
    kept: Vec<String>,
}

impl Losses {
    /// Gives whether the dataset has the file.
    fn put(
        &mut self,
        output: &mut impl Output,
        path: &str,
        file: Result<Option<Vec<u8>>, Error>,
    ) -> Result<bool, Error> {
        match file {
            Err(Error::MissingAudio(_) | Error::DamagedAudio(_)) if output.has(path) => {
                self.kept.push(path.into());
                Ok(true)
            }
            Err(Error::MissingAudio(stored) | Error::DamagedAudio(stored)) => {
                self.left_out.push((path.into(), stored));
                Ok(false)
            }
            file => Ok(file?.map(|file| output.put(path, &file)).transpose()?.is_some()),
        }
    }
}

impl Corpus {
    pub async fn dataset(&self, campaign: &Campaign, options: Options) -> Result<Dataset, Error> {
        self.number_clips(options).await?;
        let mut selection = self.select(options).await?;
        // Those that have arrived since.
        selection.clips.retain(|clip| clip.number != selection::UNNUMBERED);
        let layout = Layout::of(options.format, &mut selection);
        Ok(Dataset {
            corpus: self.clone(),
            runtime: Handle::current(),
            campaign: campaign.clone(),
            selection,
            layout,
            losses: Losses::default(),
        })
    }

    /// A clip as that format holds it.
    async fn render(&self, key: &Key, format: Format, length: Duration) -> Result<Option<Vec<u8>>, Error> {
        if format == Format::Raw { self.audio(key).await } else { self.cut(key, length).await }
    }
}

impl Dataset {
    pub fn summary(&self) -> Summary {
        let lost = self.losses.left_out.iter().map(|(_, stored)| stored.clone()).collect();
        Summary { lost, kept: self.losses.kept.clone(), ..self.selection.summary(self.campaign.timings.clip_ms) }
    }

    fn write(&mut self, destination: &str, output: &mut impl Output) -> Result<(), Error> {
        let runtime = self.runtime.clone();
        runtime.block_on(self.corpus.record_export(&self.selection, destination))?;
        let render = |clip: &selection::Clip| {
            let (corpus, key) = (self.corpus.clone(), clip.key());
            let (format, length) = (self.layout.format, self.campaign.timings.clip());
            runtime.spawn(async move { corpus.render(&key, format, length).await })
        };
        let mut files = futures::stream::iter(&self.selection.clips).map(render).buffered(AT_ONCE);
        let mut were_written = Vec::with_capacity(self.selection.clips.len());
        for clip in &self.selection.clips {
            let file = runtime.block_on(files.next()).expect("each clip has a task")?;
            were_written.push(self.losses.put(output, &self.layout.path_of(clip), file)?);
        }
        drop(files);
        // The lists are made last, so that they leave out a clip that was withdrawn or redone meanwhile.
        let mut were_written = were_written.into_iter();
        self.selection.clips.retain(|_| were_written.next() == Some(true));

        let mut silences = None;
        for (path, source) in &self.layout.extras {
            let bytes = match source {
                Source::Noise(name) => {
                    let file = self.noise(name).map(|samples| Some(wav::encode(&samples)));
                    if !self.losses.put(output, path, file)? {
                        self.selection.noises.retain(|other| other != name);
                    }
                    continue;
                }
                Source::Silence => {
                    let silences = match &mut silences {
                        Some(silences) => silences,
                        none => {
                            let mut lost = Vec::new();
                            let silences = none.insert(self.silences(&mut lost)?);
                            self.losses.left_out.extend(lost.into_iter().map(|noise| ("_silence_".into(), noise)));
                            silences
                        }
                    };
                    wav::encode(&silences())
                }
                Source::List(split) => self.layout.list(&self.selection, *split).into(),
                Source::Metadata(split) => self.layout.metadata(&self.selection, *split).into(),
                Source::Manifest => self.layout.manifest(&self.selection, self.campaign.timings.clip_ms)?,
                Source::Speakers => layout::speakers(&self.selection)?,
                Source::Description => datasheet::description(self).into(),
                Source::Datasheet => datasheet::datasheet(self).into(),
                Source::Licence => datasheet::licence(self).into(),
            };
            output.put(path, &bytes)?;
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
    fn silences(&self, lost: &mut Vec<String>) -> Result<impl FnMut() -> Vec<f32> + use<>, Error> {
        let mut all = Vec::new();
        for name in self.selection.noise_names() {
            let noise = Corpus::or_lost(self.noise(name).map(Some), lost)?.unwrap_or_default();
            all.extend(noise.into_iter().take(SampleRate::SPEECH.samples_in(Duration::from_secs(100))));
        }
        let (length, mut random) = (SampleRate::SPEECH.samples_in(self.campaign.timings.clip()), layout::random());
        Ok(move || noise::piece(&all, length, 1.0, &mut random))
    }
}

/// For a cell of a spreadsheet, which would run some texts as formulas.
pub fn as_text(cell: &str) -> String {
    if cell.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{cell}") } else { cell.into() }
}
