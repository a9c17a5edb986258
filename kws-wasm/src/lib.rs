//! The recognizer for browsers and Node: `sayso-kws` behind wasm-bindgen. It knows no page and no microphone.

mod failure;
mod messages;
mod streaming;
#[cfg(feature = "tract")]
mod window;

use failure::Failure;
use js_sys::Float32Array;
use messages::{Detection, Example, Keyword, Vocabulary, Warning, to_js};
use sayso_audio::{SampleRate, Sound, pcm};
use sayso_kws::taught::{Lesson, Lessons};
use sayso_kws::{Batching, Frame, Model, ModelError, typed};
use streaming::Streaming;
use wasm_bindgen::prelude::*;

/// Long audio is copied in this many samples at a time, since WebAssembly memory never shrinks.
const PIECE: u32 = 1 << 15;

/// What every kind of model can do.
trait Recognizer {
    fn push(&mut self, samples: &[f32], rate: SampleRate) -> Result<Vec<Detection>, ModelError>;
    fn finish(&mut self) -> Result<Vec<Detection>, ModelError>;
    fn fresh_frames(&self) -> &[Frame];
    fn threshold(&mut self) -> &mut f32;
    fn listen_for(&mut self, wanted: Wanted) -> Result<Vocabulary, Failure>;

    /// Only Sayso's own models take typed and taught words.
    fn streaming(&mut self) -> Result<&mut Streaming, Failure>;
}

#[derive(Clone)]
struct Wanted {
    keywords: Vec<typed::Keyword>,
    /// The model's classes and the taught words, whether they are among the keywords or not.
    includes_known: bool,
}

/// A change of its words that fails leaves them as they were. One that fails with the code `needs_pronunciations`
/// can be repeated after `loadPronunciations`.
#[wasm_bindgen]
pub struct Engine {
    recognizer: Box<dyn Recognizer>,
    default_threshold: f32,
    piece: Vec<f32>,
}

#[wasm_bindgen]
impl Engine {
    /// With `labels`, the model is someone else's classifier of one-second windows.
    #[wasm_bindgen(constructor)]
    pub fn new(
        onnx: &[u8],
        labels: Option<String>,
        features: Option<String>,
        forces_tract: bool,
    ) -> Result<Engine, Failure> {
        let mut recognizer: Box<dyn Recognizer> = match (labels, features, forces_tract) {
            (None, _, false) => Box::new(Streaming::new(Model::load(onnx, Batching::Live)?)?),
            #[cfg(feature = "tract")]
            (None, _, true) => Box::new(Streaming::new(Model::load_on_tract(onnx, Batching::Live)?)?),
            #[cfg(feature = "tract")]
            (Some(labels), features, _) => Box::new(window::Window::load(onnx, &labels, features.as_deref())?),
            #[cfg(not(feature = "tract"))]
            _ => return Err(ModelError::NeedsTract.into()),
        };
        Ok(Self { default_threshold: *recognizer.threshold(), recognizer, piece: Vec::new() })
    }

    /// 0 is the model's own threshold. Each step above it lowers the odds that a word needs by a third.
    #[wasm_bindgen(js_name = setSensitivity)]
    pub fn set_sensitivity(&mut self, sensitivity: f32) {
        let odds = self.default_threshold / (1.0 - self.default_threshold).max(0.001) / 1.5f32.powf(sensitivity);
        *self.recognizer.threshold() = odds / (1.0 + odds);
    }

    #[wasm_bindgen(unchecked_return_type = "Detection[]")]
    pub fn push(&mut self, samples: &Float32Array, sample_rate: u32) -> Result<JsValue, Failure> {
        let (rate, length, mut detections) = (sample_rate.try_into()?, samples.length(), Vec::new());
        for start in (0..length).step_by(PIECE as usize) {
            let count = PIECE.min(length - start);
            self.piece.resize(count as usize, 0.0);
            samples.subarray(start, start + count).copy_to(&mut self.piece);
            pcm::check_scale(&self.piece)?;
            detections.extend(self.recognizer.push(&self.piece, rate)?);
        }
        Ok(to_js(&detections))
    }

    /// Ends the stream, gives a word that it ended on, and is then as new.
    #[wasm_bindgen(unchecked_return_type = "Detection[]")]
    pub fn finish(&mut self) -> Result<JsValue, Failure> {
        Ok(to_js(&self.recognizer.finish()?))
    }

