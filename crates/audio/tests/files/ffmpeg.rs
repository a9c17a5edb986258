//! Has one ffmpeg process write, or read, many files.

use std::fs;
use std::process::Command;

use sayso_audio::Sound;
use tempfile::TempDir;

use crate::LEFT;

/// A word over and over, on noise that differs between the channels and shows a shift of one sample anywhere.
const SIGNAL: &str = "[0]aresample=48000,aloop=-1:48000[word];\
    anoisesrc=a=0.05:c=pink:seed=1[one];anoisesrc=a=0.05:c=pink:seed=2[two];\
    [word][one][two]join=3:3.0,pan=stereo|c0=0.7*c0+c1|c1=0.4*c0+c2";

/// A file of that many seconds for each line of options. `-seekable 0` writes as to a pipe.
pub fn encode_all(seconds: f32, options: &[impl AsRef<str>]) -> Vec<Vec<u8>> {
    let folder = TempDir::new().unwrap();
    run(&folder, &format!("-i LEFT -filter_complex {SIGNAL} -t {seconds} signal.wav"));
    let outputs = options.iter().enumerate().map(|(name, options)| format!(" {} -bitexact {name}", options.as_ref()));
    run(
        &folder,
        &format!(
            "-i signal.wav -f lavfi -i color=s=16x16:r=10:d={seconds}{}",
            outputs.map(audio_only).collect::<String>()
        ),
    );
    (0..options.len()).map(|name| fs::read(folder.path().join(name.to_string())).unwrap()).collect()
}

pub fn encode<const N: usize>(seconds: f32, options: [&str; N]) -> [Vec<u8>; N] {
    encode_all(seconds, &options).try_into().unwrap()
}

fn audio_only(options: String) -> String {
    if options.contains("-c:v") { options } else { format!(" -vn{options}") }
}

/// Each file's samples at its own rate, as the average of its channels. Opus is decoded by libopus.
pub fn decode(files: &[Vec<u8>]) -> Vec<Sound> {
    let folder = TempDir::new().unwrap();
    let (mut inputs, mut outputs) = (String::new(), String::new());
    for (name, file) in files.iter().enumerate() {
        fs::write(folder.path().join(name.to_string()), file).unwrap();
        if file.windows(4).any(|bytes| bytes == b"Opus") {
            inputs += "-c:a libopus -request_sample_fmt flt ";
        }
        inputs += &format!("-i {name} ");
        outputs += &format!(" -map {name}:a:0 -c:a pcm_f32be -bitexact {name}.au");
    }
    run(&folder, &(inputs + &outputs));
    (0..files.len()).map(|name| from_au(&fs::read(folder.path().join(format!("{name}.au"))).unwrap())).collect()
}

fn from_au(file: &[u8]) -> Sound {
    let words = file.as_chunks().0;
    let [start, rate, channels] = [1, 4, 5].map(|field| u32::from_be_bytes(words[field]));
    let average = |frame: &[[u8; 4]]| frame.iter().copied().map(f32::from_be_bytes).sum::<f32>() / channels as f32;
    let samples = words[start as usize / 4..].chunks(channels as usize).map(average).collect();
    Sound { rate: rate.try_into().unwrap(), samples }
}

fn run(folder: &TempDir, arguments: &str) {
    let arguments = arguments.split_whitespace().map(|argument| if argument == "LEFT" { LEFT } else { argument });
    let ran = Command::new("ffmpeg").args(["-v", "error"]).args(arguments).current_dir(folder).output();
    let ran = ran.expect("the tests need ffmpeg");
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
}
