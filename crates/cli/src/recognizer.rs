//! Runs the model over many recordings, on every core.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use rayon::prelude::*;
use sayso_audio::{Reader, SampleRate};
use sayso_kws::{Batching, Detection, Model, ModelError, Spotter};

use crate::{files, output};

pub const SHIPPED: &[u8] = include_bytes!("../../../assets/model.onnx");
/// Enough to keep the cores busy, yet results appear as they come.
const FILES_AT_A_TIME: usize = 256;
/// Long enough that handing it to another core costs nothing.
const BLOCK: usize = SampleRate::SPEECH.samples_in(Duration::from_secs(20));

#[derive(Args)]
pub struct ModelChoice {
    /// An ONNX model to use in place of the shipped one
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
}

impl ModelChoice {
    pub fn load(&self) -> Result<Model> {
        Ok(match self.file()? {
            Some((model, _)) => model,
            None => Model::load(SHIPPED, Batching::Bulk)?,
        })
    }

    /// The model that was given, with its bytes.
    pub fn file(&self) -> Result<Option<(Model, Vec<u8>)>> {
        let load = |path| read_model(path, Model::LARGEST_FILE, |file| Ok(Model::load(file, Batching::Bulk)?));
        self.model.as_deref().map(load).transpose()
    }
}

/// What `load` makes of the file, with its bytes.
pub fn read_model<T>(path: &Path, largest: usize, load: impl FnOnce(&[u8]) -> Result<T>) -> Result<(T, Vec<u8>)> {
    let read = || {
        let bytes = files::read_up_to(std::fs::File::open(path)?, largest)?;
        // A damaged graph trips tract's assertions, and becomes an error that names the file.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(|_| ()));
        let model = load(&bytes);
        std::panic::set_hook(report);
        anyhow::Ok((model?, bytes))
    };
    read().with_context(|| path.display().to_string())
}

#[derive(Args, Clone)]
pub struct Threshold {
    /// The score, above 0 and at most 1, at which a command is reported [default: the model's]
    #[arg(long, value_parser = score)]
    threshold: Option<f32>,
}

impl Threshold {
    pub fn of(&self, model: &Model) -> f32 {
        self.or(model.threshold())
    }

    pub fn or(&self, default: f32) -> f32 {
        self.threshold.unwrap_or(default)
    }
}

fn score(text: &str) -> Result<f32> {
    let score = text.parse()?;
    ensure!(score > 0.0 && score <= 1.0, "it must be above 0 and at most 1");
    Ok(score)
}

/// Gives the words in a file, and its length.
pub fn spot_file(spotter: &mut Spotter, path: &Path) -> Result<(Vec<Detection>, Duration)> {
    let mut detections = Vec::new();
    let length = stream(path, |chunk| spotter.push(chunk, SampleRate::SPEECH).map(|found| detections.extend(found)))?;
    detections.extend(spotter.finish()?);
    Ok((detections, length))
}

/// While one block is scored, another core decodes and resamples the next.
pub fn stream(path: &Path, mut take: impl FnMut(&[f32]) -> Result<(), ModelError>) -> Result<Duration> {
    let mut stream = || {
        let (mut reader, mut heard) = (files::open(path)?, 0);
        let (mut block, mut next) = (Vec::new(), Vec::new());
        read_block(&mut reader, &mut block)?;
        while block.len() >= BLOCK {
            let mut read = Ok(());
            rayon::in_place_scope(|cores| {
                cores.spawn(|_| read = read_block(&mut reader, &mut next));
                take(&block)
            })?;
            read?;
            heard += block.len() as u64;
            std::mem::swap(&mut block, &mut next);
        }
        take(&block)?;
        heard += block.len() as u64;
        ensure!(heard > 0, "the file holds no audio");
        files::warn_of(reader.damage(), path);
        Ok(SampleRate::SPEECH.duration_of(heard))
    };
    stream().with_context(|| path.display().to_string())
}

fn read_block(reader: &mut Reader, block: &mut Vec<f32>) -> Result<()> {
    block.clear();
    while block.len() < BLOCK
        && let Some(chunk) = reader.next_chunk()?
    {
        block.extend_from_slice(chunk);
    }
    Ok(())
}

/// Prints each file's lines in order. A bad file is named with its cause, and the rest go on.
pub fn print_for_each(paths: &[PathBuf], lines_of: impl Fn(&Path) -> Result<Vec<String>> + Sync) -> Result<()> {
    let files = files::find(paths)?;
    let progress = output::progress(files.len(), "files");
    let mut failures = 0;
    for batch in files.chunks(FILES_AT_A_TIME) {
        let results: Vec<_> = batch.par_iter().map(|file| lines_of(file)).inspect(|_| progress.inc(1)).collect();
        progress.suspend(|| {
            results.into_iter().try_for_each(|result| match result {
                Ok(lines) => lines.iter().try_for_each(output::print),
                Err(error) if files.len() == 1 => Err(error),
                Err(error) => {
                    failures += 1;
                    eprintln!("error: {error:#}");
                    Ok(())
                }
            })
        })?;
    }
    ensure!(failures == 0, "{failures} of {} files could not be read", files.len());
    Ok(())
}
