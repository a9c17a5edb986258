use std::fmt;

use serde::{Deserialize, Serialize};
use sha1::{Digest, Sha1};

/// Eight hex digits: the only name that a volunteer has, in the database and in a dataset.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct SpeakerId(String);

impl SpeakerId {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<u32> for SpeakerId {
    fn from(number: u32) -> Self {
        Self(format!("{number:08x}"))
    }
}

impl TryFrom<String> for SpeakerId {
    type Error = std::num::ParseIntError;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        u32::from_str_radix(&digits, 16).map(Self::from)
    }
}

impl fmt::Display for SpeakerId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    Training,
    Validation,
    Testing,
}

impl Split {
    pub const ALL: [Self; 3] = [Self::Training, Self::Validation, Self::Testing];

    /// The paper's split of a clip, from its base name. It hashes the speaker alone, so a voice
    /// stays in one split however the dataset grows.
    pub fn of(file_name: &str) -> Self {
        match percentile(file_name.split_once("_nohash_").map_or(file_name, |(speaker, _)| speaker)) {
            ..10.0 => Self::Validation,
            ..20.0 => Self::Testing,
            _ => Self::Training,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Training => "training",
            Self::Validation => "validation",
            Self::Testing => "testing",
        }
    }
}

fn percentile(speaker: &str) -> f64 {
    const LARGEST: u32 = (1 << 27) - 1;
    let low_bytes = *Sha1::digest(speaker).last_chunk().expect("SHA-1 gives 20 bytes");
    f64::from(u32::from_be_bytes(low_bytes) & LARGEST) * 100.0 / f64::from(LARGEST)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_match_the_papers_tool() {
        for (speaker, expected) in [("a69b9b3e", 4.8811), ("bb05582b", 18.1327), ("0a7c2a8d", 56.8364)] {
            assert!((percentile(speaker) - expected).abs() < 1e-4);
        }
    }

    #[test]
    fn only_the_speaker_decides_the_split() {
        assert_eq!(Split::of("a69b9b3e_nohash_0.wav"), Split::Validation);
        assert_eq!(Split::of("bb05582b_nohash_3.flac"), Split::Testing);
        assert_eq!(Split::of("0a7c2a8d"), Split::Training);
    }
}
