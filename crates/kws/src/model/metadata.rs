use serde::Deserialize;

use super::ModelError;
use crate::{Classes, FrontEnd, FrontEndSettings};

const FORMAT_VERSION: u32 = 1;

/// The JSON in a model's `sayso` entry.
#[derive(Clone, Deserialize)]
pub struct Metadata {
    pub id: String,
    pub labels: Classes,
    pub threshold: f32,
    least_speech: Option<f32>,
    front_end: FrontEndSettings,
}

impl Metadata {
    pub fn parse(json: &str) -> Result<Self, ModelError> {
        #[derive(Deserialize)]
        struct Versioned {
            format_version: u32,
        }
        let malformed = |error: serde_json::Error| ModelError::Metadata(error.to_string());
        let Versioned { format_version } = serde_json::from_slice(json.as_bytes()).map_err(malformed)?;
        if format_version != FORMAT_VERSION {
            return Err(ModelError::Version(format_version));
        }
        let mut metadata: Self = serde_json::from_slice(json.as_bytes()).map_err(malformed)?;
        if metadata.front_end != FrontEnd::SETTINGS {
            return Err(ModelError::Metadata("it was trained on another front end than this Sayso has".into()));
        }
        if !(metadata.threshold > 0.0 && metadata.threshold <= 1.0) {
            return Err(ModelError::Metadata("the threshold must be above 0 and at most 1".into()));
        }
        if let Some(least) = metadata.least_speech {
            if !(least > 0.0 && least < 1.0) {
                return Err(ModelError::Metadata("least_speech must be between 0 and 1".into()));
            }
            metadata.labels.least_speech = least;
        }
        Ok(metadata)
    }
}
