//! The trade between missing commands and firing falsely, as the threshold moves.

use serde::Serialize;

use crate::output::rounded;

pub const WIDTH: f64 = 560.0;
pub const HEIGHT: f64 = 300.0;

#[derive(Clone, Copy, Serialize)]
pub struct Point {
    pub threshold: f64,
    /// A share of the commands, where there are any to miss.
    pub missed: Option<f64>,
    /// An hour; or, on clips, as a share of those that hold no command.
    pub false_alarms: f64,
}

/// Measures at `chosen` and at thresholds across the range. `measure` gives misses and false alarms.
pub fn sweep(chosen: f32, measure: impl Fn(f32) -> (Option<f64>, f64)) -> Vec<Point> {
    let mut thresholds: Vec<f32> = (4..20u8).map(|step| f32::from(step) / 20.0).chain([0.98, chosen]).collect();
    thresholds.sort_by(f32::total_cmp);
    thresholds.dedup();
    let point = |threshold| {
        let (missed, false_alarms) = measure(threshold);
        Point { threshold: rounded(threshold), missed, false_alarms }
    };
    thresholds.into_iter().map(point).collect()
}

pub struct Axis {
    pub title: &'static str,
    step: f64,
    ticks: u8,
}

pub struct Dot {
    pub x: f64,
    pub y: f64,
    pub threshold: f64,
    pub is_chosen: bool,
}

pub struct Chart {
    pub x: Axis,
    pub y: Axis,
    pub dots: Vec<Dot>,
}

impl Chart {
    /// `scale` turns a point's false alarms into the unit that `x_title` names.
    pub fn new(points: &[Point], chosen: f32, x_title: &'static str, scale: f64) -> Self {
        let across = |point: &Point| point.false_alarms * scale;
        let up = |point: &Point| point.missed.map_or(point.threshold, |share| share * 100.0);
        let y_title = if points[0].missed.is_some() { "commands missed, %" } else { "threshold" };
        let (x, y) = (Axis::new(x_title, points.iter().map(across)), Axis::new(y_title, points.iter().map(up)));
        let dot = |point: &Point| Dot {
            x: (x.share(across(point)) * WIDTH).round(),
            y: ((1.0 - y.share(up(point))) * HEIGHT).round(),
            threshold: point.threshold,
            is_chosen: point.threshold == rounded(chosen),
        };
        Self { dots: points.iter().map(dot).collect(), x, y }
    }
}

impl Axis {
    /// From zero, in round steps.
    fn new(title: &'static str, values: impl Iterator<Item = f64>) -> Self {
        let most = values.fold(1.0, f64::max);
        let power = 10f64.powf((most / 6.0).log10().floor());
        let step = [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|step| most / step <= 6.0);
        let step = step.unwrap_or(10.0 * power);
        Self { title, step, ticks: (most / step).ceil() as u8 }
    }

    fn share(&self, value: f64) -> f64 {
        value / (self.step * f64::from(self.ticks))
    }

    /// Each tick's place along `length`, and its value.
    pub fn marks(&self, length: f64) -> impl Iterator<Item = (f64, f64)> {
        let values = (0..=self.ticks).map(|tick| f64::from(tick) * self.step);
        values.map(move |value| (self.share(value) * length, rounded(value as f32)))
    }
}
