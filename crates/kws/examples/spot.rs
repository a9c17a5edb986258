//! Prints the shipped model's commands as it hears them in an audio file.
//!
//! ```sh
//! cargo run -p sayso-kws --features model --example spot -- fixtures/left.wav
//! ```

use std::error::Error;
use std::fs::File;
use std::process::ExitCode;

use sayso_audio::{Reader, SampleRate};
use sayso_kws::{Batching, Detection, Model, Spotter};

const MODEL: &[u8] = include_bytes!("../../../assets/model.onnx");

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("give an audio file")?;
    let mut reader = Reader::open(File::open(path)?, SampleRate::SPEECH)?;
    let mut spotter = Spotter::new(&Model::load(MODEL, Batching::Bulk)?)?;

    // A microphone's samples would be pushed in just the same way.
    while let Some(samples) = reader.next_chunk()? {
        let detections = spotter.push(samples, SampleRate::SPEECH)?;
        print(&spotter, detections);
    }
    // A word is named only after the pause that follows it, which the file may lack.
    let detections = spotter.finish()?;
    print(&spotter, detections);
    reader.damage().map_or(Ok(()), |damage| Err(damage.into()))
}

fn print(spotter: &Spotter, detections: Vec<Detection>) {
    for Detection { class, time, score } in detections {
        println!("{:.2} s\t{}\t{score:.2}", time.as_secs_f32(), spotter.word(class));
    }
}
