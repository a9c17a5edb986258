//! Writes a dataset into a folder that may hold an earlier export, edits to it, and other people's files.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::ledger::{LEDGER, Ledger, checksum_of};
use super::names::name_at;
use super::{Dataset, Edit, Output, Summary};
use crate::{Error, hash};

/// Written for people, who add to them. No loader goes wrong if these are out of date, as it would with a list.
const PROSE: [&str; 2] = ["README.md", "LICENSE"];

struct Folder<'a, P> {
    path: &'a Path,
    ledger: Ledger,
    /// The texts of the earlier export that this one has not yet come to.
    earlier_texts: BTreeSet<String>,
    edits: Vec<Edit>,
    done: usize,
    progress: P,
}

impl Dataset {
    /// With no clips to write, it only clears an earlier export away.
    pub fn write_folder(mut self, path: &Path, progress: impl Fn(usize, usize)) -> Result<Summary, Error> {
        let ledger = self.ledger_in(path)?;
        let wanted = self.paths();
        wanted.difference(&ledger.files).try_for_each(|new| require_free(&path.join(new)))?;
        let earlier_texts =
            ledger.files.iter().filter(|file| is_text(file)).chain(ledger.texts.keys()).cloned().collect();
        let mut folder = Folder { path, ledger, earlier_texts, edits: Vec::new(), done: 0, progress };

        let mut removed = folder.keep_only(wanted)?;
        if !self.selection.clips.is_empty() {
            // Claimed before they are written, so that an export which is cut short can be run again.
            self.note_audio(&mut folder.ledger);
            folder.ledger.write(path)?;
            self.write(&path.canonicalize()?.display().to_string(), &mut folder)?;
            removed += folder.keep_only(self.paths())?;
        }
        for stale in folder.earlier_texts.clone() {
            folder.discard(&stale)?;
        }
        if folder.ledger.files.is_empty() {
            remove(path, LEDGER)?;
        } else {
            folder.ledger.write(path)?;
        }
        Ok(Summary { removed, edits: folder.edits, ..self.summary() })
    }

    /// Whether it has every clip that an earlier export there has.
    pub fn covers(&self, folder: &Path) -> Result<bool, Error> {
        let paths = self.paths();
        Ok(self.ledger_in(folder)?.files.iter().all(|path| name_at(path).is_none() || paths.contains(path)))
    }

    fn ledger_in(&self, folder: &Path) -> Result<Ledger, Error> {
        let corpus = self.selection.corpus_id.clone();
        let Some(ledger) = Ledger::read(folder)? else { return Ok(Ledger { corpus, ..Ledger::default() }) };
        match ledger.format() {
            _ if ledger.corpus != corpus => Err(Error::OtherCorpus(folder.display().to_string())),
            Some(format) if format != self.layout.format => Err(Error::OtherFormat(format.name())),
            _ => Ok(ledger),
        }
    }

    fn paths(&self) -> BTreeSet<String> {
        let left_out: HashSet<_> = self.losses.left_out.iter().map(|(path, _)| path).collect();
        let extras = self.layout.extras.iter().map(|(path, _)| path);
        let extras = extras.filter(|path| !self.selection.clips.is_empty() && !left_out.contains(path));
        self.selection.clips.iter().map(|clip| self.layout.path_of(clip)).chain(extras.cloned()).collect()
    }

    /// A dataset may be published with its ledger, so that names no speaker who is gone from it.
    fn note_audio(&self, ledger: &mut Ledger) {
        let clips = &self.selection.clips;
        let speakers: HashSet<_> = clips.iter().map(|clip| &clip.speaker).collect();
        ledger.audio.retain(|path, _| name_at(path).is_some_and(|(speaker, ..)| speakers.contains(&speaker)));
        ledger.audio.extend(clips.iter().map(|clip| (self.layout.path_of(clip), checksum_of(&clip.hash))));
    }
}

/// Whether the manifest there lists no clip as reviewed.
pub fn holds_only_unreviewed(folder: &Path) -> bool {
    #[derive(serde::Deserialize)]
    struct Row {
        review: String,
    }
    let is_unreviewed = |row: csv::Result<Row>| row.is_ok_and(|row| row.review == "none");
    csv::Reader::from_path(folder.join("manifest.csv")).is_ok_and(|table| table.into_deserialize().all(is_unreviewed))
}

