use clap::{Args, ValueEnum};
use sayso_kws::metrics::Event;
use sayso_kws::{Classes, Detector, PaperDetector};

use crate::recognizer::{ModelChoice, Threshold};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum DetectorKind {
    /// The one that `sayso spot` and the page use
    Sayso,
    /// The paper's: a 500 ms average over 0.7, then 1.5 s of silence
    Paper,
}

#[derive(Args)]
pub struct DetectorChoice {
    /// What turns scores into words
    #[arg(long, default_value = "sayso", conflicts_with = "threshold")]
    detector: DetectorKind,
    #[command(flatten)]
    pub threshold: Threshold,
}

impl DetectorChoice {
    /// The paper's threshold is fixed.
    pub fn has_curve(&self) -> bool {
        self.detector == DetectorKind::Sayso
    }

    pub fn detect(&self, classes: &Classes, steps: &[f32], threshold: f32) -> Vec<Event> {
        let detections = match self.detector {
            DetectorKind::Sayso => Detector::new(classes, threshold).push(steps),
            DetectorKind::Paper => PaperDetector::detect(classes, steps),
        };
        detections.iter().map(|found| Event { word: classes.labels()[found.class].clone(), time: found.time }).collect()
    }

    pub fn describe(&self, model: &ModelChoice, threshold: f32) -> String {
        match self.detector {
            DetectorKind::Sayso => format!("{} at threshold {threshold}", model.name()),
            DetectorKind::Paper => format!("{} with the paper's detector", model.name()),
        }
    }
}