    /// The log-mel frames that the last short `push` made, one after another.
    pub fn frames(&self) -> Vec<f32> {
        self.recognizer.fresh_frames().as_flattened().to_vec()
    }

    #[wasm_bindgen(js_name = loadPronunciations)]
    pub fn load_pronunciations(&mut self, file: &[u8]) -> Result<(), Failure> {
        self.recognizer.streaming()?.load_pronunciations(file)
    }

    /// Without `words`, or with `includes_known`, it reports the model's classes and the taught words.
    #[wasm_bindgen(js_name = setWords, unchecked_return_type = "Vocabulary")]
    pub fn set_words(&mut self, words: Option<Vec<Keyword>>, includes_known: bool) -> Result<JsValue, Failure> {
        let includes_known = includes_known || words.is_none();
        let keyword = |given: &Keyword| typed::Keyword { word: given.word(), pronunciation: given.pronunciation() };
        let keywords = words.iter().flatten().map(keyword).collect();
        Ok(to_js(&self.recognizer.listen_for(Wanted { keywords, includes_known })?))
    }

    /// Adds a file's words. They must have been taught on this model.
    #[wasm_bindgen(js_name = addTaught, unchecked_return_type = "Vocabulary")]
    pub fn add_taught(&mut self, file: &[u8]) -> Result<JsValue, Failure> {
        let streaming = self.recognizer.streaming()?;
        let added = Lessons::from_file(file, Some(&streaming.model))?;
        Ok(to_js(&streaming.add(added)?))
    }

    /// Takes a file's words, whatever their model, in place of all others.
    #[wasm_bindgen(js_name = setTaught, unchecked_return_type = "Vocabulary")]
    pub fn set_taught(&mut self, file: &[u8]) -> Result<JsValue, Failure> {
        Ok(to_js(&self.recognizer.streaming()?.learn(Lessons::from_file(file, None)?)?))
    }

    /// A file's words, to be heard beside the taught ones and left out of their file.
    #[wasm_bindgen(js_name = setSiteWords, unchecked_return_type = "Vocabulary")]
    pub fn set_site_words(&mut self, file: &[u8]) -> Result<JsValue, Failure> {
        let streaming = self.recognizer.streaming()?;
        streaming.site_words = Lessons::from_file(file, Some(&streaming.model))?;
        Ok(to_js(&streaming.learn(streaming.lessons.clone())?))
    }

    #[wasm_bindgen(js_name = taughtFile)]
    pub fn taught_file(&mut self) -> Result<Vec<u8>, Failure> {
        let streaming = self.recognizer.streaming()?;
        Ok(streaming.lessons.to_file(streaming.model.id()))
    }

    /// Throws if `teach` would not take it.
    #[wasm_bindgen(js_name = checkExample)]
    pub fn check_example(&mut self, example: &Example) -> Result<(), Failure> {
        self.recognizer.streaming()?.example(&sound(example)?).map(drop)
    }

    #[wasm_bindgen(unchecked_return_type = "Vocabulary")]
    pub fn teach(&mut self, word: String, examples: Vec<Example>) -> Result<JsValue, Failure> {
        let streaming = self.recognizer.streaming()?;
        let examples = examples.iter().map(|one| streaming.example(&sound(one)?)).collect::<Result<_, _>>()?;
        let mut added = Lessons::default();
        added.add(Lesson { word, examples })?;
        Ok(to_js(&streaming.add(added)?))
    }

    #[wasm_bindgen(unchecked_return_type = "Vocabulary")]
    pub fn forget(&mut self, word: &str) -> Result<JsValue, Failure> {
        let streaming = self.recognizer.streaming()?;
        let mut lessons = streaming.lessons.clone();
        lessons.forget(word);
        Ok(to_js(&streaming.learn(lessons)?))
    }

    /// About the taught words. It compares every one with every other.
    #[wasm_bindgen(unchecked_return_type = "Warning[]")]
    pub fn doubts(&mut self) -> Result<JsValue, Failure> {
        let doubts = self.recognizer.streaming()?.taught.doubts();
        Ok(to_js(&doubts.into_iter().map(Warning::of).collect::<Vec<_>>()))
    }
}

fn sound(example: &Example) -> Result<Sound, Failure> {
    let samples = example.samples().to_vec();
    pcm::check_scale(&samples)?;
    Ok(Sound { rate: example.sample_rate().try_into()?, samples })
}
