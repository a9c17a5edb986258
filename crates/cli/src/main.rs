//! The `sayso` binary. Results go to standard output, progress and errors to standard error.

mod backup;
mod check;
mod classify;
mod consents;
mod data;
mod eval;
mod export;
mod files;
mod import;
mod init;
mod keywords;
mod lan;
mod links;
mod output;
mod recognizer;
mod serve;
mod speakers;
mod spot;
mod status;
mod system;
mod teach;
mod withdraw;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(name = "sayso", version, about, after_help = EXAMPLES)]
enum Command {
    /// Write a campaign file from a list of words
    Init(init::Init),
    /// Serve the site, and collect volunteers' clips
    Serve(serve::Serve),
    /// Say what has been collected
    Status(status::Status),
    /// Make a link to the dashboard, or for a reviewer
    Token(links::Token),
    /// Make invitation links, each for one speaker
    Invite(links::Invite),
    /// Add clips that were collected elsewhere
    Import(import::Import),
    /// Write the accepted clips as a dataset
    Export(export::Export),
    /// Delete a speaker's clips for good
    Withdraw(withdraw::Withdraw),
    /// Print the record of every consent, as CSV
    Consents(consents::Consents),
    /// Print each speaker's id, name and answers, as CSV
    Speakers(speakers::Speakers),
    /// Verify every stored file against its hash
    Check(check::Check),
    /// Copy the database and the audio into a folder, also while a server runs
    Backup(backup::Backup),
    /// Bring a backup back, or move it to another database and store
    Restore(backup::Restore),
    /// List the commands that are said in recordings
    Spot(spot::Spot),
    /// Name the one word in each clip
    Classify(classify::Classify),
    /// Learn words from a few examples of each, or from a whole dataset
    Teach(teach::Teach),
    /// Measure a recognizer, as the Speech Commands paper does
    #[command(subcommand)]
    Eval(eval::Eval),
}

const EXAMPLES: &str = "Examples:
  sayso serve
  sayso init palabras --words words.csv --language es
  sayso serve --campaign palabras --data palabras/data --lan
  sayso export dataset --data palabras/data
  sayso spot meeting.mp3
  sayso teach examples/ --output mine.json && sayso spot meeting.mp3 --words mine.json
  sayso classify clips/ --json
  sayso eval top-one speech_commands_test_set --report report.html";

fn main() -> ExitCode {
    // Damaged audio trips it, and becomes an error that names the file.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|place| place.file().contains("symphonia")) {
            report(panic);
        }
    }));
    let result = match Command::parse() {
        Command::Serve(command) => command.run(),
        Command::Status(command) => command.run(),
        Command::Init(command) => command.run(),
        Command::Token(command) => command.run(),
        Command::Invite(command) => command.run(),
        Command::Import(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Withdraw(command) => command.run(),
        Command::Consents(command) => command.run(),
        Command::Speakers(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Backup(command) => command.run(),
        Command::Restore(command) => command.run(),
        Command::Spot(command) => command.run(),
        Command::Classify(command) => command.run(),
        Command::Teach(command) => command.run(),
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
