//! What a dataset says about itself.

use std::collections::{BTreeMap, BTreeSet};

use askama::Template;
use sayso_campaign::wire::admin::Verdict;
use sayso_campaign::{Campaign, Split};
use serde_json::json;

use super::layout::split_folder;
use super::selection::{Clip, Terms};
use super::{Dataset, Format, Summary};

#[derive(Template)]
#[template(path = "datasheet.md", escape = "none")]
struct Datasheet<'a> {
    campaign: &'a Campaign,
    format: Format,
    summary: Summary,
    /// Each split's name, folder, speakers and clips.
    splits: Vec<(&'static str, &'static str, usize, usize)>,
    /// Each word's label, prompt, role and clips by split.
    words: Vec<(String, String, &'static str, [usize; 3])>,
    reviews: BTreeMap<&'static str, usize>,
    terms: Vec<(&'a Terms, usize)>,
    recorded_noises: usize,
    imported: usize,
    coverage: BTreeMap<&'a str, BTreeMap<&'a str, usize>>,
    agreement: (i64, i64),
}

pub fn datasheet(dataset: &Dataset) -> String {
    let (selection, summary) = (&dataset.selection, dataset.summary());
    let split = |split: Split| {
        let speakers: BTreeSet<_> =
            selection.clips.iter().filter(|clip| clip.split() == split).map(|clip| &clip.speaker).collect();
        (split.name(), split_folder(split), speakers.len(), summary.clips_in(split))
    };
    let mut words = BTreeMap::<&str, [usize; 3]>::new();
    selection.clips.iter().for_each(|clip| words.entry(&clip.word).or_default()[clip.split() as usize] += 1);
    let word = |(label, clips)| {
        let word = &selection.words[label];
        (markdown(label), markdown(&word.prompt), if word.distractor == 0 { "command" } else { "distractor" }, clips)
    };
    let sheet = Datasheet {
        campaign: &dataset.campaign,
        format: dataset.layout.format,
        splits: Split::ALL.map(split).into(),
        summary,
        words: words.into_iter().map(word).collect(),
        reviews: counted(&selection.clips, |clip| review(clip.review.as_deref())),
        terms: terms(dataset),
        recorded_noises: selection.noises.len(),
        imported: terms(dataset).iter().filter(|(terms, _)| terms.is_imported()).map(|(_, clips)| clips).sum(),
        coverage: selection.coverage(),
        agreement: selection.agreement,
    };
    sheet.render().expect("the template only prints") + "\n"
}

pub fn licence(dataset: &Dataset) -> String {
    let mut licences = BTreeMap::<&str, usize>::new();
    terms(dataset).into_iter().for_each(|(terms, clips)| *licences.entry(terms.licence()).or_default() += clips);
    let line = |(licence, clips)| format!("{licence}: {clips} of the clips{}\n", deed(licence).unwrap_or_default());
    let lines: String = licences.into_iter().map(line).collect();
    format!("{}\n\n{lines}\nmanifest.csv gives each clip's licence.\n", dataset.campaign.title)
}

/// `dataset.json`: what training needs to know.
pub fn description(dataset: &Dataset) -> String {
    let Campaign { title, language, timings, .. } = &dataset.campaign;
    let word = |(label, clips): (&str, usize)| {
        let word = &dataset.selection.words[label];
        json!({"label": label, "prompt": word.prompt, "distractor": word.distractor != 0, "clips": clips})
    };
    let words: Vec<_> = counted(&dataset.selection.clips, |clip| clip.word.as_str()).into_iter().map(word).collect();
    let description =
        json!({"format_version": 1, "title": title, "language": language, "clip_ms": timings.clip_ms, "words": words});
    format!("{description:#}\n")
}

fn terms(dataset: &Dataset) -> Vec<(&Terms, usize)> {
    let versions = counted(&dataset.selection.clips, |clip| &clip.consent_version);
    versions.into_iter().map(|(version, clips)| (&dataset.selection.terms[version], clips)).collect()
}

fn counted<'a, K: Ord>(clips: &'a [Clip], key: impl Fn(&'a Clip) -> K) -> BTreeMap<K, usize> {
    let mut counts = BTreeMap::new();
    clips.iter().for_each(|clip| *counts.entry(key(clip)).or_default() += 1);
    counts
}

fn review(how: Option<&str>) -> &'static str {
    match how {
        None => "not reviewed",
        Some("type") => "a reviewer typed the word, without seeing the prompt",
        Some("pick") => "a reviewer picked the word from the list, without seeing the prompt",
        Some("confirm") => "a reviewer saw the prompt and confirmed it",
        Some("organiser") => "accepted by the organiser",
        Some(_) => "imported as reviewed elsewhere",
    }
}

/// Where a Creative Commons licence's text is, which its terms want given.
fn deed(licence: &str) -> Option<String> {
    let name = licence.to_lowercase().replace('-', " ");
    let path = match name.split_whitespace().collect::<Vec<_>>()[..] {
        ["cc0"] | ["cc0", "1.0"] => "publicdomain/zero/1.0".to_owned(),
        ["cc", ref kinds @ .., version @ ("3.0" | "4.0")] => format!("licenses/{}/{version}", kinds.join("-")),
        _ => return None,
    };
    Some(format!("\n  https://creativecommons.org/{path}/"))
}

/// On one line, with every sign that Markdown or HTML would act on made plain.
fn markdown(text: &str) -> String {
    let plain = |c: char| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '#' | '|' | '~' | '$' | '<' | '>' | '&' => format!("\\{c}"),
        c if c.is_control() => " ".into(),
        c => c.into(),
    };
    text.trim().chars().map(plain).collect()
}