impl<P: Fn(usize, usize)> Output for Folder<'_, P> {
    fn put(&mut self, file: &str, bytes: &[u8]) -> io::Result<()> {
        let written = if is_text(file) { self.put_text(file, bytes) } else { self.write(file, bytes) };
        self.done += 1;
        (self.progress)(self.done, self.ledger.files.len());
        written.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", self.path.join(file).display())))
    }

    fn has(&self, file: &str) -> bool {
        self.path.join(file).is_file()
    }
}

impl<P> Folder<'_, P> {
    fn write(&self, file: &str, bytes: &[u8]) -> io::Result<()> {
        let path = self.path.join(file);
        fs::write(&path, bytes).or_else(|_| {
            path.parent().into_iter().try_for_each(fs::create_dir_all)?;
            fs::write(&path, bytes)
        })
    }

    /// Edited prose stays, with the new text beside it. Any other edited text makes way.
    fn put_text(&mut self, file: &str, bytes: &[u8]) -> io::Result<()> {
        let checksum = checksum_of(&hash(bytes));
        if self.edited(file).is_some_and(|edited| edited != checksum) {
            match self.ledger.texts.get(file).filter(|_| PROSE.contains(&file)) {
                None => self.set_aside(file)?,
                Some(written) => {
                    self.earlier_texts.remove(file);
                    if *written == checksum {
                        return Ok(());
                    }
                    let new = format!("{file}.new");
                    self.edits.push(Edit { file: file.into(), edited: file.into(), new: new.clone() });
                    return self.put_text(&new, bytes);
                }
            }
        }
        self.earlier_texts.remove(file);
        self.ledger.texts.insert(file.into(), checksum);
        self.write(file, bytes)
    }

    /// Its checksum, unless it is absent or as Sayso wrote it. A ledger with no checksum vouches for no prose.
    fn edited(&self, file: &str) -> Option<String> {
        let checksum = checksum_of(&hash(fs::read(self.path.join(file)).ok()?));
        let is_untouched = match self.ledger.texts.get(file) {
            Some(written) => *written == checksum,
            None => self.earlier_texts.contains(file) && !PROSE.contains(&file),
        };
        (!is_untouched).then_some(checksum)
    }

    fn set_aside(&mut self, file: &str) -> io::Result<()> {
        let mut names = std::iter::once(format!("{file}.old")).chain((2..).map(|number| format!("{file}.old{number}")));
        let edited = names.find(|name| !self.path.join(name).exists()).expect("there is no end of names");
        fs::rename(self.path.join(file), self.path.join(&edited))?;
        self.edits.push(Edit { file: file.into(), edited, new: file.into() });
        Ok(())
    }

    /// Gives how many files that removed.
    fn keep_only(&mut self, wanted: BTreeSet<String>) -> io::Result<usize> {
        let earlier = std::mem::replace(&mut self.ledger.files, wanted);
        let stale: Vec<_> = earlier.into_iter().filter(|file| !self.ledger.files.contains(file)).collect();
        stale.iter().map(|file| self.discard(file).map(usize::from)).sum()
    }

    /// Gives whether the file was there, and has been deleted.
    fn discard(&mut self, file: &str) -> io::Result<bool> {
        if is_text(file) && self.edited(file).is_some() {
            self.set_aside(file)?;
        }
        self.ledger.texts.remove(file);
        self.earlier_texts.remove(file);
        remove(self.path, file)
    }
}

fn is_text(file: &str) -> bool {
    !file.ends_with(".wav") && name_at(file).is_none()
}

fn require_free(path: &Path) -> Result<(), Error> {
    let is_not_a_folder = |parent: &&Path| parent.symlink_metadata().is_ok_and(|_| !parent.is_dir());
    let blocker = path.symlink_metadata().map_or(path.ancestors().find(is_not_a_folder), |_| Some(path));
    blocker.map_or(Ok(()), |blocker| Err(Error::InTheWay(blocker.into())))
}

/// Also removes the folders that this leaves empty. Gives whether the file was there.
fn remove(folder: &Path, path: &str) -> io::Result<bool> {
    match fs::remove_file(folder.join(path)) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(false),
        removal => removal?,
    }
    let mut parents = Path::new(path).ancestors().skip(1).filter(|parent| *parent != Path::new(""));
    _ = parents.try_for_each(|parent| fs::remove_dir(folder.join(parent)));
    Ok(true)
}
