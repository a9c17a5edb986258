//! Saves the loudest second of an audio file as a 16 kHz WAV, as a dataset holds a word.
//!
//! ```sh
//! cargo run -p sayso-audio --features dataset,read --example loudest_second -- fixtures/left.wav clip.wav
//! ```

use std::error::Error;
use std::fs::{self, File};
use std::process::ExitCode;
use std::time::Duration;

use sayso_audio::{Reader, SampleRate, level, loudest, wav};

/// The whole recording is held in memory.
const LONGEST: Duration = Duration::from_secs(10 * 60);

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> Result<(), Box<dyn Error>> {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let [input, output] = &paths[..] else { return Err("give an audio file, and a WAV file to write".into()) };
    let sound = Reader::open(File::open(input)?, SampleRate::SPEECH)?.read_all(LONGEST)?;

    let length = sound.rate.samples_in(Duration::from_secs(1));
    let second = loudest(&sound.samples, length);
    let start = sound.rate.duration_of(second.start as u64);
    let mut clip = sound.samples[second].to_vec();
    clip.resize(length, 0.0);

    fs::write(output, wav::encode(&clip))?;
    println!("from {:.2} s, with a peak of {:.2}", start.as_secs_f32(), level::peak(&clip));
    Ok(())
}
