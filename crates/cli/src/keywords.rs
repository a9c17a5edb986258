//! `--keywords`: the only words to listen for.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::Args;
use sayso_kws::Model;
use sayso_kws::taught::Vocabulary;
use sayso_kws::typed::{Keyword, Keywords};
use sayso_pronounce::Pronouncer;

const PRONUNCIATIONS: &[u8] = include_bytes!("../../../assets/pronunciations.bin");

#[derive(Args, Clone)]
pub struct KeywordChoice {
    /// Listen for these English words or phrases and no others, such as "next,back,start timer".
    /// "sayso=S EY S OW" gives a pronunciation
    #[arg(long, value_name = "LIST")]
    keywords: Vec<String>,
}

impl KeywordChoice {
    pub fn is_given(&self) -> bool {
        !self.keywords.is_empty()
    }

    /// Each word once, as it was typed.
    pub fn asked(&self) -> Result<Vec<Keyword>> {
        let entries = self.keywords.iter().flat_map(|list| list.split([',', ';', '\n', '\r']));
        let mut asked: Vec<Keyword> = Vec::new();
        for entry in entries.filter(|entry| !entry.trim().is_empty()) {
            let keyword: Keyword = entry.parse().context("--keywords")?;
            if !asked.iter().any(|earlier| earlier.word.eq_ignore_ascii_case(&keyword.word)) {
                asked.push(keyword);
            }
        }
        ensure!(!asked.is_empty(), "--keywords names no word; write them with commas between, as next,back");
        Ok(asked)
    }

    /// The taught words follow the typed ones. Warnings are printed.
    pub fn load(&self, model: &Model, taught: &Vocabulary) -> Result<Option<Arc<Keywords>>> {
        if !self.is_given() {
            return Ok(None);
        }
        let mut asked = self.asked()?;
        asked.extend(taught.words().map(|word| Keyword { word: word.into(), pronunciation: None }));
        let keywords = Keywords::new(&asked, model, taught, Some(&Pronouncer::load(PRONUNCIATIONS)?))?;
        keywords.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
        Ok(Some(keywords.into()))
    }
}
