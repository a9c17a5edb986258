//! Writes a dataset as one ZIP. It never seeks, so it can go straight to a network.

use std::io::{self, Write};

use zip::write::{SimpleFileOptions, StreamWriter};
use zip::{CompressionMethod, ZipWriter};

use super::{Dataset, Output, Summary};
use crate::Error;

/// Whoever has the archive sees no message but this.
const LEFT_OUT: &str = "_left_out_.txt";
const WHY_LEFT_OUT: &str = "This dataset is not whole: the audio of these is missing from the store, or damaged.\n\
                            `sayso restore` brings back what a backup has.\n\n";

struct Archive<'a, W: Write> {
    zip: ZipWriter<StreamWriter<W>>,
    folder: &'a str,
}

impl Dataset {
    /// With everything in that one folder.
    pub fn write_archive(mut self, folder: &str, output: impl Write) -> Result<Summary, Error> {
        let mut archive = Archive { zip: ZipWriter::new_stream(output), folder };
        self.write("a download from the dashboard", &mut archive)?;
        if !self.losses.left_out.is_empty() {
            let lines = self.losses.left_out.iter().map(|(path, stored)| format!("{path}\t{stored}\n"));
            archive.put(LEFT_OUT, (WHY_LEFT_OUT.to_owned() + &lines.collect::<String>()).as_bytes())?;
        }
        archive.zip.finish().map_err(io::Error::from)?.flush()?;
        Ok(self.summary())
    }
}

impl<W: Write> Output for Archive<'_, W> {
    fn put(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        self.zip.start_file(format!("{}/{path}", self.folder), options)?;
        self.zip.write_all(bytes)
    }

    fn has(&self, _: &str) -> bool {
        false
    }
}
