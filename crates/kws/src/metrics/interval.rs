use serde::Serialize;

/// The normal distribution holds 95% within this many standard deviations.
const Z: f64 = 1.959_964;

/// A figure with its 95% confidence interval, for trials that are independent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// As it was measured, which need not be the interval's middle.
    pub value: f64,
    /// The true figure is under this with a chance of about 2.5%.
    pub low: f64,
    /// The true figure is over this with a chance of about 2.5%.
    pub high: f64,
}

impl Estimate {
    /// Wilson's interval.
    pub fn share(count: usize, trials: usize) -> Self {
        let (count, trials) = (count as f64, trials as f64);
        let (centre, spread) = (count + Z * Z / 2.0, Z * (count * (1.0 - count / trials) + Z * Z / 4.0).sqrt());
        let [low, high] = [centre - spread, centre + spread].map(|end| (end / (trials + Z * Z)).clamp(0.0, 1.0));
        Self { value: count / trials, low, high }
    }

    /// How much more often a second system is right than a first on the same trials, from the trials on which
    /// just one of them is. Agresti and Min's interval.
    pub fn gain(only_first: usize, only_second: usize, trials: usize) -> Self {
        let (gained, disputed) = (only_second as f64 - only_first as f64, (only_first + only_second) as f64);
        let padded = trials as f64 + 2.0;
        let spread = Z * (disputed + 1.0 - gained * gained / padded).sqrt();
        let [low, high] = [gained - spread, gained + spread].map(|end| (end / padded).clamp(-1.0, 1.0));
        Self { value: gained / trials as f64, low, high }
    }

    /// Events for each unit of `exposure`. Byar's approximation to the exact Poisson interval.
    pub fn rate(count: usize, exposure: f64) -> Self {
        let end =
            |count: f64, z: f64| count * (1.0 - 1.0 / (9.0 * count) + z / (3.0 * count.sqrt())).powi(3) / exposure;
        let low = if count == 0 { 0.0 } else { end(count as f64, -Z) };
        Self { value: count as f64 / exposure, low, high: end(count as f64 + 1.0, Z) }
    }
}
