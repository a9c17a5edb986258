//! One of Sayso's own models, with its typed and taught words.

use std::sync::Arc;

use sayso_audio::{SampleRate, Sound};
use sayso_kws::taught::{self, Example, Lessons};
use sayso_kws::typed::{HeardAs, Keyword, Keywords};
use sayso_kws::{Frame, Model, ModelError, Spotter};
use sayso_pronounce::Pronouncer;

use crate::failure::Failure;
use crate::messages::{Detection, Typed, Vocabulary, Warning};
use crate::{Recognizer, Wanted};

pub struct Streaming {
    pub model: Model,
    pub lessons: Lessons,
    /// A site's own words, which are heard as well, and never saved with those.
    pub site_words: Lessons,
    /// What the model makes of both.
    pub taught: Arc<taught::Vocabulary>,
    spotter: Spotter,
    wanted: Wanted,
    pronouncer: Option<Pronouncer>,
}

impl Streaming {
    pub fn new(model: Model) -> Result<Self, ModelError> {
        Ok(Self {
            spotter: Spotter::new(&model)?,
            model,
            lessons: Lessons::default(),
            site_words: Lessons::default(),
            taught: Arc::default(),
            wanted: Wanted { keywords: Vec::new(), includes_known: true },
            pronouncer: None,
        })
    }

    pub fn load_pronunciations(&mut self, file: &[u8]) -> Result<(), Failure> {
        self.pronouncer = Some(Pronouncer::load(file).map_err(|error| Failure::new("unfetched", error))?);
        Ok(())
    }

    pub fn example(&self, recording: &Sound) -> Result<Example, Failure> {
        Ok(Example::new(recording)?.spoken(&self.model)?)
    }

    pub fn add(&mut self, added: Lessons) -> Result<Vocabulary, Failure> {
        let replaced =
            added.words().filter(|&word| self.lessons.words().any(|taught| taught == word)).cloned().collect();
        let mut lessons = self.lessons.clone();
        lessons.merge(added)?;
        Ok(Vocabulary { replaced, ..self.learn(lessons)? })
    }

    pub fn learn(&mut self, lessons: Lessons) -> Result<Vocabulary, Failure> {
        let mut all = self.site_words.clone();
        all.merge(lessons.clone())?;
        let taught = Arc::new(taught::Vocabulary::new(&self.model, &all)?);
        let keywords = self.resolve(&self.wanted, &taught)?;
        self.spotter.teach(taught.clone());
        (self.lessons, self.taught) = (lessons, taught);
        Ok(self.adopt(keywords))
    }

    /// `None` stands for the known words alone, of which a model may have more than a list can hold.
    fn resolve(&self, wanted: &Wanted, taught: &taught::Vocabulary) -> Result<Option<Keywords>, Failure> {
        if wanted.includes_known && wanted.keywords.is_empty() {
            return Ok(None);
        }
        let is_added = |word: &String| wanted.includes_known && wanted.keywords.iter().all(|one| one.word != *word);
        let known = self.known(taught).filter(is_added).map(|word| Keyword { word, pronunciation: None });
        let asked: Vec<Keyword> = known.chain(wanted.keywords.iter().cloned()).collect();
        if self.pronouncer.is_none() && Keywords::need_a_pronouncer(&asked, &self.model, taught) {
            return Err(Failure::new("needs_pronunciations", "the pronunciations have not been loaded"));
        }
        Ok(Some(Keywords::new(&asked, &self.model, taught, self.pronouncer.as_ref())?))
    }

    fn known(&self, taught: &taught::Vocabulary) -> impl Iterator<Item = String> {
        let classes = self.model.classes().commands();
        classes.iter().cloned().chain(taught.words().map(String::from).filter(|word| !classes.contains(word)))
    }

    fn adopt(&mut self, keywords: Option<Keywords>) -> Vocabulary {
        let taught = self.lessons.words().cloned().collect();
        let typed = |(word, heard_as): (&str, &HeardAs)| {
            let HeardAs::Phonemes(pronunciations) = heard_as else { return None };
            let likeliest = pronunciations.first()?;
            Some(Typed { word: word.into(), pronunciation: likeliest.to_string(), respelling: likeliest.respelling() })
        };
        let vocabulary = match &keywords {
            None => Vocabulary { words: self.known(&self.taught).collect(), taught, ..Vocabulary::default() },
            Some(keywords) => Vocabulary {
                words: keywords.words().map(|(word, _)| word.into()).collect(),
                taught,
                replaced: Vec::new(),
                typed: keywords.words().filter_map(typed).collect(),
                warnings: keywords.warnings().into_iter().map(Warning::of).collect(),
            },
        };
        self.spotter.listen_for(keywords.map(Arc::new));
        vocabulary
    }

    fn named(&self, detections: Vec<sayso_kws::Detection>) -> Vec<Detection> {
        detections.iter().map(|found| Detection::of(self.spotter.word(found.class), found)).collect()
    }
}

impl Recognizer for Streaming {
    fn push(&mut self, samples: &[f32], rate: SampleRate) -> Result<Vec<Detection>, ModelError> {
        self.spotter.push(samples, rate).map(|found| self.named(found))
    }

    fn finish(&mut self) -> Result<Vec<Detection>, ModelError> {
        self.spotter.finish().map(|found| self.named(found))
    }

    fn fresh_frames(&self) -> &[Frame] {
        self.spotter.scorer.fresh_frames()
    }

    fn threshold(&mut self) -> &mut f32 {
        &mut self.spotter.detector.threshold
    }

    fn listen_for(&mut self, wanted: Wanted) -> Result<Vocabulary, Failure> {
        let keywords = self.resolve(&wanted, &self.taught)?;
        self.wanted = wanted;
        Ok(self.adopt(keywords))
    }

    fn streaming(&mut self) -> Result<&mut Streaming, Failure> {
        Ok(self)
    }
}
