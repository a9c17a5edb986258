//! Finds the files to import, in folders and in ZIP archives.

use std::collections::HashSet;
use std::fs;
use std::io::{self, BufReader, Cursor};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use sayso_campaign::wire::MANIFEST_FILE;
use zip::ZipArchive;

use super::names::Said;
use crate::LARGEST_NOISE;
use crate::files::{self, LARGEST_TEXT, read_up_to};

const LARGEST_MANIFEST: usize = 1 << 20;
/// Holds the longest take as a stereo WAV at 192 kHz and 32 bits.
pub const LARGEST_CLIP: usize = 32 << 20;

pub struct File {
    /// With `/` between its parts, from the word's folder or above.
    pub path: String,
    pub content: std::io::Result<Vec<u8>>,
    pub said: Option<Said>,
}

/// A file, or an entry in one.
pub struct Source {
    file: PathBuf,
    /// Its place in the archive, and its name.
    entry: Option<(usize, String)>,
}

#[derive(Default)]
pub struct Sources {
    pub audio: Vec<Source>,
    pub manifests: Vec<Source>,
    /// Archives that cannot be opened, each with its cause.
    pub unreadable: Vec<(String, String)>,
    /// What is not audio: tables, labels, a README.
    pub others: Vec<Source>,
    /// The paths of the tables that were given themselves, and not found in a folder.
    pub given_tables: Vec<String>,
    /// The paths whose bytes are not UTF-8.
    pub in_a_code_page: HashSet<String>,
}

impl Sources {
    pub fn find(paths: &[PathBuf]) -> Result<Self> {
        let mut sources = Self::default();
        for path in paths {
            ensure!(path.exists(), "{} does not exist", path.display());
            // With "." or a bare file name, the word's folder would not be in the path.
            let path = if path.is_dir() && path.file_name().is_some() { path.clone() } else { path.canonicalize()? };
            let is_table =
                path.extension().is_some_and(|end| ["csv", "tsv"].iter().any(|it| end.eq_ignore_ascii_case(it)));
            let folder = path.parent().filter(|_| is_table && path.is_file());
            sources.given_tables.extend(folder.map(|_| Source { file: path.clone(), entry: None }.path()));
            for file in files::walk(folder.unwrap_or(&path)) {
                match file {
                    Ok(file) => sources.add(file),
                    Err(error) => sources.unreadable.push((path.display().to_string(), error.to_string())),
                }
            }
        }
        Ok(sources)
    }

    fn add(&mut self, file: PathBuf) {
        if file.ends_with(MANIFEST_FILE) {
            self.manifests.push(Source { file, entry: None });
        } else if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
            if let Err(error) = self.add_archive(&file) {
                self.unreadable.push((file.display().to_string(), error.to_string()));
            }
        } else {
            let (is_audio, is_unicode) = (files::is_audio(&file), file.to_str().is_some());
            self.sort(Source { file, entry: None }, is_audio, is_unicode);
        }
    }

    fn sort(&mut self, source: Source, is_audio: bool, is_unicode: bool) {
        if !is_unicode {
            self.in_a_code_page.insert(source.path());
        }
        if is_audio { self.audio.push(source) } else { self.others.push(source) }
    }

    fn add_archive(&mut self, file: &Path) -> io::Result<()> {
        let mut archive = open(file)?;
        let mut entries = Vec::new();
        for (index, (name, bytes)) in archive.file_names().zip(archive.file_names_raw()).enumerate() {
            entries.push((name?.into_owned(), index, str::from_utf8(bytes).is_ok()));
        }
        entries.sort_unstable();
        for (name, index, is_unicode) in entries {
            let (path, source) = (Path::new(&name), Source { file: file.into(), entry: Some((index, name.clone())) });
            if name.ends_with(['/', '\\']) || path.iter().any(|part| part != "." && files::is_hidden(part)) {
                continue;
            } else if path.ends_with(MANIFEST_FILE) {
                self.manifests.push(source);
            } else {
                let mut content = || read_up_to(archive.by_index(index)?, LARGEST_CLIP).map(Cursor::new);
                self.sort(
                    source,
                    files::has_audio_extension(path) || content().is_ok_and(files::holds_audio),
                    is_unicode,
                );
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
        File { content: self.read(source, largest), path, said: None }
    }

    pub fn manifest(&mut self, source: &Source) -> File {
        File { content: self.read(source, LARGEST_MANIFEST), path: source.path(), said: None }
    }

    pub fn text(&mut self, source: &Source) -> Result<String> {
        files::text_of(&self.read(source, LARGEST_TEXT)?)
    }

    pub fn read(&mut self, source: &Source, largest: usize) -> io::Result<Vec<u8>> {
        let Some((index, _)) = source.entry else { return read_up_to(fs::File::open(&source.file)?, largest) };
        let archive = match &mut self.0 {
            Some((file, archive)) if *file == source.file => archive,
            other => &mut other.insert((source.file.clone(), open(&source.file)?)).1,
        };
        read_up_to(archive.by_index(index)?, largest)
    }
}

impl Source {
    /// With `/` between its parts.
    pub fn path(&self) -> String {
        let path = self
            .entry
            .as_ref()
            .map_or_else(|| self.file.display().to_string(), |(_, entry)| format!("{}/{entry}", self.file.display()));
        path.replace('\\', "/")
    }
}

fn open(file: &Path) -> io::Result<ZipArchive<BufReader<fs::File>>> {
    Ok(ZipArchive::new(BufReader::new(fs::File::open(file)?))?)
}
