use std::fmt::Display;

use sayso_audio::pcm::WrongScale;
use sayso_kws::ModelError;
use sayso_kws::taught::{ExampleFault, LessonsError};
use sayso_kws::typed::KeywordsError;
use wasm_bindgen::JsValue;

/// Thrown as an `Error` with a `code`, which programs act on and the page translates.
pub struct Failure {
    code: &'static str,
    message: String,
}

impl Failure {
    pub fn new(code: &'static str, message: impl Display) -> Self {
        Self { code, message: message.to_string() }
    }
}

impl From<Failure> for JsValue {
    fn from(Failure { code, message }: Failure) -> Self {
        let error = js_sys::Error::new(&message);
        _ = js_sys::Reflect::set(&error, &"code".into(), &code.into());
        error.into()
    }
}

impl From<ModelError> for Failure {
    fn from(error: ModelError) -> Self {
        match error {
            ModelError::NeedsTract => Self::new("needs_tract", error),
            ModelError::NoMetadata => {
                Self::new("needs_labels", "the model is not one of Sayso's, so it needs `labels`")
            }
            _ => Self::new("bad_model", error),
        }
    }
}

impl From<LessonsError> for Failure {
    fn from(error: LessonsError) -> Self {
        let code = match error {
            LessonsError::OtherModel | LessonsError::OtherWeights => "other_model",
            LessonsError::TooManyWords => "too_many_words",
            _ => "bad_taught",
        };
        Self::new(code, error)
    }
}

impl From<KeywordsError> for Failure {
    fn from(error: KeywordsError) -> Self {
        let code = match error {
            KeywordsError::NoPhonemes(_) => "classes_only",
            KeywordsError::Unsayable(_, sayso_pronounce::Error::UnknownSymbol(_)) => "bad_pronunciation",
            _ => "bad_word",
        };
        Self::new(code, error)
    }
}

impl From<ExampleFault> for Failure {
    fn from(fault: ExampleFault) -> Self {
        Self::new(if fault == ExampleFault::TooLong { "too_long" } else { "no_word" }, fault)
    }
}

impl From<WrongScale> for Failure {
    fn from(error: WrongScale) -> Self {
        Self::new("bad_samples", error)
    }
}

impl From<sayso_audio::Error> for Failure {
    fn from(error: sayso_audio::Error) -> Self {
        Self::new("bad_samples", error)
    }
}
