use crate::{Classes, SILENCE, UNKNOWN};

/// Another system's classes, which may come in any order, and may lack silence or unknown.
#[derive(Clone, Debug)]
pub struct Labels {
    classes: Classes,
    /// The class of each of that system's outputs.
    outputs: Vec<usize>,
}

/// Why a list of names cannot be a system's classes.
#[derive(Debug, thiserror::Error)]
pub enum LabelsError {
    /// This name means the same as an earlier one; case does not count.
    #[error("{0:?} is there twice")]
    Repeated(String),
    /// There is only one name, or none that is a command.
    #[error("there must be at least two labels, one on each line, and one must be a word")]
    TooFew,
}

impl Labels {
    /// A label on each line, which may start with its number from 0, as Teachable Machine writes them.
    pub fn parse(text: &str) -> Result<Self, LabelsError> {
        let lines = text.trim_start_matches('\u{feff}').split(['\r', '\n']).map(str::trim).filter(|l| !l.is_empty());
        let unnumbered = lines.clone().enumerate().map(|(place, line)| {
            line.split_once(char::is_whitespace).filter(|(number, _)| number.parse() == Ok(place)).map(|(_, name)| name)
        });
        Self::new(unnumbered.collect::<Option<Vec<_>>>().unwrap_or_else(|| lines.collect()))
    }

    /// In the order of the system's outputs. Usual names for silence and unknown, such as "Background Noise", are taken
    /// as those.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<Self, LabelsError> {
        let (mut classes, mut outputs) = (vec![SILENCE.to_owned(), UNKNOWN.to_owned()], Vec::new());
        let mut seen = std::collections::HashSet::new();
        for name in names.into_iter().map(str::trim) {
            let lower = name.to_lowercase();
            let (class, meaning) = match lower.trim_matches('_') {
                "silence" | "background_noise" | "background noise" => (Classes::SILENCE, SILENCE),
                "unknown" => (Classes::UNKNOWN, UNKNOWN),
                _ => (classes.len(), &*lower),
            };
            if !seen.insert(meaning.to_owned()) {
                return Err(LabelsError::Repeated(name.into()));
            }
            classes.extend((class >= Classes::FIRST_COMMAND).then(|| name.into()));
            outputs.push(class);
        }
        let classes = classes.try_into().ok().filter(|_| outputs.len() > 1).ok_or(LabelsError::TooFew)?;
        Ok(Self { classes, outputs })
    }

    /// With silence and unknown, whether or not the system has them.
    pub fn classes(&self) -> &Classes {
        &self.classes
    }

    /// The class of each output.
    pub fn outputs(&self) -> &[usize] {
        &self.outputs
    }

    /// Whether the system can give that class: it may lack silence or unknown.
    pub fn has(&self, class: usize) -> bool {
        class >= Classes::FIRST_COMMAND || self.outputs.contains(&class)
    }

    /// A probability for each of the classes, from one of the system's results.
    pub fn scores(&self, outputs: &[f32], are_logits: bool) -> Vec<f32> {
        let (mut outputs, mut scores) = (outputs.to_vec(), vec![0.0; self.classes.labels().len()]);
        if are_logits {
            sayso_layers::softmax(&mut outputs);
        }
        self.outputs.iter().zip(outputs).for_each(|(&class, score)| scores[class] = score);
        scores
    }
}

impl From<Classes> for Labels {
    fn from(classes: Classes) -> Self {
        Self { outputs: (0..classes.labels().len()).collect(), classes }
    }
}
