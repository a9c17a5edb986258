//! Learns prototypes from many speakers' takes.
//!
//! Each word gets a chain of states. The takes are aligned to it, linear discriminant analysis finds the space in which
//! the states lie furthest apart, and each state becomes the mean of what was aligned to it. That is done a few times over.

use std::ops::{Range, RangeInclusive};

use ndarray::{Array1, Array2, ArrayView1, Axis, s};
use sayso_audio::SampleRate;

use super::matcher::{Alignment, HURRY};
use super::prototypes::{Context, FEATURES, Features, Prototype, Prototypes, Rows, Space, dot};
use super::{Example, Lessons, LessonsError};
use crate::model::{EMBEDDING, Embedding, normalise};
use crate::{Model, ModelError, STEP, Scorer};

const PASSES: usize = 3;
/// The steps for which the model still tells of a word that has ended.
const LAG: usize = 5;
const SHRINKAGE: f32 = 0.3;
/// The share of unseen speakers' takes that the limit lets through.
const WITHIN_LIMIT: f32 = 0.98;
/// Too few or too odd takes must not make a word deaf to other voices, or let any speech through.
const LIMITS: RangeInclusive<f32> = 0.25..=0.42;
/// With fewer validation speakers than this, the limit is set by leaving training speakers out in turn.
const ENOUGH_SPEAKERS: usize = 8;
const FOLDS: usize = 4;

/// What the model made of one example.
pub struct Take {
    word: usize,
    speaker: usize,
    steps: Vec<Features>,
    /// The steps that a template covers.
    span: Range<usize>,
}

impl Take {
    /// `word` and `speaker` count from 0. Played at another `speed` than 1, an example is as if by another voice.
    pub fn new(model: &Model, example: &Example, word: usize, speaker: usize, speed: f32) -> Result<Self, ModelError> {
        let rate = SampleRate::try_from((speed * SampleRate::SPEECH.hz() as f32) as u32).unwrap_or(SampleRate::SPEECH);
        let (mut scorer, mut context, mut steps) = (Scorer::new(model)?, Context::default(), Vec::new());
        let mut note = |scorer: &Scorer| {
            steps.extend(scorer.fresh_sounds().map(|(heard, phonemes)| context.step(heard, phonemes)))
        };
        scorer.push(&example.samples, rate)?;
        note(&scorer);
        scorer.finish()?;
        note(&scorer);
        let [first, last] = [example.speech.start, example.speech.end].map(|sample| sample / rate.samples_in(STEP));
        Ok(Self { word, speaker, span: first.saturating_sub(1)..last + 1 + LAG, steps })
    }
}

/// Every word needs a training take, and there must be at least three speakers.
pub fn fit(model: &Model, words: &[String], training: &[Take], validation: &[Take]) -> Result<Lessons, LessonsError> {
    let fitted = Fitted::new(words.len(), &training.iter().collect::<Vec<_>>());
    let mut speakers: Vec<usize> = validation.iter().map(|take| take.speaker).collect();
    speakers.sort_unstable();
    speakers.dedup();
    let mut distances: Vec<_> = validation.iter().filter_map(|take| fitted.distance(take)).collect();
    for fold in (0..FOLDS).filter(|_| speakers.len() < ENOUGH_SPEAKERS) {
        let (left_out, others): (Vec<_>, Vec<_>) = training.iter().partition(|take| take.speaker % FOLDS == fold);
        let without = Fitted::new(words.len(), &others);
        distances.extend(left_out.into_iter().filter_map(|take| without.distance(take)));
    }
    let prototype = |(word, template): (&String, _)| Prototype { word: word.clone(), template: Rows(template) };
    Lessons::of_prototypes(Prototypes {
        weights: model.fingerprint(),
        space: fitted.space,
        limit: limit(distances),
        words: words.iter().zip(fitted.templates).map(prototype).collect(),
    })
}

/// Takes the distances of unseen speakers' takes from their own words.
fn limit(mut distances: Vec<f32>) -> f32 {
    distances.sort_unstable_by(f32::total_cmp);
    let limit = distances.get((WITHIN_LIMIT * distances.len() as f32) as usize).copied().unwrap_or(*LIMITS.end());
    limit.clamp(*LIMITS.start(), *LIMITS.end())
}

struct Fitted {
    space: Space,
    /// Empty for a word without takes.
    templates: Vec<Vec<Embedding>>,
}

impl Fitted {
    fn new(words: usize, takes: &[&Take]) -> Self {
        let usual_length = |word| {
            let mut lengths: Vec<_> =
                takes.iter().filter(|take| take.word == word).map(|take| take.span.len()).collect();
            lengths.sort_unstable();
            lengths.get(lengths.len() / 2).copied().unwrap_or_default()
        };
        let lengths: Vec<usize> = (0..words).map(usual_length).collect();
        let evenly = |take: &&Take| {
            let states = lengths[take.word];
            (0..states).map(|state| take.span.start + (2 * state + 1) * take.span.len() / (2 * states)).collect()
        };
        let mut fitted = Self::aligned_as(&lengths, takes, &takes.iter().map(evenly).collect::<Vec<_>>());
        for _ in 1..PASSES {
            let align = |take: &&Take| best_path(&fitted.templates[take.word], &fitted.project(take));
            fitted = Self::aligned_as(&lengths, takes, &takes.iter().map(align).collect::<Vec<_>>());
        }
        fitted
    }

