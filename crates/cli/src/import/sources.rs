//! Finds the files to import, in folders and in ZIP archives.

use std::fs;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sayso_corpus::LARGEST_NOISE;
use sayso_corpus::import::{File, LARGEST_CLIP};
use zip::ZipArchive;

use crate::files::{self, read_up_to};

const MANIFEST: &str = "sayso.json";
const LARGEST_MANIFEST: usize = 1 << 20;

/// A file, or an entry in one.
pub struct Source {
    file: PathBuf,
    entry: Option<String>,
}

#[derive(Default)]
pub struct Sources {
    pub audio: Vec<Source>,
    pub manifests: Vec<Source>,
    /// Archives that cannot be opened, each with its cause.
    pub unreadable: Vec<String>,
}

impl Sources {
    pub fn find(paths: &[PathBuf]) -> Result<Self> {
        let mut sources = Self::default();
        for path in paths {
            ensure!(path.exists(), "{} does not exist", path.display());
            // With "." or a bare file name, the word's folder would not be in the path.
            let path = if path.is_dir() && path.file_name().is_some() { path.clone() } else { path.canonicalize()? };
            for file in files::walk(&path) {
                match file {
                    Ok(file) => sources.add(file),
                    Err(error) => sources.unreadable.push(error.to_string()),
                }
            }
        }
        Ok(sources)
    }

    fn add(&mut self, file: PathBuf) {
        if file.ends_with(MANIFEST) {
            self.manifests.push(Source { file, entry: None });
        } else if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
            if let Err(error) = self.add_archive(&file) {
                self.unreadable.push(format!("{}: {error}", file.display()));
            }
        } else if files::is_audio(&file) {
            self.audio.push(Source { file, entry: None });
        }
    }

    fn add_archive(&mut self, file: &Path) -> io::Result<()> {
        let archive = open(file)?;
        let mut names: Vec<_> = archive.file_names().collect::<Result<_, _>>()?;
        names.sort_unstable();
        for name in names {
            let (path, source) = (Path::new(&*name), Source { file: file.into(), entry: Some(name.to_string()) });
            if path.iter().any(|part| part != "." && files::is_hidden(part)) {
                continue;
            } else if path.ends_with(MANIFEST) {
                self.manifests.push(source);
            } else if files::has_audio_extension(path) {
                self.audio.push(source);
            }
        }
        Ok(())
    }
}

/// Keeps the last archive open, since its entries come one after another.
#[derive(Default)]
pub struct Opener(Option<(PathBuf, ZipArchive<BufReader<fs::File>>)>);

impl Opener {
    pub fn audio(&mut self, source: &Source) -> File {
        let path = source.path();
        let largest = if path.contains("_background_noise_/") { LARGEST_NOISE } else { LARGEST_CLIP };
        File { content: self.read(source, largest), path }
    }

    pub fn manifest<T: serde::de::DeserializeOwned>(&mut self, source: &Source) -> Result<T> {
        let mut read = || anyhow::Ok(serde_json::from_slice(&self.read(source, LARGEST_MANIFEST)?)?);
        read().with_context(|| source.path())
    }

    fn read(&mut self, source: &Source, largest: usize) -> io::Result<Vec<u8>> {
        let Some(entry) = &source.entry else { return read_up_to(fs::File::open(&source.file)?, largest) };
        let archive = match &mut self.0 {
            Some((file, archive)) if *file == source.file => archive,
            other => &mut other.insert((source.file.clone(), open(&source.file)?)).1,
        };
        read_up_to(archive.by_name(entry)?, largest)
    }
}

impl Source {
    fn path(&self) -> String {
        let path = self
            .entry
            .as_ref()
            .map_or_else(|| self.file.display().to_string(), |entry| format!("{}/{entry}", self.file.display()));
        path.replace('\\', "/")
    }
}

fn open(file: &Path) -> io::Result<ZipArchive<BufReader<fs::File>>> {
    Ok(ZipArchive::new(BufReader::new(fs::File::open(file)?))?)
}
