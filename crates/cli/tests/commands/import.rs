use std::io::{Cursor, Write};
use std::process::Command;

use sayso_campaign::{Campaign, Split};
use serde_json::json;

use crate::sandbox::Sandbox;

const SESSION: &str = "0123456789abcdef0123456789abcdef";

fn encode(sandbox: &Sandbox, from: &str, options: &str, to: &str) {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-y", "-i"]).arg(sandbox.path(from)).args(options.split(' '));
    assert!(ffmpeg.arg(sandbox.write(to, "").path(to)).status().unwrap().success());
}

#[test]
fn a_speech_commands_tree_keeps_its_names_and_a_second_import_adds_nothing() {
    let sandbox = Sandbox::with_corpus();
    sandbox.say("tree/yes/bb05582b_nohash_3.wav", "yes").say("tree/No/a69b9b3e_nohash_0.wav", "no");
    sandbox.hiss("tree/_background_noise_/tap.wav", 3).hiss("tree/_background_noise_/white_noise.wav", 4);
    sandbox.write("tree/README.md", "Words.").write("tree/yes/.DS_Store", "x").write("tree/yes/._a.wav", "x");
    assert_eq!(sandbox.json("import tree"), json!({"added": 2, "noises": 1, "known": 1, "withdrawn": 0, "failed": 0}));
    assert_eq!(sandbox.json("import tree")["known"], 4);

    sandbox.succeeds("export out --include-unreviewed");
    assert_eq!(sandbox.clips_in("out"), ["no/a69b9b3e_nohash_0.wav", "yes/bb05582b_nohash_3.wav"]);
    assert_eq!(sandbox.json("import out")["added"], 0);
    assert_eq!(sandbox.json("status")["clips"], 2);
}

#[test]
fn the_original_apps_files_are_judged_by_size_and_their_session_is_never_published() {
    let sandbox = Sandbox::with_corpus();
    sandbox.say("left.wav", "left").say("up.wav", "up").say("go.wav", "go");
    let name = |word: &str, clip: u8| format!("bucket/{word}_{SESSION}_{clip:032x}.ogg");
    encode(&sandbox, "left.wav", "-f webm -c:a libopus -b:a 128k", &name("Left", 1));
    encode(&sandbox, "up.wav", "-f ogg -c:a libopus -b:a 128k", &name("Up", 2));
    encode(&sandbox, "go.wav", "-f ogg -c:a libopus -b:a 12k", &name("Go", 3));
    sandbox.succeeds("import bucket");
    let status = sandbox.json("status");
    assert_eq!([&status["speakers"], &status["verdicts"]["waiting"], &status["verdicts"]["too_short"]], [1, 2, 1]);

    sandbox.succeeds("export out --include-unreviewed --format raw");
    let clips = sandbox.clips_in("out");
    assert!(clips[0].ends_with("_nohash_0.webm") && clips[1].ends_with("_nohash_0.ogg"), "{clips:?}");
    assert_eq!(
        std::fs::read(sandbox.path(&format!("out/{}", clips[0]))).unwrap(),
        std::fs::read(sandbox.path(&name("Left", 1))).unwrap()
    );
    assert!(!(sandbox.read("out/manifest.csv") + &sandbox.read("out/README.md")).contains(&SESSION[..8]));
}

#[test]
fn a_bad_file_is_named_with_its_cause_and_the_rest_go_on() {
    let sandbox = Sandbox::with_corpus();
    sandbox.say("in/yes/a.wav", "yes").write("in/yes/b.wav", "not audio").hum("in/yes/c.wav", 1, 0.3, 21_000);
    sandbox.say("in/maybe/d.wav", "no").write("in/e.zip", "not an archive");
    sandbox.write("in/yes/f.wav", vec![0; (32 << 20) + 1]);
    let printed = sandbox.succeeds("import in");
    let causes = [
        "b.wav: not audio",
        "c.wav: the audio is longer than",
        "d.wav: \"maybe\" is not one",
        "e.zip: ",
        "f.wav: the file is over the limit of 32 MiB",
        "Imported 1 clip; 5 files skipped",
    ];
    assert!(causes.iter().all(|cause| printed.contains(cause)), "{printed}");
    sandbox.fails("import in/maybe", "no file could be imported");
    sandbox.fails("import nowhere", "nowhere does not exist");
}

