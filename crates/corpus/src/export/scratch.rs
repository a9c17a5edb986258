use std::path::Path;
use std::{fs, io};

use super::{Dataset, Output};
use crate::Error;

struct Scratch<'a>(&'a Path);

impl Output for Scratch<'_> {
    fn put(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let path = self.0.join(path);
        path.parent().into_iter().try_for_each(fs::create_dir_all)?;
        fs::write(path, bytes)
    }

    fn has(&self, _: &str) -> bool {
        false
    }
}

impl Dataset {
    /// Into an empty folder that is soon deleted. A later withdrawal names `purpose` among the copies to replace.
    pub fn write_scratch(mut self, folder: &Path, purpose: &str) -> Result<(), Error> {
        self.write(purpose, &mut Scratch(folder))
    }
}
