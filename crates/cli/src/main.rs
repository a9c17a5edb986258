//! The `sayso` binary. Results go to standard output, progress and errors to standard error.

mod classify;
mod eval;
mod files;
mod output;
mod recognizer;
mod serve;
mod spot;
mod status;

use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser};

#[derive(Parser)]
#[command(name = "sayso", version, about, after_help = EXAMPLES)]
enum Command {
    /// Serve the site, and collect volunteers' clips
    Serve(serve::Serve),
    /// Say what has been collected
    Status(status::Status),
    /// List the commands that are said in recordings
    Spot(spot::Spot),
    /// Name the one word in each clip
    Classify(classify::Classify),
    /// Measure a recognizer, as the Speech Commands paper does
    #[command(subcommand)]
    Eval(eval::Eval),
}

const EXAMPLES: &str = "Examples:
  sayso serve
  sayso spot meeting.mp3
  sayso classify clips/ --json
  sayso eval top-one speech_commands_test_set --report report.html";

#[derive(Args)]
struct DataFolder {
    /// The folder that holds the database and the clips
    #[arg(long, env = "SAYSO_DATA", value_name = "DIR", default_value = "./sayso-data")]
    data: PathBuf,
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Serve(command) => command.run(),
        Command::Status(command) => command.run(),
        Command::Spot(command) => command.run(),
        Command::Classify(command) => command.run(),
        Command::Eval(command) => command.run(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // The reader, such as `head`, has all that it wanted.
        Err(error) if error.downcast_ref().map(std::io::Error::kind) == Some(ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
