use std::io::{Write, stdout};

use anyhow::{Result, ensure};
use comfy_table::{CellAlignment, Table, presets};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
pub use sayso_corpus::import::count;
use serde::Serialize;

/// Unlike `println!`, does not panic when the pipe closes.
pub fn print(text: impl std::fmt::Display) -> Result<()> {
    Ok(writeln!(stdout().lock(), "{text}")?)
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    print(serde_json::to_string(value)?)
}

/// Names on the left, and figures aligned right.
pub fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).add_rows(rows);
    table.column_iter_mut().skip(1).for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    table.trim_fmt()
}

/// Drawn on standard error, and only if that is a terminal.
pub fn progress(length: usize, unit: &'static str) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left").expect("the template is valid");
    ProgressBar::new(length as u64).with_style(style).with_message(unit).with_finish(ProgressFinish::AndClear)
}

/// A progress bar for work that reports how much is done, and of how much.
pub fn tracker(unit: &'static str) -> impl Fn(usize, usize) {
    let bar = progress(0, unit);
    move |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    }
}

pub fn percent(share: f64) -> String {
    format!("{:.2}%", share * 100.0)
}

/// A score as people and JSON should see it: 0.93, not 0.9300000071525574.
pub fn rounded(score: f32) -> f64 {
    (f64::from(score) * 1e4).round() / 1e4
}

/// For a job that has gone on without some audio.
pub fn require_whole(lost: &[String]) -> Result<()> {
    lost.iter().for_each(|path| eprintln!("left out, since it is missing or damaged: {path}"));
    ensure!(
        lost.is_empty(),
        "all else is done; `sayso check` lists such files, and `sayso restore` brings back what a backup has"
    );
    Ok(())
}
