//! Writes a dataset into a folder that may hold an earlier export, and other people's files.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use super::{Dataset, Summary};
use crate::Error;

const LEDGER: &str = ".sayso-export.json";

/// The files in a folder that are Sayso's to replace or remove.
#[derive(Default, Serialize, Deserialize)]
struct Ledger {
    corpus: String,
    files: BTreeSet<String>,
}

impl Dataset {
    /// With no clips to write, it only clears an earlier export away.
    pub fn write_folder(mut self, folder: &Path, progress: impl Fn(usize, usize)) -> Result<Summary, Error> {
        let mut ledger =
            Ledger::read(folder)?.unwrap_or(Ledger { corpus: self.selection.corpus_id.clone(), ..Ledger::default() });
        if ledger.corpus != self.selection.corpus_id {
            return Err(Error::OtherCorpus(folder.display().to_string()));
        }
        let wanted = self.paths();
        for path in wanted.difference(&ledger.files).map(|path| folder.join(path)) {
            let is_not_a_folder = |parent: &&Path| parent.symlink_metadata().is_ok_and(|_| !parent.is_dir());
            if let Some(blocker) =
                path.symlink_metadata().map_or(path.ancestors().find(is_not_a_folder), |_| Some(&path))
            {
                return Err(Error::InTheWay(blocker.into()));
            }
        }
        let mut removed = 0;
        for stale in ledger.files.difference(&wanted) {
            removed += usize::from(remove(folder, stale)?);
        }
        if wanted.is_empty() {
            remove(folder, LEDGER)?;
            return Ok(Summary { removed, ..self.summary() });
        }
        // Claimed before they are written, so that an export which is cut short can be run again.
        ledger.files = wanted;
        ledger.write(folder)?;

        let (total, mut done, mut last_parent) = (ledger.files.len(), 0, None);
        self.write(&folder.canonicalize()?.display().to_string(), |path, bytes| {
            let path = folder.join(path);
            if last_parent.as_deref() != path.parent() {
                last_parent = path.parent().map(Path::to_owned);
                last_parent.iter().try_for_each(fs::create_dir_all)?;
            }
            fs::write(&path, bytes)
                .map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))?;
            done += 1;
            progress(done, total);
            Ok(())
        })?;
        if done < total {
            let written = self.paths();
            ledger.files.difference(&written).try_for_each(|withdrawn| remove(folder, withdrawn).map(drop))?;
            Ledger { files: written, ..ledger }.write(folder)?;
        }
        Ok(Summary { removed, ..self.summary() })
    }

    /// Whether it has every clip that an earlier export there has.
    pub fn covers(&self, folder: &Path) -> Result<bool, Error> {
        let paths = self.paths();
        let mut earlier =
            Ledger::read(folder)?.unwrap_or_default().files.into_iter().filter(|path| path.contains("_nohash_"));
        Ok(earlier.all(|path| paths.contains(&path)))
    }

    fn paths(&self) -> BTreeSet<String> {
        let extras = self.layout.extras.iter().filter(|_| !self.selection.clips.is_empty());
        self.selection
            .clips
            .iter()
            .map(|clip| self.layout.path_of(clip))
            .chain(extras.map(|(path, _)| path.clone()))
            .collect()
    }
}

impl Ledger {
    fn read(folder: &Path) -> Result<Option<Self>, Error> {
        let json = match fs::read(folder.join(LEDGER)) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
            json => json?,
        };
        // Anyone who could write there must not get files elsewhere deleted.
        let stays_inside =
            |path: &String| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        let ledger = serde_json::from_slice::<Self>(&json).ok().filter(|ledger| ledger.files.iter().all(stays_inside));
        ledger.map(Some).ok_or_else(|| Error::InTheWay(folder.join(LEDGER)))
    }

    fn write(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        let draft = folder.join(format!("{LEDGER}.part"));
        fs::write(&draft, serde_json::to_vec(self)?)?;
        fs::rename(draft, folder.join(LEDGER))
    }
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
