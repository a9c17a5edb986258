//! Works out what each file of an import is, before anything is stored.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::{self, Cursor};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use sayso_audio::{Reader, SampleRate, wav};
use sayso_campaign::wire::admin::{Cut, ImportOptions};
use sayso_campaign::{Campaign, Split, table};

use super::names::Said;
use super::pattern::{Pattern, without_extension};
use super::report::{Report, count, listed};
use super::segments::{self, Segment};
use super::sources::{File, Opener, Source, Sources};
use super::tables::{self, Table};

/// The tables of clips that are used wherever they are found.
const USUAL_TABLES: [&str; 2] = ["metadata.csv", "validated.tsv"];
const SPLIT_TABLES: [&str; 3] = ["train.tsv", "dev.tsv", "test.tsv"];
const LONGEST_RECORDING: Duration = Duration::from_secs(2 * 60 * 60);
const LARGEST_RECORDING: usize = 2047 << 20;

pub struct Plan {
    pub(super) options: ImportOptions,
    pub(super) recordings: Vec<Recording>,
    pub(super) manifests: Vec<Source>,
    pub(super) tables: Vec<Table>,
    /// The columns of those to keep.
    pub(super) fields: Vec<String>,
    pub(super) in_a_code_page: HashSet<String>,
    pub(super) report: Report,
}

pub(super) struct Recording {
    source: Source,
    said: Option<Said>,
    cut: Option<Cutting>,
}

enum Cutting {
    Labels(Source),
    Pauses,
}

impl Plan {
    /// `paths` are folders, ZIPs, audio files and tables of clips.
    pub fn new(paths: &[PathBuf], options: ImportOptions) -> Result<Self> {
        ensure!(
            !(options.reviewed && options.cut == Some(Cut::Pauses)),
            "words that are found by their pauses may be the wrong ones, so they cannot count as reviewed"
        );
        let pattern = (!options.names.trim().is_empty()).then(|| Pattern::new(&options.names)).transpose()?;
        let Sources { audio, manifests, unreadable, mut others, given_tables, in_a_code_page } = Sources::find(paths)?;
        let (mut report, mut opener) = (Report::default(), Opener::default());
        unreadable.into_iter().for_each(|(path, cause)| report.skip(&path, cause));

        let is_of_clips = |source: &mut Source| match &given_tables[..] {
            [] => USUAL_TABLES.contains(&&*name_of(source)),
            given => given.contains(&source.path()),
        };
        let (mut tables, mut rows) = (Vec::new(), HashMap::new());
        for source in others.extract_if(.., is_of_clips) {
            match opener
                .text(&source)
                .with_context(|| source.path())
                .and_then(|text| Table::of_clips(source.path(), &text))
            {
                Ok(table) => tables.push(table),
                Err(error) if given_tables.is_empty() => report.remarks.push(format!("passed over: {error:#}")),
                Err(error) => return Err(error),
            }
        }
        tables.iter().try_for_each(|table| table.clips().map(|clips| rows.extend(clips)))?;
        let has_own_splits = tables.iter().any(|table| table.has("split"))
            || others.iter().any(|file| splits_otherwise(file, &mut opener));
        for source in others.extract_if(.., |source| name_of(source) == "speakers.csv") {
            match opener
                .text(&source)
                .with_context(|| source.path())
                .and_then(|text| Table::of_speakers(source.path(), &text))
            {
                Ok(table) => tables.push(table),
                Err(error) if options.speaker_fields.is_empty() => {
                    report.remarks.push(format!("passed over: {error:#}"))
                }
                Err(error) => return Err(error),
            }
        }
        let fields = fields_to_keep(&options.speaker_fields, &tables, &mut report)?;

        let is_of_labels = |source: &mut Source| {
            options.cut == Some(Cut::Labels) && [".txt", ".textgrid"].iter().any(|end| name_of(source).ends_with(end))
        };
        let mut labels: HashMap<_, _> = others
            .extract_if(.., is_of_labels)
            .map(|source| (without_extension(&source.path()).to_owned(), source))
            .collect();
        let (mut recordings, mut not_in_table) = (Vec::new(), 0);
        for source in audio {
            let path = source.path();
            let (row, stem) = (rows.remove(&tables::key(&path)), without_extension(&path));
            let is_noise = path.contains("_background_noise_/");
            let mut said = match (row, &pattern) {
                (Some(row), _) if !given_tables.is_empty() || !path.contains("_nohash_") => Some(row),
                _ if is_noise => None,
                (None, _) if !given_tables.is_empty() => {
                    not_in_table += 1;
                    continue;
                }
                (_, Some(pattern)) if pattern.read(&path).is_none() => {
                    report.skip(&path, format!("its name does not fit the pattern {}", options.names));
                    continue;
                }
                (_, pattern) => pattern.as_ref().and_then(|pattern| pattern.read(&path)),
            };
            let cut = match options.cut.filter(|_| !is_noise).map(|cut| (cut, labels.remove(stem))) {
                None => None,
                Some((Cut::Pauses, _)) => Some(Cutting::Pauses),
                Some((Cut::Labels, Some(labels))) => Some(Cutting::Labels(labels)),
                Some((Cut::Labels, None)) => {
                    report.skip(&path, "no .TextGrid or .txt file of the same name has its labels".into());
                    continue;
                }
            };
            if cut.is_some() {
                said.get_or_insert_default()
                    .speaker
                    .get_or_insert_with(|| stem.rsplit('/').next().unwrap_or(stem).into());
            }
            recordings.push(Recording { source, said, cut });
        }

        let strays: Vec<_> = others.iter().chain(labels.values()).map(Source::path).collect();
        let absent: Vec<_> =
            BTreeSet::from_iter(rows.keys().map(|key| key.rsplit('/').next().unwrap_or(key))).into_iter().collect();
        let remarks = [
            (!strays.is_empty()).then(|| format!("passed over, as not audio: {}", listed(&strays))),
            (not_in_table > 0)
                .then(|| format!("passed over {} that the table does not list", count(not_in_table, "audio file"))),
            (!absent.is_empty()).then(|| format!("The table lists files that are not there: {}.", listed(&absent))),
            has_own_splits
                .then(|| "The corpus's own splits are not kept: here a speaker's id decides their split.".into()),
        ];
        report.remarks.extend(remarks.into_iter().flatten());
        if recordings.is_empty() && fields.is_empty() {
            let notes: String = report.notes().iter().map(|note| format!("\n  {note}")).collect();
            bail!("{} holds no audio files to import{notes}", paths[0].display());
        }
        Ok(Self { options, recordings, manifests, tables, fields, in_a_code_page, report })
    }
}

