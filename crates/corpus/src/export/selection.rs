//! The clips that go into a dataset, under names that they keep.

use std::collections::{BTreeMap, HashMap};

use sayso_campaign::Split;
use sayso_campaign::wire::admin::Tally;

use super::{Options, Summary};
use crate::key::Key;
use crate::noise::GENERATED;
use crate::speaker_fields::{self, Fields};
use crate::{Corpus, Error, now, quality, random_hex};

/// The number of a clip that has never been exported.
pub const UNNUMBERED: i64 = -1;

#[derive(sqlx::FromRow)]
pub struct Clip {
    pub word: String,
    pub speaker: String,
    pub number: i64,
    pub hash: String,
    pub extension: String,
    pub speech_ms: i64,
    pub consent_version: String,
    /// What the speaker saw, unless that is the word's prompt.
    pub earlier_prompt: Option<String>,
    /// A review mode, `organiser` or `elsewhere`; `None` while it waits.
    pub review: Option<String>,
}

impl Clip {
    pub fn key(&self) -> Key {
        Key { speaker: Some(self.speaker.clone()), hash: self.hash.clone(), extension: self.extension.clone() }
    }

    pub fn split(&self) -> Split {
        Split::of(&self.speaker)
    }
}

#[derive(sqlx::FromRow)]
pub struct Word {
    pub label: String,
    pub prompt: String,
    pub distractor: i64,
}

#[derive(sqlx::FromRow)]
pub struct Terms {
    version: String,
    pub consent: String,
    licence: String,
    pub source: String,
}

impl Terms {
    pub fn licence(&self) -> &str {
        if self.licence.is_empty() { "unknown" } else { &self.licence }
    }

    /// Only clips from elsewhere come without the terms that their speaker agreed to.
    pub fn is_imported(&self) -> bool {
        self.consent.is_empty()
    }
}

pub struct Selection {
    pub corpus_id: String,
    pub clips: Vec<Clip>,
    pub words: BTreeMap<String, Word>,
    pub terms: BTreeMap<String, Terms>,
    pub noises: Vec<String>,
    pub verdicts: Tally,
    /// By speaker.
    pub fields: HashMap<String, Fields>,
    /// Of the whole corpus: the clips that several reviewers answered, and those on which all agreed.
    pub agreement: (i64, i64),
}

impl Selection {
    pub fn noise_names(&self) -> impl Iterator<Item = &str> {
        self.noises.iter().map(String::as_str).chain(GENERATED)
    }

    /// Each speaker's number of clips.
    pub fn speakers(&self) -> BTreeMap<&str, usize> {
        let mut speakers = BTreeMap::new();
        self.clips.iter().for_each(|clip| *speakers.entry(clip.speaker.as_str()).or_default() += 1);
        speakers
    }

    /// For each field, how many of the speakers have each value.
    pub fn coverage(&self) -> BTreeMap<&str, BTreeMap<&str, usize>> {
        let mut coverage = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (field, value) in self.speakers().into_keys().filter_map(|speaker| self.fields.get(speaker)).flatten() {
            *coverage.entry(field.as_str()).or_default().entry(value.as_str()).or_default() += 1;
        }
        coverage
    }

    pub fn is_distractor(&self, clip: &Clip) -> bool {
        self.words[&clip.word].distractor != 0
    }

    pub fn summary(&self, clip_ms: u32) -> Summary {
        let count = |holds: &dyn Fn(&Clip) -> bool| self.clips.iter().filter(|clip| holds(clip)).count();
        let [training, validation, testing] = Split::ALL.map(|split| count(&|clip| clip.split() == split));
        Summary {
            clips: self.clips.len(),
            speakers: self.speakers().len(),
            training,
            validation,
            testing,
            unreviewed: count(&|clip| clip.review.is_none()),
            overruns: count(&|clip| clip.speech_ms > clip_ms.into()),
            verdicts: self.verdicts,
            ..Summary::default()
        }
    }
}

impl Corpus {
    pub(super) async fn select(&self, options: Options) -> Result<Selection, Error> {
        let mut snapshot = self.database.snapshot().await?;
        let mut clips: Vec<Clip> = sqlx::query_as(
            "SELECT word, speaker, COALESCE(number, $2) AS number, hash, extension, speech_ms, consent_version,
                    CASE WHEN ruling IS NOT NULL THEN 'organiser' WHEN was_reviewed = 1 THEN 'elsewhere'
                         WHEN verdict = 'accepted' THEN (SELECT MIN(mode) FROM answers WHERE clip = clips.id) END AS review,
                    NULLIF(prompt, (SELECT prompt FROM words WHERE label = word)) AS earlier_prompt
             FROM clips WHERE verdict IN ('accepted', $1)",
        )
        .bind(options.also())
        .bind(UNNUMBERED)
        .fetch_all(&mut *snapshot)
        .await?;
        // Here, since databases differ in how they order text.
        clips.sort_unstable_by(|a, b| (&a.word, &a.speaker, a.number).cmp(&(&b.word, &b.speaker, b.number)));
        let words: Vec<Word> = sqlx::query_as("SELECT * FROM words").fetch_all(&mut *snapshot).await?;
        let terms: Vec<Terms> = sqlx::query_as("SELECT * FROM terms").fetch_all(&mut *snapshot).await?;
        let agreement = sqlx::query_as(
            "SELECT COUNT(*), COUNT(CASE WHEN lowest = highest THEN 1 END) FROM (
               SELECT MIN(is_right) AS lowest, MAX(is_right) AS highest FROM answers GROUP BY clip HAVING COUNT(*) > 1
             ) AS compared",
        );
        Ok(Selection {
            corpus_id: sqlx::query_scalar("SELECT corpus FROM campaign").fetch_one(&mut *snapshot).await?,
            noises: sqlx::query_scalar("SELECT name FROM noises ORDER BY hash").fetch_all(&mut *snapshot).await?,
            words: words.into_iter().map(|word| (word.label.clone(), word)).collect(),
            terms: terms.into_iter().map(|terms| (terms.version.clone(), terms)).collect(),
            clips,
            verdicts: quality::tally(&mut snapshot).await?,
            fields: speaker_fields::of_everyone(&mut snapshot).await?,
            agreement: agreement.fetch_one(&mut *snapshot).await?,
        })
    }

    /// So that the organiser can tell, after a withdrawal, which copies to replace.
    pub(super) async fn record_export(&self, selection: &Selection, destination: &str) -> Result<(), Error> {
        let (id, mut transaction) = (random_hex::<8>(), self.database.write().await?);
        let export = sqlx::query("INSERT INTO exports (id, exported_at, destination) VALUES ($1, $2, $3)");
        export.bind(&id).bind(now()).bind(destination).execute(&mut *transaction).await?;
        for (speaker, clips) in selection.speakers() {
            let held = sqlx::query("INSERT INTO exported (speaker, export, clips) VALUES ($1, $2, $3)");
            held.bind(speaker).bind(&id).bind(clips as i64).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }
}