    /// Each path has its take's step for every state of its word.
    fn aligned_as(lengths: &[usize], takes: &[&Take], paths: &[Vec<usize>]) -> Self {
        let first_state = |word: usize| lengths[..word].iter().sum::<usize>();
        let (mut states, mut rows) = (Vec::new(), Vec::new());
        for (take, path) in takes.iter().zip(paths) {
            states.extend((first_state(take.word)..).take(path.len()));
            rows.extend(path.iter().map(|&step| take.steps[step]));
        }
        let space = discriminant(Array2::from(rows.clone()), &states, first_state(lengths.len()));
        let mut sums = vec![[0.0; EMBEDDING]; first_state(lengths.len())];
        for (&state, row) in states.iter().zip(&rows) {
            sums[state].iter_mut().zip(space.project(row)).for_each(|(sum, value)| *sum += value);
        }
        sums.iter_mut().for_each(normalise);
        Self { space, templates: lengths.iter().map(|&length| sums.drain(..length).collect()).collect() }
    }

    fn project(&self, take: &Take) -> Vec<Embedding> {
        take.steps.iter().map(|step| self.space.project(step)).collect()
    }

    fn distance(&self, take: &Take) -> Option<f32> {
        let template = &self.templates[take.word];
        (!template.is_empty()).then(|| Alignment::nearest(template, &self.project(take)))
    }
}

/// The step at which [`Alignment`] would pass each state of the template.
fn best_path(template: &[Embedding], heard: &[Embedding]) -> Vec<usize> {
    let way_to = |costs: &[f32], step: usize| {
        let ways =
            (step.saturating_sub(2)..=step).map(|from| (costs[from] + if from == step { HURRY } else { 0.0 }, from));
        ways.min_by(|a, b| a.0.total_cmp(&b.0)).expect("staying is a way")
    };
    let mut costs: Vec<Vec<f32>> = Vec::new();
    for state in template {
        let cost = |(step, sound)| costs.last().map_or(0.0, |before| way_to(before, step).0) + 1.0 - dot(state, sound);
        costs.push(heard.iter().enumerate().map(cost).collect());
    }
    let last = costs.pop().unwrap_or_default();
    let mut path = vec![(0..last.len()).min_by(|&a, &b| last[a].total_cmp(&last[b])).unwrap_or_default()];
    costs.iter().rev().for_each(|before| path.insert(0, way_to(before, path[0]).1));
    path
}

/// The axes along which the classes' means differ most, for how much each class varies.
fn discriminant(mut rows: Array2<f32>, classes: &[usize], count: usize) -> Space {
    let centre = rows.mean_axis(Axis(0)).unwrap_or_else(|| Array1::zeros(FEATURES));
    let (mut means, mut sizes) = (Array2::<f32>::zeros((count, FEATURES)), Array2::<f32>::zeros((count, 1)));
    for (row, &class) in rows.rows().into_iter().zip(classes) {
        means.row_mut(class).scaled_add(1.0, &row);
        sizes[[class, 0]] += 1.0;
    }
    means /= &sizes;
    rows.rows_mut().into_iter().zip(classes).for_each(|(mut row, &class)| row -= &means.row(class));
    means -= &centre;

    let identity = Array2::eye(FEATURES);
    let within = rows.t().dot(&rows) / rows.nrows().max(1) as f32;
    // A few speakers vary in fewer ways than all do.
    let within = &within + &identity * (SHRINKAGE * within.diag().mean().unwrap_or_default() + 1e-4);
    let whitening = orthonormal(identity.clone(), &within);
    let means = means.dot(&whitening.t());
    let between = means.t().dot(&means) / count.max(1) as f32 + &identity * 0.01;
    // Multiplying by a matrix again and again turns any axes towards its largest.
    let axes = (0..12)
        .fold(identity.slice(s![..EMBEDDING, ..]).to_owned(), |axes, _| orthonormal(axes.dot(&between), &identity));
    let features = |row: ArrayView1<f32>| std::array::from_fn(|place| row[place]);
    Space {
        centre: Rows(vec![features(centre.view())]),
        axes: Rows(axes.dot(&whitening).rows().into_iter().map(features).collect()),
    }
}

/// Gram-Schmidt, for the inner product that `metric` defines.
fn orthonormal(mut rows: Array2<f32>, metric: &Array2<f32>) -> Array2<f32> {
    for place in 0..rows.nrows() {
        let dual = metric.dot(&rows.row(place));
        let length = dual.dot(&rows.row(place)).max(f32::MIN_POSITIVE).sqrt();
        let unit = &rows.row(place) / length;
        rows.row_mut(place).assign(&unit);
        for mut later in rows.slice_mut(s![place + 1.., ..]).rows_mut() {
            let along = later.dot(&dual) / length;
            later.scaled_add(-along, &unit);
        }
    }
    rows
}