#[test]
fn a_name_becomes_an_id_in_the_same_split_and_files_without_one_are_one_training_speaker() {
    let sandbox = Sandbox::with_corpus();
    let names: Vec<String> = (0..30).map(|number| format!("person{number}")).collect();
    for (voice, name) in (0..).zip(&names) {
        sandbox.hum(&format!("in/up/{name}_nohash_0.wav"), voice, 0.3, 300);
    }
    sandbox.say("in/go/1.wav", "go").say("in/stop/take 2.wav", "stop");
    assert!(sandbox.succeeds("import in").contains("The names of 2 files do not say who speaks"));
    let summary = sandbox.json("export out --include-unreviewed");
    let expected = Split::ALL.map(|split| names.iter().filter(|name| Split::of(name) == split).count());
    assert_eq!(
        [&summary["training"], &summary["validation"], &summary["testing"]],
        [expected[0] + 2, expected[1], expected[2]]
    );
    assert!(summary["speakers"] == 31 && !sandbox.read("out/manifest.csv").contains("person"));
}

#[test]
fn the_pages_zip_brings_its_speaker_and_its_terms() {
    let sandbox = Sandbox::with_corpus();
    let manifest = json!({
        "speaker": "0a7c2a8d", "licence": "CC0", "consent": "Use them *freely*.", "clips": [],
        "consent_version": Campaign::speech_commands().consent_version,
    });
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let audio = std::fs::read(sandbox.say("on.wav", "on").path("on.wav")).unwrap();
    for (name, bytes) in [
        ("on/0a7c2a8d_nohash_0.ogg", audio),
        ("__MACOSX/on/._x.ogg", vec![0]),
        ("sayso.json", manifest.to_string().into()),
    ] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(&bytes).unwrap();
    }
    sandbox.write("mail/sayso-0a7c2a8d.zip", archive.finish().unwrap().into_inner());
    assert_eq!(sandbox.succeeds("import mail --reviewed"), "Imported 1 clip.\n");
    assert_eq!(sandbox.json("import mail/sayso-0a7c2a8d.zip")["known"], 1);
    sandbox.succeeds("export out");
    assert!(sandbox.read("out/LICENSE").contains("CC0: 1 of the clips"));
    assert!(sandbox.read("out/README.md").contains(r"- Use them \*freely\*."));
}

#[test]
fn a_withdrawn_voice_stays_out_under_its_own_name_or_another() {
    let sandbox = Sandbox::with_corpus();
    sandbox.say("in/yes/0a7c2a8d_nohash_0.wav", "yes").succeeds("import in --reviewed");
    sandbox.succeeds("export out");
    let withdrawal = sandbox.json("withdraw 0A7C2A8D");
    assert!(withdrawal["clips"] == 1 && withdrawal["exports"][0]["destination"].as_str().unwrap().ends_with("out"));

    sandbox.say("in/no/0a7c2a8d_nohash_0.wav", "no");
    encode(&sandbox, "out/yes/0a7c2a8d_nohash_0.wav", "-f flac", "in/yes/copy.flac");
    assert_eq!(sandbox.json("import in")["withdrawn"], 3);
    assert_eq!(sandbox.json("check"), json!({"intact": 0, "missing": [], "damaged": [], "orphans": []}));
    sandbox.succeeds("export out");
    assert!(sandbox.files_in("out").is_empty());
}

#[test]
fn an_import_can_be_put_right_by_naming_the_speaker_or_the_review_later() {
    let sandbox = Sandbox::with_corpus();
    sandbox.say("first/yes/1.wav", "yes").succeeds("import first");
    sandbox.say("second/yes/Ana_nohash_0.wav", "yes").say("second/no/ana_nohash_0.wav", "no").succeeds("import second");
    assert_eq!(sandbox.json("import first")["known"], 1);
    sandbox.succeeds("import second --reviewed");
    let status = sandbox.json("status");
    assert_eq!([&status["speakers"], &status["clips"], &status["verdicts"]["accepted"]], [1, 2, 2]);
    assert_eq!(sandbox.json("check")["orphans"], json!([]));
}

