use std::ops::RangeBounds;

use anyhow::Result;
use indicatif::ParallelProgressIterator;
use rayon::prelude::*;
use sayso_kws::Classes;

use super::listener::{Hearing, Listener};
use super::test_set::Clip;
use crate::output::progress;

/// Each clip's true class, and what the model made of it.
pub struct ScoredClips<'a> {
    listener: &'a Listener,
    clips: Vec<(usize, Hearing)>,
}

impl<'a> ScoredClips<'a> {
    pub fn new(listener: &'a Listener, clips: &[Clip]) -> Result<Self> {
        let score = |clip: &Clip| Ok((clip.class, listener.hear(&clip.audio, |_| ())?));
        let clips = clips.par_iter().progress_with(progress(clips.len(), "clips")).map(score).collect::<Result<_>>()?;
        Ok(Self { listener, clips })
    }

    pub fn guesses(&self) -> Vec<usize> {
        self.clips.iter().map(|(_, hearing)| self.listener.pooled_guess(hearing)).collect()
    }

    /// The share of commands for which the detector does not report just that word.
    pub fn missed(&self, threshold: f32) -> f64 {
        self.share(Classes::FIRST_COMMAND.., threshold, |class, fired| fired != [class])
    }

    /// The share of those classes' clips in which it reports a command.
    pub fn set_off(&self, classes: impl RangeBounds<usize>, threshold: f32) -> f64 {
        self.share(classes, threshold, |_, fired| !fired.is_empty())
    }

    fn share(&self, classes: impl RangeBounds<usize>, threshold: f32, counts: impl Fn(usize, &[usize]) -> bool) -> f64 {
        let clips = self.clips.iter().filter(|(class, _)| classes.contains(class));
        let counted = clips.clone().filter(|(class, hearing)| {
            let fired = self.listener.detect(hearing, threshold).into_iter().map(|detection| detection.class);
            counts(*class, &fired.filter(|&fired| fired >= Classes::FIRST_COMMAND).collect::<Vec<_>>())
        });
        counted.count() as f64 / clips.count().max(1) as f64
    }
}
