//! Someone else's classifier of one-second windows, slid over the stream.

use sayso_audio::SampleRate;
use sayso_kws::window::{Classifier, Spotter};
use sayso_kws::{Frame, ModelError};

use crate::failure::Failure;
use crate::messages::{Detection, Vocabulary};
use crate::streaming::Streaming;
use crate::{Recognizer, Wanted};

pub struct Window {
    spotter: Spotter,
    commands: Vec<String>,
    reported: Vec<String>,
}

impl Window {
    pub fn load(onnx: &[u8], labels: &str, features: Option<&str>) -> Result<Self, ModelError> {
        let classifier = Classifier::load(onnx, labels, features)?;
        let commands = classifier.classes().commands().to_vec();
        Ok(Self { spotter: Spotter::new(&classifier), reported: commands.clone(), commands })
    }

    fn named(&self, detections: Vec<sayso_kws::Detection>) -> Vec<Detection> {
        let named = detections.iter().map(|found| Detection::of(self.spotter.word(found.class), found));
        named.filter(|detection| self.reported.contains(&detection.word)).collect()
    }
}

impl Recognizer for Window {
    fn push(&mut self, samples: &[f32], rate: SampleRate) -> Result<Vec<Detection>, ModelError> {
        self.spotter.push(samples, rate).map(|found| self.named(found))
    }

    fn finish(&mut self) -> Result<Vec<Detection>, ModelError> {
        self.spotter.finish().map(|found| self.named(found))
    }

    fn fresh_frames(&self) -> &[Frame] {
        self.spotter.fresh_frames()
    }

    fn threshold(&mut self) -> &mut f32 {
        &mut self.spotter.detector.threshold
    }

    fn listen_for(&mut self, wanted: Wanted) -> Result<Vocabulary, Failure> {
        let words: Vec<String> = wanted.keywords.into_iter().map(|keyword| keyword.word).collect();
        if let Some(unknown) = words.iter().find(|word| !self.commands.contains(word)) {
            let message = format_args!("{unknown:?} is not one of this model's words: {}", self.commands.join(", "));
            return Err(Failure::new("classes_only", message));
        }
        self.reported = if wanted.includes_known { self.commands.clone() } else { words };
        Ok(Vocabulary { words: self.reported.clone(), ..Vocabulary::default() })
    }

    fn streaming(&mut self) -> Result<&mut Streaming, Failure> {
        Err(Failure::new("classes_only", "this model hears only its own classes; Sayso's can be taught others"))
    }
}
