//! The protocols of `docs/evaluation.md`. The scoring itself is in `sayso_kws::metrics`.

mod chart;
mod compare;
mod false_alarms;
mod groups;
mod listener;
mod make_stream;
mod predictions;
mod report;
mod rows;
mod scored_clips;
mod stream;
mod task;
mod teach;
mod test_set;
mod timeline;
mod times;
mod top_one;
mod window_scores;

use anyhow::Result;
use clap::Subcommand;

#[derive(Subcommand)]
pub enum Eval {
    /// How often the best guess for a one-second clip is right
    TopOne(top_one::TopOne),
    /// How many words are heard, and heard rightly, in a long labelled recording
    Stream(stream::Stream),
    /// How often commands are reported in audio that holds none
    FalseAlarms(false_alarms::FalseAlarms),
    /// How well words that a speaker teaches are heard, and their other words ignored
    Teach(teach::Teach),
    /// Put several systems side by side, with confidence intervals
    Compare(compare::Compare),
    /// Build a recording and its labels for `eval stream`
    MakeStream(make_stream::MakeStream),
}

impl Eval {
    pub fn run(self) -> Result<()> {
        match self {
            Self::TopOne(command) => command.run(),
            Self::Stream(command) => command.run(),
            Self::FalseAlarms(command) => command.run(),
            Self::Teach(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::MakeStream(command) => command.run(),
        }
    }
}
