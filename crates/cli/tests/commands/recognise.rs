use sayso_audio::{pcm, wav};
use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn folders_are_searched_in_depth_by_content_and_strays_passed_over() {
    let sandbox = Sandbox::new();
    sandbox.say("in/a/LEFT.WAV", "left").say("in/b/c/unnamed", "yes").hiss("in/quiet.wav", 1);
    sandbox.write("in/README", "Clips.").write("in/._x.wav", "").write("in/.DS_Store", "");
    let labels: Vec<_> =
        sandbox.json_lines("classify in").iter().map(|line| json!([line["file"], line["label"]])).collect();
    assert_eq!(
        json!(labels),
        json!([["in/a/LEFT.WAV", "left"], ["in/b/c/unnamed", "yes"], ["in/quiet.wav", "_silence_"]])
    );
}

#[test]
fn a_word_at_the_very_end_is_spotted_within_the_files_length() {
    let sandbox = Sandbox::new();
    let length_ms = (std::fs::metadata(sandbox.say("stop.wav", "stop").path("stop.wav")).unwrap().len() - 44) / 32;
    let [detection] = &sandbox.json_lines("spot stop.wav")[..] else { panic!("not one detection") };
    assert_eq!((&detection["file"], &detection["word"]), (&json!("stop.wav"), &json!("stop")));
    assert!((500..=length_ms).contains(&detection["time_ms"].as_u64().unwrap()));
    assert!(sandbox.json_lines("spot stop.wav --threshold 1").is_empty());
}

#[test]
fn a_bad_file_is_named_and_the_rest_go_on() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.wav", "not a sound").say("in/b.wav", "left").hiss("empty.wav", 0).write("none/notes.txt", "");
    sandbox.fails("classify in", "in/a.wav: not audio");
    assert!(sandbox.run("classify in").stdout.starts_with(b"in/b.wav\tleft"));
    sandbox.fails("spot empty.wav", "holds no audio");
    sandbox.fails("spot none", "none holds no audio files");
    sandbox.fails("spot gone.wav", "gone.wav: No such file");
    sandbox.fails("spot in/b.wav --model in/a.wav", "in/a.wav: the file is not ONNX");
    sandbox.write("big", vec![b' '; (32 << 20) + 1]).fails("spot in/b.wav --model big", "over the limit of 16 MiB");
    sandbox.fails("spot in/b.wav --words big", "over the limit of 32 MiB");
}

#[test]
fn a_long_recording_is_heard_whole_and_in_order() {
    let sandbox = Sandbox::new();
    let word = |word| {
        let mut samples: Vec<_> =
            sandbox.say("word.wav", word).samples("word.wav").into_iter().map(pcm::decode).collect();
        samples.resize(24_000, 0.0);
        samples
    };
    let words = ["left", "stop", "yes"].repeat(15);
    sandbox.write("long.wav", wav::encode(&words.iter().copied().flat_map(word).collect::<Vec<_>>()));
    let heard = |line: &serde_json::Value| json!([line["time_ms"].as_u64().unwrap() / 1500, line["word"]]);
    let heard: Vec<_> = sandbox.json_lines("spot long.wav").iter().map(heard).collect();
    assert_eq!(json!(heard), json!(words.iter().enumerate().collect::<Vec<_>>()));
}

#[test]
fn status_makes_no_folder_and_serve_names_a_campaigns_mistake() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("status")["clips"], 0);
    sandbox
        .write("campaign.toml", "\u{feff}title = \"A\"\r\nlanguage = en\r\n")
        .fails("serve --campaign campaign.toml", "campaign.toml: line 2");
    assert!(!sandbox.path("sayso-data").exists());
}

#[test]
fn every_class_is_scored_alike_on_both_engines() {
    let sandbox = Sandbox::new();
    sandbox.say("a.wav", "left");
    let [ours, oracle] = ["", " --tract"].map(|engine| sandbox.json(&format!("classify a.wav --scores{engine}")));
    let scores = ours["scores"].as_object().unwrap();
    assert!(scores.contains_key("_silence_") && scores["left"] == ours["score"]);
    for (label, score) in scores {
        assert!((score.as_f64().unwrap() - oracle["scores"][label].as_f64().unwrap()).abs() < 1e-3, "{label}");
    }
}
