use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

use crate::services;

/// A scratch folder to run `sayso` in, with the URLs of its database and store if they are not in it.
pub struct Sandbox(TempDir, Option<(String, String)>);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap(), None)
    }

    /// On PostgreSQL and S3, where the tests are given them. A command with `--data` still uses that folder alone.
    pub fn with_corpus() -> Self {
        Self(TempDir::new().unwrap(), services::fresh())
    }

    /// Every file below it, with `/` in its path.
    pub fn files_in(&self, folder: &str) -> Vec<String> {
        let files = walkdir::WalkDir::new(self.path(folder)).sort_by_file_name().into_iter().flatten();
        let name =
            |file: walkdir::DirEntry| file.path().strip_prefix(self.path(folder)).unwrap().to_str().unwrap().into();
        files.filter(|file| file.file_type().is_file()).map(name).collect()
    }

    pub fn clips_in(&self, folder: &str) -> Vec<String> {
        self.files_in(folder).into_iter().filter(|name| name.contains("_nohash_")).collect()
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn samples(&self, name: &str) -> Vec<i16> {
        let reader = hound::WavReader::open(self.path(name)).unwrap();
        assert_eq!((reader.spec().sample_rate, reader.spec().channels), (16_000, 1));
        reader.into_samples().map(Result::unwrap).collect()
    }

    /// Half a second of silence, a tone of its own for each `voice`, and silence again.
    pub fn hum(&self, name: &str, voice: u16, level: f32, milliseconds: usize) -> &Self {
        let tone = (0..milliseconds * 16).map(|n| level * (n as f32 * (0.1 + 0.001 * f32::from(voice))).sin());
        let samples: Vec<f32> = [vec![0.0; 8000], tone.collect(), vec![0.0; 8000]].concat();
        self.write(name, sayso_audio::wav::encode(&samples))
    }

    /// Gives all that it printed.
    #[track_caller]
    pub fn succeeds(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        let printed = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
        assert!(output.status.success(), "{printed}");
        printed
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    /// Writes one of the words in `fixtures/`.
    pub fn say(&self, name: &str, word: &str) -> &Self {
        self.write(
            name,
            std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../fixtures/{word}.wav"))).unwrap(),
        )
    }

    pub fn hiss(&self, name: &str, seconds: u32) -> &Self {
        let spec = hound::WavSpec {
            channels: 1,
            sample_rate: 16_000,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let mut writer = hound::WavWriter::create(self.write(name, "").path(name), spec).unwrap();
        (0..seconds * 16_000).for_each(|n| {
            writer.write_sample((n.wrapping_mul(n).wrapping_mul(2_654_435_761) >> 16) as i16 / 32).unwrap()
        });
        self
    }

    pub fn run(&self, arguments: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sayso"));
        if let Some((database, store)) = self.1.as_ref().filter(|_| !arguments.contains("--data")) {
            command.env("SAYSO_DATABASE", database).env("SAYSO_STORE", store);
        }
        command.args(arguments.split(' ')).current_dir(&self.0).output().unwrap()
    }

    pub fn json_lines(&self, arguments: &str) -> Vec<Value> {
        let output = self.run(&format!("{arguments} --json"));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn json(&self, arguments: &str) -> Value {
        self.json_lines(arguments).remove(0)
    }

    #[track_caller]
    pub fn fails(&self, arguments: &str, cause: &str) {
        let output = self.run(arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains(cause), "{message}");
    }
}