impl Recording {
    pub(super) fn clips(&self, opener: &mut Opener, campaign: &Campaign) -> Vec<File> {
        let Some(cutting) = &self.cut else {
            return vec![File { said: self.said.clone(), ..opener.audio(&self.source) }];
        };
        self.cut_up(cutting, opener, campaign).unwrap_or_else(|error| {
            // Any word will do, since the cause is what is reported.
            let said = Some(Said { word: Some(campaign.words[0].label.clone()), speaker: None });
            vec![File { path: self.source.path(), content: Err(io::Error::other(format!("{error:#}"))), said }]
        })
    }

    fn cut_up(&self, cutting: &Cutting, opener: &mut Opener, campaign: &Campaign) -> Result<Vec<File>> {
        let file = Cursor::new(opener.read(&self.source, LARGEST_RECORDING)?);
        let sound = Reader::open(file, SampleRate::SPEECH)?.read_all(LONGEST_RECORDING)?;
        let segments = match cutting {
            Cutting::Pauses => segments::at_pauses(&sound, &campaign.words)?,
            Cutting::Labels(labels) => {
                opener.text(labels).and_then(|text| segments::by_labels(&text)).with_context(|| name_of(labels))?
            }
        };
        let clip = |Segment { word, time }| {
            let sample =
                |seconds: f64| sound.rate.samples_in(Duration::try_from_secs_f64(seconds.min(1e6)).unwrap_or_default());
            let samples = sound.samples.get(sample(time.start)..sample(time.end).min(sound.samples.len()));
            File {
                path: format!("{} at {:.2} s", self.source.path(), time.start),
                content: samples
                    .map(wav::encode)
                    .ok_or_else(|| io::Error::other("the label lies past the recording's end")),
                said: Some(Said { word: Some(word), ..self.said.clone().unwrap_or_default() }),
            }
        };
        Ok(segments.into_iter().map(clip).collect())
    }
}

/// In lower case.
fn name_of(source: &Source) -> String {
    source.path().rsplit('/').next().unwrap_or_default().to_lowercase()
}

/// Whether it is a list of a split, with clips that would fall in another here.
fn splits_otherwise(source: &Source, opener: &mut Opener) -> bool {
    let name = name_of(source);
    let Some(split) = Split::ALL.into_iter().find(|split| name == format!("{}_list.txt", split.name())) else {
        return SPLIT_TABLES.contains(&&*name);
    };
    let list = opener.text(source).unwrap_or_default();
    let mut files = list.lines().filter_map(|line| line.trim().rsplit('/').next()).filter(|file| !file.is_empty());
    files.any(|file| !file.contains("_nohash_") || Split::of(&file.to_lowercase()) != split)
}

/// Only those that are asked for, so that no name or address is published by accident.
fn fields_to_keep(asked: &str, tables: &[Table], report: &mut Report) -> Result<Vec<String>> {
    let fields: Vec<_> = asked.split([',', ';']).map(table::column_name).filter(|field| !field.is_empty()).collect();
    let offered: BTreeSet<_> = tables.iter().flat_map(Table::other_columns).collect();
    if let Some(unknown) = fields.iter().find(|field| !offered.contains(field.as_str())) {
        ensure!(!tables.is_empty(), "there is no speakers.csv to take the column {unknown:?} from");
        bail!("the speakers have no column {unknown:?}; they have: {}", listed(&Vec::from_iter(offered)));
    }
    let left: Vec<_> = offered.into_iter().filter(|column| !fields.iter().any(|field| field == column)).collect();
    if !left.is_empty() {
        report
            .remarks
            .push(format!("These columns are not kept: {}. --speaker-fields names those to publish.", listed(&left)));
    }
    Ok(fields)
}
