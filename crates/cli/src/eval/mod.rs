//! The protocols of `docs/evaluation.md`. The scoring itself is in `sayso_kws::metrics`.

mod chart;
mod detector_choice;
mod false_alarms;
mod make_stream;
mod predictions;
mod report;
mod rows;
mod scored_clips;
mod stream;
mod teach;
mod test_set;
mod timeline;
mod top_one;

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
            Self::MakeStream(command) => command.run(),
        }
    }
}
