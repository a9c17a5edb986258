use std::time::Duration;

use sayso_audio::SampleRate;

use super::Classifier;
use crate::intake::Intake;
use crate::{Detection, Frame, FrontEnd, ModelError, PaperDetector, STEP};

const HOP: usize = SampleRate::SPEECH.samples_in(STEP);

/// Slides a classifier over a stream, which is taken to follow silence. Every [`STEP`] it gives a row of scores
/// for the window that ends there.
pub struct Scorer {
    classifier: Classifier,
    intake: Intake,
    /// From the start of the next window.
    samples: Vec<f32>,
    scores: Vec<f32>,
    front_end: FrontEnd,
    frames: Vec<Frame>,
}

impl Scorer {
    /// It shares the classifier, and holds the state of one stream.
    pub fn new(classifier: &Classifier) -> Self {
        Self {
            classifier: classifier.clone(),
            intake: Intake::default(),
            samples: vec![0.0; classifier.window() - HOP],
            scores: Vec::new(),
            front_end: FrontEnd::new(),
            frames: Vec::new(),
        }
    }

    /// Gives the rows that `samples` complete. The rate may change from one call to the next.
    pub fn push(&mut self, samples: &[f32], rate: SampleRate) -> Result<&[f32], ModelError> {
        self.intake.push(samples, rate);
        self.slide()?;
        Ok(&self.scores)
    }

    /// Ends the stream, gives its last rows, and is then as new.
    pub fn finish(&mut self) -> Result<&[f32], ModelError> {
        self.intake.finish();
        self.slide()?;
        *self = Self { scores: std::mem::take(&mut self.scores), ..Self::new(&self.classifier) };
        Ok(&self.scores)
    }

    fn slide(&mut self) -> Result<(), ModelError> {
        self.frames.clear();
        self.front_end.push(&self.intake.samples, &mut self.frames);
        self.samples.append(&mut self.intake.samples);
        self.scores.clear();
        let windows = self.samples.windows(self.classifier.window()).step_by(HOP);
        let passed = windows.len() * HOP;
        for window in windows {
            self.scores.extend(self.classifier.classify(window)?);
        }
        self.samples.drain(..passed);
        Ok(())
    }
}

/// Turns a stream of samples into the commands that were said, with a classifier and the paper's detector.
pub struct Spotter {
    scorer: Scorer,
    /// Its threshold may be set at any time, and outlasts [`Self::finish`].
    pub detector: PaperDetector,
    now: Duration,
}

impl Spotter {
    /// It starts at [`PaperDetector::THRESHOLD`].
    pub fn new(classifier: &Classifier) -> Self {
        let detector = PaperDetector::new(PaperDetector::THRESHOLD);
        Self { scorer: Scorer::new(classifier), detector, now: Duration::ZERO }
    }

    /// The text for a [`Detection::class`]. It panics if there is no such class.
    pub fn word(&self, class: usize) -> &str {
        &self.scorer.classifier.classes().labels()[class]
    }

    /// Gives the commands that fire in these samples. A piece may have any length, and any rate.
    pub fn push(&mut self, samples: &[f32], rate: SampleRate) -> Result<Vec<Detection>, ModelError> {
        self.scorer.push(samples, rate)?;
        Ok(self.detect())
    }

    /// Ends the stream, gives a word that it ended on, and is then as new.
    pub fn finish(&mut self) -> Result<Vec<Detection>, ModelError> {
        self.scorer.finish()?;
        let detections = self.detect();
        (self.detector, self.now) = (PaperDetector::new(self.detector.threshold), Duration::ZERO);
        Ok(detections)
    }

    /// The frames that Sayso's own front end made in the last call, for drawing a spectrogram.
    pub fn fresh_frames(&self) -> &[Frame] {
        &self.scorer.frames
    }

    fn detect(&mut self) -> Vec<Detection> {
        let results = self.scorer.scores.chunks(self.scorer.classifier.classes().labels().len());
        let detections = results.filter_map(|scores| {
            self.now += STEP;
            self.detector.push(self.now, scores)
        });
        detections.filter(|found| found.class >= crate::Classes::FIRST_COMMAND).collect()
    }
}
