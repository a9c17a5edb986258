//! Where each format puts its files, and the lists that name them.

use std::collections::HashSet;
use std::io;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use sayso_campaign::Split;
use serde_json::json;

use super::selection::{Clip, Selection};
use super::{Format, as_text};

/// What a file that is not a clip is made from.
pub enum Source {
    Noise(String),
    Silence,
    List(Split),
    Metadata(Split),
    Manifest,
    Speakers,
    Description,
    Datasheet,
    Licence,
}

pub struct Layout {
    pub format: Format,
    pub extras: Vec<(String, Source)>,
    distractors: HashSet<String>,
}

/// Seeded, so that the same corpus gives the same test set.
pub fn random() -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(0)
}

/// Hugging Face's names for them.
pub fn split_folder(split: Split) -> &'static str {
    ["train", "validation", "test"][split as usize]
}

impl Layout {
    /// A test set also thins the selection out.
    pub fn of(format: Format, selection: &mut Selection) -> Self {
        let mut extras = Vec::new();
        match format {
            Format::SpeechCommands => {
                let noise = |name: &str| (format!("_background_noise_/{name}.wav"), Source::Noise(name.into()));
                extras.extend(selection.noise_names().map(noise));
                let list = |split: Split| (format!("{}_list.txt", split.name()), Source::List(split));
                extras.extend([Split::Validation, Split::Testing].map(list));
            }
            Format::Audiofolder => {
                let in_use =
                    Split::ALL.into_iter().filter(|&split| selection.clips.iter().any(|clip| clip.split() == split));
                extras.extend(
                    in_use.map(|split| (format!("{}/metadata.jsonl", split_folder(split)), Source::Metadata(split))),
                );
            }
            Format::TestSet => {
                let silence = |number| (format!("_silence_/{number}.wav"), Source::Silence);
                extras.extend((0..balance(selection)).map(silence));
            }
            Format::Raw => {}
        }
        let documents = [
            ("manifest.csv", Source::Manifest),
            ("dataset.json", Source::Description),
            ("README.md", Source::Datasheet),
            ("LICENSE", Source::Licence),
        ];
        extras.extend(documents.map(|(name, source)| (name.to_owned(), source)));
        if !selection.coverage().is_empty() {
            extras.push(("speakers.csv".into(), Source::Speakers));
        }
        let distractors = selection.words.values().filter(|word| word.distractor != 0).map(|word| word.label.clone());
        Self { format, extras, distractors: distractors.collect() }
    }

    pub fn path_of(&self, clip: &Clip) -> String {
        let Clip { word, speaker, number, extension, .. } = clip;
        let name = format!("{speaker}_nohash_{number}");
        match self.format {
            Format::Raw => format!("{word}/{name}.{extension}"),
            Format::Audiofolder => format!("{}/{word}/{name}.wav", split_folder(clip.split())),
            Format::TestSet if self.distractors.contains(word) => format!("_unknown_/{word}_{name}.wav"),
            Format::SpeechCommands | Format::TestSet => format!("{word}/{name}.wav"),
        }
    }

    pub fn list(&self, selection: &Selection, split: Split) -> String {
        selection.clips.iter().filter(|clip| clip.split() == split).map(|clip| self.path_of(clip) + "\n").collect()
    }

    pub fn metadata(&self, selection: &Selection, split: Split) -> String {
        let line = |clip: &Clip| {
            let file_name = &self.path_of(clip)[split_folder(split).len() + 1..];
            let is_unknown = selection.is_distractor(clip);
            json!({"file_name": file_name, "label": clip.word, "speaker": clip.speaker, "is_unknown": is_unknown})
                .to_string()
                + "\n"
        };
        selection.clips.iter().filter(|clip| clip.split() == split).map(line).collect()
    }

    pub fn manifest(&self, selection: &Selection, clip_ms: u32) -> io::Result<Vec<u8>> {
        let mut table = csv::Writer::from_writer(Vec::new());
        table.write_record([
            "file",
            "word",
            "speaker",
            "split",
            "review",
            "overruns",
            "licence",
            "consent_version",
            "earlier_prompt",
            "source",
        ])?;
        for clip in &selection.clips {
            table.write_record([
                &self.path_of(clip),
                &clip.word,
                &clip.speaker,
                clip.split().name(),
                clip.review.as_deref().unwrap_or("none"),
                &(clip.speech_ms > clip_ms.into()).to_string(),
                &as_text(selection.terms[&clip.consent_version].licence()),
                &clip.consent_version,
                &as_text(clip.earlier_prompt.as_deref().unwrap_or_default()),
                &as_text(&selection.terms[&clip.consent_version].source),
            ])?;
        }
        table.into_inner().map_err(|error| error.into_error())
    }
}

pub fn speakers(selection: &Selection) -> io::Result<Vec<u8>> {
    let fields: Vec<&str> = selection.coverage().into_keys().collect();
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(["speaker", "split", "clips"].iter().chain(&fields).map(|name| as_text(name)))?;
    for (speaker, clips) in selection.speakers() {
        let value = |&field: &&str| Some(as_text(selection.fields.get(speaker)?.get(field)?));
        table.serialize((speaker, Split::of(speaker).name(), clips, fields.iter().map(value).collect::<Vec<_>>()))?;
    }
    table.into_inner().map_err(|error| error.into_error())
}

/// Keeps the test speakers' commands, and a tenth as many of their other words. Gives that tenth.
fn balance(selection: &mut Selection) -> usize {
    let testing = std::mem::take(&mut selection.clips).into_iter().filter(|clip| clip.split() == Split::Testing);
    let (mut others, commands): (Vec<_>, Vec<_>) = testing.partition(|clip| selection.is_distractor(clip));
    let tenth = commands.len().div_ceil(10);
    others.shuffle(&mut random());
    selection.clips = commands.into_iter().chain(others.into_iter().take(tenth)).collect();
    tenth
}