fn zipped(entries: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn every_file_is_imported_or_named_in_a_folder_and_in_a_zip() {
    let sandbox = Sandbox::with_corpus();
    sandbox.say("yes.wav", "yes").write("in/yes/call.amr", "#!AMR\n").write("in/yes/notes.txt", "Ana, twice");
    let names = ["call.amr", "notes.txt", "memo.aiff", "video.mp4", "voice.wma", "unnamed"];
    for (name, options) in names[2..].iter().zip(["-af volume=0.5", "-c:a aac", "-c:a wmav2", "-f caf"]) {
        encode(&sandbox, "yes.wav", options, &format!("in/yes/{name}"));
    }
    let names = names.map(|name| format!("in/yes/{name}"));
    sandbox
        .write("in.zip", zipped(&names.each_ref().map(|name| (&**name, std::fs::read(sandbox.path(name)).unwrap()))));
    for (path, summary) in
        [("in", "Imported 3 clips; 2 files skipped"), ("in.zip", "3 files there already; 2 files skipped")]
    {
        let printed = sandbox.succeeds(&format!("import {path}"));
        let expected =
            ["call.amr: Sayso cannot read AMR", "voice.wma: Sayso cannot read WMA", "yes/notes.txt", summary];
        assert!(expected.iter().all(|line| printed.contains(line)), "{printed}");
    }
}

#[test]
fn a_zip_with_names_in_a_windows_code_page_is_read_or_the_encoding_is_named() {
    let sandbox = Sandbox::with_corpus();
    sandbox.write("words.csv", "año\nда\n").succeeds("init words --words words.csv --language es");
    let audio = std::fs::read(sandbox.say("yes.wav", "yes").path("yes.wav")).unwrap();
    let mut archive = zipped(&[("aNo/1.wav", audio.clone()), ("DA/1.wav", audio)]);
    // As Windows writes the two words in Spain and in Russia.
    for (ascii, encoded) in [(b"aNo/1".as_slice(), b"a\xa4o/1".as_slice()), (b"DA/1", b"\xa4\xa0/1")] {
        while let Some(start) = archive.windows(ascii.len()).position(|bytes| bytes == ascii) {
            archive[start..start + ascii.len()].copy_from_slice(encoded);
        }
    }
    let printed = sandbox.write("in.zip", archive).succeeds("import in.zip --campaign words/campaign.toml");
    assert!(
        printed.contains("not UTF-8 but in a Windows code page") && printed.contains("Imported 1 clip; 1 file skipped"),
        "{printed}"
    );
}

#[test]
fn a_file_with_a_hole_is_not_imported_and_is_spotted_with_a_warning() {
    let sandbox = Sandbox::with_corpus();
    sandbox.say("left.wav", "left");
    encode(
        &sandbox,
        "left.wav",
        "-af adelay=2000,apad=pad_dur=1 -c:a libopus -vbr off -page_duration 200000",
        "whole.ogg",
    );
    let mut file = std::fs::read(sandbox.path("whole.ogg")).unwrap();
    file.drain(4000..8000);
    sandbox.write("in/left/hole.ogg", file).fails("import in", "hole.ogg: the audio is damaged at 0.");

    let [whole, damaged] = ["whole.ogg", "in/left/hole.ogg"].map(|file| sandbox.json(&format!("spot {file}")));
    assert_eq!((&damaged["word"], &damaged["time_ms"]), (&json!("left"), &whole["time_ms"]));
    assert!(sandbox.succeeds("spot in").contains("warning: in/left/hole.ogg: the audio is damaged at 0."));
}

#[test]
fn an_offset_is_not_sound_and_does_not_move_the_cut() {
    let sandbox = Sandbox::with_corpus();
    sandbox.write("in/yes/silent.wav", sayso_audio::wav::encode(&[0.005; 24_000])).hum("hum.wav", 1, 0.05, 400);
    encode(&sandbox, "hum.wav", "-af adelay=1500,dcshift=-0.1", "in/no/quiet.wav");
    sandbox.succeeds("import in --reviewed");
    assert_eq!(sandbox.json("status")["verdicts"]["too_quiet"], 1);
    sandbox.succeeds("export out");
    let [clip] = sandbox.clips_in("out").try_into().unwrap();
    let peaks = sandbox.samples(&format!("out/{clip}")).into_iter().filter(|&sample| sample > -3_200).count();
    assert!(clip.starts_with("no/") && peaks > 3_000, "{clip}: {peaks}");
}
