//! A campaign as the dashboard's form has it.

use std::collections::HashSet;

use anyhow::{Context, Result};

use super::word_list::{self, Entry};
use super::{Draft, clip_ms_for};
use crate::wire::admin::Settings;
use crate::{Campaign, Word};

const MOST_NAMED: usize = 8;

/// For a first campaign, which has no words yet.
pub fn stock(language: &str) -> Settings {
    let Draft { title, description, language, licence, consent, .. } = Draft::new(language, Vec::new());
    Settings { title, description, language, licence, consent, ..Settings::default() }
}

pub fn of(campaign: &Campaign) -> Settings {
    let Campaign { title, description, contact, language, licence, questions, .. } = campaign.clone();
    // The last term is the one that the questions add.
    let mut terms: Vec<_> = campaign.consent.lines().collect();
    terms.pop_if(|_| !questions.is_empty());
    let consent = terms.join("\n");
    Settings {
        consent: if licence.is_empty() { consent } else { consent.replace(&licence, "{licence}") },
        title,
        description,
        contact,
        language,
        licence,
        words: table_of(&campaign.words),
        clip_ms: Some(campaign.timings.clip_ms),
        review: campaign.review,
        two_reviews: campaign.two_reviews,
        questions,
        shared_devices: campaign.shared_devices,
        invited_only: campaign.invited_only,
    }
}

/// What the form does not show stays as `running` has it. Also gives what was passed over in the words.
pub fn draft(settings: Settings, running: &Campaign) -> Result<(Draft, Vec<String>)> {
    let (words, ignored) = if settings.words == table_of(&running.words) {
        (running.words.iter().map(entry).collect(), Vec::new())
    } else {
        word_list::read(&settings.words).map(|list| (list.entries, list.ignored)).context("the words")?
    };
    let clip_ms = settings.clip_ms.unwrap_or_else(|| clip_ms_for(&words));
    let draft = Draft {
        title: settings.title,
        contact: settings.contact,
        clip_ms,
        description: settings.description,
        direction: running.direction,
        licence: settings.licence,
        consent: settings.consent,
        review: settings.review,
        two_reviews: settings.two_reviews,
        questions: settings.questions,
        shared_devices: settings.shared_devices,
        invited_only: settings.invited_only,
        texts: running.texts.clone(),
        record_ms: (clip_ms == running.timings.clip_ms).then_some(running.timings.record_ms),
        pause_ms: running.timings.pause_ms,
        quality: running.quality,
        ..Draft::new(&settings.language, words)
    };
    Ok((draft, ignored))
}

/// What going from one to the other means for volunteers and reviewers, in sentences.
pub fn effects(before: &Campaign, after: &Campaign) -> Vec<String> {
    let lacking = |words: &[Word], others: &[Word], key: fn(&Word) -> (&str, &str)| {
        let others: HashSet<_> = others.iter().map(key).collect();
        let lacking = words.iter().filter(|word| !others.contains(&key(word)));
        lacking.map(|word| word.label.clone()).collect::<Vec<_>>()
    };
    let added = lacking(&after.words, &before.words, |word| (&word.label, ""));
    let removed = lacking(&before.words, &after.words, |word| (&word.label, ""));
    let mut reworded = lacking(&after.words, &before.words, |word| (&word.label, &word.prompt));
    let new: HashSet<_> = added.iter().collect();
    reworded.retain(|label| !new.contains(label));
    let about_words = [
        (&added, "Added, also to rounds that have begun"),
        (&removed, "No longer asked for, though their clips stay"),
        (&reworded, "New prompts, while earlier takes keep theirs"),
    ];
    let about_words = about_words.into_iter().filter(|(labels, _)| !labels.is_empty()).map(|(labels, effect)| {
        let (named, others) = labels.split_at(labels.len().min(MOST_NAMED));
        let others = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        format!("{effect}: {}{others}.", named.join(", "))
    });
    let others = [
        (
            before.consent_version != after.consent_version,
            "The terms are new, so returning volunteers agree again. Each clip keeps the terms that it came under.",
        ),
        (before.timings.clip_ms != after.timings.clip_ms, "Every clip is cut anew, to the new length."),
        (before.review != after.review, "Open review tabs change their mode. Earlier answers stand."),
        (after.invited_only && !before.invited_only, "Visitors without an invitation can send no more clips."),
    ];
    about_words.chain(others.into_iter().filter(|(holds, _)| *holds).map(|(_, effect)| effect.into())).collect()
}

fn entry(word: &Word) -> Entry {
    let Word { label, prompt, takes, spellings, goal, distractor } = word.clone();
    Entry { prompt, label, spellings, takes: Some(takes), goal: Some(goal), distractor }
}

fn table_of(words: &[Word]) -> String {
    let mut table = csv::Writer::from_writer(b"prompt,label,spellings,takes,goal,distractor\n".to_vec());
    for Word { label, prompt, takes, spellings, goal, distractor } in words {
        let row = (prompt, label, spellings.join("/"), takes, goal, if *distractor { "yes" } else { "" });
        table.serialize(row).expect("it writes to memory");
    }
    String::from_utf8(table.into_inner().expect("it writes to memory")).expect("it was given text")
}
