use std::process::Command;

use crate::sandbox::Sandbox;

/// One of the fixtures, at five paces and levels.
fn takes(sandbox: &Sandbox, folder: &str, fixture: &str) {
    sandbox.say("fixture.wav", fixture);
    for (number, tempo) in [0.85, 0.93, 1.0, 1.08, 1.15, 0.97].into_iter().enumerate() {
        let name = format!("{folder}/0a7c2a8d_nohash_{number}.wav");
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-v", "error", "-y", "-i"]).arg(sandbox.path("fixture.wav"));
        ffmpeg.args(["-af", &format!("atempo={tempo},volume={tempo}")]).arg(sandbox.write(&name, "").path(&name));
        assert!(ffmpeg.status().unwrap().success());
    }
}

fn heard(sandbox: &Sandbox, fixture: &str, options: &str) -> Vec<String> {
    let lines = sandbox.say("said.wav", fixture).json_lines(&format!("spot said.wav {options}"));
    lines.iter().map(|line| line["word"].as_str().unwrap().into()).collect()
}

#[test]
fn a_taught_word_is_heard_once_beside_the_built_in_ones_and_wins_over_one_that_it_sounds_like() {
    let sandbox = Sandbox::new();
    takes(&sandbox, "examples/fene\u{302}tre", "window");
    takes(&sandbox, "examples/oui", "yes");
    let printed = sandbox.hiss("examples/oui/hiss.wav", 1).succeeds("teach examples --output words.json");
    assert!(
        printed.contains("hiss.wav: no word stands out")
            && printed.contains("\"oui\" sounds like the built-in \"yes\""),
        "{printed}"
    );
    assert_eq!(
        ["window", "yes", "left"].map(|fixture| heard(&sandbox, fixture, "--words words.json")),
        [["fenêtre"], ["oui"], ["left"]]
    );
}

#[test]
fn a_wrong_file_is_refused_with_its_cause_and_words_carry_over_to_another_model() {
    let sandbox = Sandbox::new();
    sandbox.say("few/up/1.wav", "up").fails("teach few --output words.json", "\"up\" has 1");
    takes(&sandbox, "examples/window", "window");
    sandbox.succeeds("teach examples --output words.json");
    let file = sandbox.read("words.json");
    let changes = [
        ("\"model\":\"sayso\"", "\"model\":\"other\"", "taught on another model"),
        ("\"format_version\":1", "\"format_version\":3", "needs a newer Sayso"),
        ("\"end\":", "\"end\":9", "damaged"),
        ("\"pcm\":\"", "\"pcm\":\"*", "damaged"),
    ];
    for (from, to, cause) in changes {
        sandbox.write("wrong.json", file.replace(from, to)).fails("spot fixture.wav --words wrong.json", cause);
    }
    sandbox
        .write("other.json", file.replace(changes[0].0, changes[0].1))
        .succeeds("teach other.json --output again.json");
    assert_eq!(sandbox.read("again.json"), file);
}

#[test]
fn eval_teach_counts_a_speakers_other_takes_and_other_words() {
    let sandbox = Sandbox::new();
    takes(&sandbox, "words/window", "window");
    takes(&sandbox, "words/stop", "stop");
    let figures = sandbox.json("eval teach words --taught 1");
    assert_eq!([&figures["heard"], &figures["other_words_taken"]], [1.0, 0.0]);
    takes(&sandbox, "words/stop", "window");
    assert_eq!(sandbox.json("eval teach words --taught 1")["other_words_taken"], 1.0);
}

#[test]
fn a_dataset_teaches_words_that_a_speaker_who_was_left_out_is_heard_to_say() {
    let sandbox = Sandbox::new();
    // A fixture that is played faster or slower is as if by another voice.
    let voices = [("a", 0.85), ("b", 0.9), ("c", 0.95), ("d", 1.05), ("e", 1.1), ("f", 1.15), ("unseen", 1.02)];
    for (word, fixture) in [("ventana", "window"), ("abajo", "down")] {
        sandbox.say("fixture.wav", fixture);
        for (speaker, speed) in voices {
            let name = format!("dataset/{word}/{speaker}_nohash_0.wav");
            let mut ffmpeg = Command::new("ffmpeg");
            ffmpeg.args(["-v", "error", "-y", "-i"]).arg(sandbox.path("fixture.wav"));
            ffmpeg.args(["-af", &format!("aresample=16000,asetrate=16000*{speed},aresample=16000")]);
            assert!(ffmpeg.arg(sandbox.write(&name, "").path(&name)).status().unwrap().success());
        }
    }
    sandbox.write("dataset/testing_list.txt", "ventana/unseen_nohash_0.wav\nabajo/unseen_nohash_0.wav\n");
    sandbox.write("dataset/validation_list.txt", "").hiss("dataset/_background_noise_/hiss.wav", 5);
    sandbox.write("dataset/speakers.csv", "speaker,dialect\nunseen,coast\n");

    let printed = sandbox.succeeds("teach dataset --output words.json");
    assert!(printed.contains("12 clips by 6 speakers") && printed.contains("it heard 2"), "{printed}");
    assert!(!sandbox.read("words.json").contains("\"pcm"), "the file holds no audio");
    assert_eq!(
        ["window", "down", "left"].map(|fixture| heard(&sandbox, fixture, "--words words.json")),
        [["ventana"], ["abajo"], ["left"]]
    );
    assert_eq!(sandbox.json("eval top-one dataset --words words.json")["accuracy"], 1.0);
    assert!(sandbox.succeeds("eval top-one dataset --words words.json --by dialect").contains("coast"));
}
