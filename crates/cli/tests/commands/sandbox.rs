use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// A scratch folder to run `sayso` in.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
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
        Command::new(env!("CARGO_BIN_EXE_sayso")).args(arguments.split(' ')).current_dir(&self.0).output().unwrap()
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
