//! What a file's path says about it.

use std::collections::HashMap;

use sayso_campaign::{SpeakerId, Split, caseless, match_key, normalised};
use sha2::{Digest, Sha256};

use crate::noise::GENERATED;

/// All files whose names do not say who speaks. As one speaker, whose id falls in the training split,
/// they put no voice in two splits.
pub const UNNAMED: u32 = u32::MAX;

pub enum Name {
    Clip(ClipName),
    Noise(String),
    /// Every export makes its own.
    GeneratedNoise,
}

/// What a table, a pattern or a label says of a file, in place of its path.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Said {
    /// Without it, the folder names the word.
    pub word: Option<String>,
    pub speaker: Option<String>,
}

pub struct ClipName {
    pub word: String,
    pub speaker: SpeakerId,
    /// What the file calls the speaker, unless that is their id.
    pub speaker_name: String,
    pub number: Option<u32>,
    pub is_from_the_original_app: bool,
    pub names_its_speaker: bool,
}

/// Finds a label by itself or by its prompt, in any case and Unicode form; or else as a reviewer's answer would be matched.
pub struct Words {
    labels: HashMap<String, String>,
    /// By match key. `None` where two words share one.
    near: HashMap<String, Option<String>>,
    language: String,
    /// Keeps anyone from finding a name by trying its hash.
    salt: String,
}

impl Words {
    pub fn new(labels_and_prompts: &[(String, String)], language: &str, salt: String) -> Self {
        let prompts = labels_and_prompts.iter().map(|(label, prompt)| (caseless(prompt), label.clone()));
        let labels = labels_and_prompts.iter().map(|(label, _)| (caseless(label), label.clone()));
        let mut near = HashMap::<_, Option<String>>::new();
        for (label, prompt) in labels_and_prompts {
            for key in [label, prompt].map(|name| match_key(name, language)).into_iter().filter(|key| !key.is_empty()) {
                near.entry(key).or_insert(Some(label.clone())).take_if(|earlier| earlier != label);
            }
        }
        Self { labels: prompts.chain(labels).collect(), near, language: language.into(), salt }
    }

    fn label(&self, name: &str) -> Option<String> {
        let near = || self.near.get(&match_key(name, &self.language))?.as_ref();
        self.labels.get(&caseless(&normalised(name))).or_else(near).cloned()
    }

    pub fn id_of(&self, speaker: &str) -> SpeakerId {
        id_for(speaker, &self.salt)
    }

    fn name_speaker(&self, clip: &mut ClipName, name: &str) {
        clip.speaker = self.id_of(name);
        clip.speaker_name = if clip.speaker.as_str() == name { String::new() } else { normalised(name) };
    }

    /// `path` has `/` between its parts. The error is the word that the campaign lacks.
    pub fn read(&self, path: &str, said: Option<&Said>) -> Result<Name, String> {
        let mut parts = path.rsplit('/');
        let file = parts.next().unwrap_or_default();
        let folder = parts.next().unwrap_or_default();
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        if folder == "_background_noise_" {
            return Ok(if GENERATED.contains(&stem) { Name::GeneratedNoise } else { Name::Noise(stem.into()) });
        }
        let mut clip = ClipName {
            word: folder.into(),
            speaker: UNNAMED.into(),
            speaker_name: String::new(),
            number: None,
            is_from_the_original_app: false,
            names_its_speaker: true,
        };
        if let Some(Said { speaker: Some(speaker), .. }) = said {
            self.name_speaker(&mut clip, speaker);
        } else if let Some((word, session)) = original(stem) {
            (clip.word, clip.speaker, clip.is_from_the_original_app) = (word.into(), hashed(session), true);
        } else if let Some((speaker, number)) = stem.split_once("_nohash_") {
            // A test set puts the word before the speaker.
            let unknown = speaker.rsplit_once('_').filter(|_| folder == "_unknown_");
            let (word, speaker) = unknown.unwrap_or((folder, speaker));
            clip.word = word.into();
            self.name_speaker(&mut clip, speaker);
            clip.number = number.split('.').next().and_then(|digits| digits.parse().ok());
        } else {
            clip.names_its_speaker = false;
        }
        clip.word = said.and_then(|said| said.word.clone()).unwrap_or(clip.word);
        let word = self.label(&clip.word).ok_or(clip.word.clone())?;
        Ok(Name::Clip(ClipName { word, ..clip }))
    }
}

/// `<Word>_<session>_<uuid>`, as the original app stored them.
fn original(stem: &str) -> Option<(&str, &str)> {
    let (rest, uuid) = stem.rsplit_once('_')?;
    let (word, session) = rest.rsplit_once('_')?;
    (is_hex(uuid, 32) && is_hex(session, 32)).then_some((word, session))
}

/// An id is kept. Anything else may be a person's name, so it is hashed, to an id in the same split.
fn id_for(speaker: &str, salt: &str) -> SpeakerId {
    let name = caseless(&normalised(speaker));
    let own = SpeakerId::try_from(name.clone()).ok().filter(|id| id.as_str() == name);
    let mut candidates = own.into_iter().chain((0..).map(|attempt| hashed(&format!("{salt}:{attempt}:{name}"))));
    candidates.find(|id| Split::of(id.as_str()) == Split::of(&name)).expect("a tenth of all ids fit")
}

fn hashed(text: &str) -> SpeakerId {
    u32::from_be_bytes(*Sha256::digest(text).first_chunk().expect("32 bytes")).into()
}

fn is_hex(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
