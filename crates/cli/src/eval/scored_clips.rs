use std::ops::RangeBounds;

use anyhow::Result;
use indicatif::ParallelProgressIterator;
use rayon::prelude::*;
use sayso_audio::SampleRate;
use sayso_kws::{Classes, Detector, Model, Pool, Scorer};

use super::test_set::{Audio, Clip};
use crate::output::progress;
use crate::recognizer::score_file;

/// Each clip's true class and its rows of scores.
pub struct ScoredClips<'a> {
    classes: &'a Classes,
    clips: Vec<(usize, Vec<f32>)>,
}

impl<'a> ScoredClips<'a> {
    pub fn new(model: &'a Model, clips: &[Clip]) -> Result<Self> {
        let score = |clip: &Clip| {
            let mut steps = Vec::new();
            match &clip.audio {
                Audio::File(path) => _ = score_file(model, path, |scores| steps.extend_from_slice(scores))?,
                Audio::Made(samples) => {
                    let mut scorer = Scorer::new(model)?;
                    steps.extend(scorer.push(samples, SampleRate::SPEECH)?);
                    steps.extend(scorer.finish()?);
                }
            }
            Ok((clip.class, steps))
        };
        let clips = clips.par_iter().progress_with(progress(clips.len(), "clips")).map(score).collect::<Result<_>>()?;
        Ok(Self { classes: model.classes(), clips })
    }

    pub fn guesses(&self) -> Vec<usize> {
        self.clips.iter().map(|(_, steps)| Pool::of(self.classes, steps).top_one().class).collect()
    }

    /// The share of commands for which the detector does not report just that word.
    pub fn missed(&self, threshold: f32) -> f64 {
        self.share(Classes::FIRST_COMMAND.., threshold, |class, fired| fired != [class])
    }

    /// The share of those classes' clips in which it reports anything.
    pub fn set_off(&self, classes: impl RangeBounds<usize>, threshold: f32) -> f64 {
        self.share(classes, threshold, |_, fired| !fired.is_empty())
    }

    fn share(&self, classes: impl RangeBounds<usize>, threshold: f32, counts: impl Fn(usize, &[usize]) -> bool) -> f64 {
        let clips = self.clips.iter().filter(|(class, _)| classes.contains(class));
        let counted = clips.clone().filter(|(class, steps)| {
            let detections = Detector::new(self.classes, threshold).push(steps);
            counts(*class, &detections.iter().map(|detection| detection.class).collect::<Vec<_>>())
        });
        counted.count() as f64 / clips.count().max(1) as f64
    }
}
