//! One result, shown three ways: a table for people, JSON for programs, and a page.

use std::path::PathBuf;

use anyhow::{Context, Result};
use askama::Template;
use clap::Args;
use sayso_kws::metrics::Confusion;
use serde::Serialize;

use super::chart::Chart;
use crate::output::{percent, print, print_json, table};

#[derive(Args)]
pub struct Output {
    /// Print JSON in place of the table
    #[arg(long)]
    json: bool,
    /// Also write a page with the confusion matrix and the curve
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

#[derive(Template)]
#[template(path = "report.html")]
pub struct Report {
    pub title: &'static str,
    /// What was measured, on what.
    pub subject: String,
    /// The first row of each is its header.
    pub tables: Vec<Vec<Vec<String>>>,
    pub confusion: Option<Confusion>,
    pub chart: Option<Chart>,
}

/// A row of a report's table, from anything that prints.
macro_rules! cells {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(crate) use cells;

impl Output {
    pub fn show(&self, report: &Report, figures: &impl Serialize) -> Result<()> {
        if let Some(path) = &self.report {
            std::fs::write(path, report.render()?).with_context(|| format!("cannot write {}", path.display()))?;
        }
        if self.json {
            return print_json(figures);
        }
        print(format_args!("{} of {}", report.title, report.subject))?;
        report.tables.iter().try_for_each(|rows| print(format_args!("\n{}", table(rows.clone()))))
    }
}

impl Report {
    /// The share of its row that a cell holds, bent so that a few errors already show.
    fn shade(row: &[usize], count: &usize) -> String {
        percent((*count as f64 / row.iter().sum::<usize>().max(1) as f64).sqrt() * 0.55)
    }
}
