use serde::Serialize;

/// How often each class was taken for each other: `counts[truth][guess]`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Confusion {
    /// The names of the rows, and of the columns.
    pub labels: Vec<String>,
    /// A row for each true class, and a column for each guess.
    pub counts: Vec<Vec<usize>>,
}

impl Confusion {
    /// Each outcome is the true class and the guessed one, as indices into `labels`.
    pub fn new(labels: &[String], outcomes: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut counts = vec![vec![0; labels.len()]; labels.len()];
        for (truth, guess) in outcomes {
            counts[truth][guess] += 1;
        }
        Self { labels: labels.to_vec(), counts }
    }

    /// Without the classes that were neither said nor guessed, but for those that `is_kept`.
    pub fn trimmed(&self, is_kept: impl Fn(usize) -> bool) -> Self {
        let is_used = |class: usize| self.clips_of(class) > 0 || self.counts.iter().any(|row| row[class] > 0);
        let kept: Vec<_> = (0..self.labels.len()).filter(|&class| is_kept(class) || is_used(class)).collect();
        Self {
            labels: kept.iter().map(|&class| self.labels[class].clone()).collect(),
            counts: kept.iter().map(|&truth| kept.iter().map(|&guess| self.counts[truth][guess]).collect()).collect(),
        }
    }

    /// Those that truly are of that class, whatever they were taken for.
    pub fn clips_of(&self, class: usize) -> usize {
        self.counts[class].iter().sum()
    }

    /// Of all classes, right or wrong.
    pub fn clips(&self) -> usize {
        self.counts.iter().flatten().sum()
    }

    /// The clips that were taken for their own class.
    pub fn correct(&self) -> usize {
        self.counts.iter().enumerate().map(|(class, row)| row[class]).sum()
    }

    /// The paper's top-one accuracy, from 0 to 1; NaN with no clips.
    pub fn accuracy(&self) -> f64 {
        self.correct() as f64 / self.clips() as f64
    }

    /// `None` for a class with no clips.
    pub fn accuracy_of(&self, class: usize) -> Option<f64> {
        let clips = self.clips_of(class);
        (clips > 0).then(|| self.counts[class][class] as f64 / clips as f64)
    }
}
