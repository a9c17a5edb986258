use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// In the training, validation and testing splits.
const SPEAKERS: [&str; 3] = ["0a7c2a8d", "a69b9b3e", "bb05582b"];

/// Each speaker says "yes" and "cat", and those are reviewed. One "no" waits.
fn collected() -> Sandbox {
    let sandbox = Sandbox::with_corpus();
    for (voice, speaker) in (0..).zip(SPEAKERS) {
        sandbox.hum(&format!("reviewed/yes/{speaker}_nohash_0.wav"), voice, 0.3, 500);
        sandbox.hum(&format!("reviewed/cat/{speaker}_nohash_0.wav"), 10 + voice, 0.3, 500);
    }
    sandbox.hum("new/no/0a7c2a8d_nohash_0.wav", 20, 0.3, 500).hum("new/up/0a7c2a8d_nohash_0.wav", 21, 0.005, 500);
    sandbox.succeeds("import reviewed --reviewed");
    sandbox.succeeds("import new");
    sandbox
}

fn energy(samples: &[i16]) -> f64 {
    samples.iter().map(|&sample| (f64::from(sample) / 32768.0).powi(2)).sum()
}

#[test]
fn an_export_has_the_papers_layout_and_only_reviewed_clips() {
    let sandbox = collected();
    let printed = sandbox.succeeds("export out");
    assert!(
        printed.contains("waiting for review: 1 clip; --include-unreviewed")
            && printed.contains("6 clips from 3 speakers"),
        "{printed}"
    );
    let others: Vec<_> = sandbox.files_in("out").into_iter().filter(|name| !name.contains("_nohash_")).collect();
    let noise = ["_background_noise_/pink_noise.wav", "_background_noise_/white_noise.wav"];
    let documents = ["dataset.json", "manifest.csv", "testing_list.txt", "validation_list.txt"];
    assert_eq!(others, [&[".sayso-export.json", "LICENSE", "README.md"], &noise[..], &documents].concat());
    assert_eq!(sandbox.read("out/testing_list.txt"), "cat/bb05582b_nohash_0.wav\nyes/bb05582b_nohash_0.wav\n");
    assert_eq!(sandbox.read("out/validation_list.txt"), "cat/a69b9b3e_nohash_0.wav\nyes/a69b9b3e_nohash_0.wav\n");

    let (clip, upload) =
        (sandbox.samples("out/yes/0a7c2a8d_nohash_0.wav"), sandbox.samples("reviewed/yes/0a7c2a8d_nohash_0.wav"));
    assert_eq!((clip.len(), energy(&clip)), (16_000, energy(&upload)));
    let roughness = noise.map(|name| {
        let samples = sandbox.samples(&format!("out/{name}"));
        assert!(samples.len() == 960_000 && (energy(&samples) / 960_000.0 - 1.0 / 9.0).abs() < 0.002);
        energy(&samples.windows(2).map(|pair| pair[1] / 2 - pair[0] / 2).collect::<Vec<_>>())
    });
    assert!(roughness[0] * 5.0 < roughness[1], "pink noise has less treble");
    let datasheet = sandbox.read("out/README.md");
    assert!(
        ["| testing | 1 | 2 |", "| cat | cat | distractor | 1 | 1 | 1 |", "| too quiet | 1 |"]
            .iter()
            .all(|row| datasheet.contains(row)),
        "{datasheet}"
    );
}

#[test]
fn nothing_is_written_in_place_of_an_empty_set() {
    let sandbox = Sandbox::with_corpus();
    sandbox.say("in/yes/0a7c2a8d_nohash_0.wav", "yes").succeeds("import in");
    sandbox.fails("export out", "--include-unreviewed");
    assert!(!sandbox.path("out").exists());
    assert!(sandbox.succeeds("export out --include-unreviewed").contains("The testing split is empty"));
    sandbox.fails("export out", "--include-unreviewed");
    assert_eq!(sandbox.clips_in("out").len(), 1);
    sandbox.fails("export out --data elsewhere", "elsewhere holds no Sayso data");
}

#[test]
fn a_second_export_removes_what_is_gone_and_touches_nothing_else() {
    let sandbox = collected();
    sandbox.succeeds("export out --include-unreviewed");
    sandbox.write("out/yes/notes.txt", "mine").write("out/cat/ffffffff_nohash_0.wav", "mine");
    sandbox.succeeds("withdraw bb05582b");
    assert_eq!(sandbox.json("export out")["removed"], 3);
    assert_eq!(sandbox.clips_in("out").len(), 5);
    assert!(!sandbox.path("out/no").exists() && sandbox.read("out/testing_list.txt").is_empty());
    assert_eq!(sandbox.read("out/yes/notes.txt") + &sandbox.read("out/cat/ffffffff_nohash_0.wav"), "minemine");

    sandbox.write("project/README.md", "mine").fails("export project", "README.md is in the way");
    assert_eq!(sandbox.files_in("project"), ["README.md"]);
    sandbox.succeeds("import reviewed --reviewed --data other");
    sandbox.fails("export out --data other", "another campaign's data");
    let ledger = sandbox.read("out/.sayso-export.json").replace("\"LICENSE\"", "\"../project/README.md\"");
    sandbox.write("out/.sayso-export.json", ledger).fails("export out", "is in the way");
}

#[test]
fn audiofolder_has_a_folder_and_metadata_for_each_split() {
    let sandbox = collected();
    sandbox.succeeds("export out --format audiofolder");
    for (split, speaker) in ["train", "validation", "test"].into_iter().zip(SPEAKERS) {
        let first: Value =
            serde_json::from_str(sandbox.read(&format!("out/{split}/metadata.jsonl")).lines().next().unwrap()).unwrap();
        let file_name = format!("cat/{speaker}_nohash_0.wav");
        assert_eq!(sandbox.samples(&format!("out/{split}/{file_name}")).len(), 16_000);
        assert_eq!(first, json!({"file_name": file_name, "label": "cat", "speaker": speaker, "is_unknown": true}));
    }
}

#[test]
fn the_test_set_is_balanced_and_is_one_that_eval_takes() {
    let sandbox = collected();
    sandbox.succeeds("export out --test-set");
    let audio: Vec<_> = sandbox.files_in("out").into_iter().filter(|name| name.ends_with(".wav")).collect();
    assert_eq!(audio, ["_silence_/0.wav", "_unknown_/cat_bb05582b_nohash_0.wav", "yes/bb05582b_nohash_0.wav"]);
    assert_eq!(sandbox.json("eval top-one out")["clips"], 3);
}

#[test]
fn the_campaign_is_remembered_and_its_clip_length_and_thresholds_apply_to_the_clips_so_far() {
    let sandbox = Sandbox::with_corpus();
    sandbox.write("words.txt", "sí\nsi\nहाँ\n=1+1\n").succeeds("init mine --words words.txt --language es");
    sandbox.hum("in/si\u{301}/0a7c2a8d_nohash_0.wav", 1, 0.3, 2500).hum("in/si/0a7c2a8d_nohash_0.wav", 2, 0.3, 500);
    sandbox.hum("in/हाँ/0a7c2a8d_nohash_0.wav", 3, 0.005, 500).hum("in/=1+1/0a7c2a8d_nohash_0.wav", 4, 0.3, 500);
    sandbox.succeeds("import in --campaign mine/campaign.toml");
    let summary = sandbox.json("export out --include-unreviewed");
    assert_eq!([&summary["clips"], &summary["overruns"]], [3, 1]);

    let campaign =
        sandbox.read("mine/campaign.toml").replace("clip_ms = 1000", "clip_ms = 3000").replace("0.004", "0.001");
    sandbox.write("mine/campaign.toml", campaign.replace("    { label = \"si\" },\n", ""));
    assert_eq!(sandbox.json("export out --include-unreviewed --campaign mine")["overruns"], 0);
    assert_eq!(sandbox.clips_in("out"), ["1+1", "si", "sí", "हाँ"].map(|word| format!("{word}/0a7c2a8d_nohash_0.wav")));
    let phrase = sandbox.samples("out/sí/0a7c2a8d_nohash_0.wav");
    assert_eq!(
        (phrase.len(), energy(&phrase)),
        (48_000, energy(&sandbox.samples("in/si\u{301}/0a7c2a8d_nohash_0.wav")))
    );
    assert!(!sandbox.read("out/manifest.csv").contains('='));
}

#[test]
fn kept_cuts_change_nothing_in_an_export_and_go_with_their_speaker() {
    let sandbox = Sandbox::new();
    sandbox
        .say("in/yes/0a7c2a8d_nohash_0.wav", "yes")
        .say("in/no/a69b9b3e_nohash_0.wav", "no")
        .succeeds("import in --reviewed");
    sandbox.succeeds("export kept");
    sandbox.succeeds("withdraw a69b9b3e");
    let [cut] = &sandbox.files_in("sayso-data/cuts")[..] else { panic!("one speaker is left") };
    let cut = format!("sayso-data/cuts/{cut}");
    sandbox.write(&cut, vec![0; std::fs::read(sandbox.path(&cut)).unwrap().len()]).succeeds("export decoded");
    assert_eq!(sandbox.samples("kept/yes/0a7c2a8d_nohash_0.wav"), sandbox.samples("decoded/yes/0a7c2a8d_nohash_0.wav"));
}

#[test]
fn data_with_clips_takes_edits_of_its_campaign_and_refuses_any_other() {
    let sandbox = collected();
    sandbox.write("words.txt", "sí\nno\n").succeeds("init palabras --words words.txt --language es");
    sandbox.write("words.txt", "yes\nlights\n").succeeds("init lights --words words.txt --language en");
    for command in ["export out", "import new", "serve --listen 127.0.0.1:0"] {
        for campaign in ["palabras", "lights"] {
            sandbox.fails(&format!("{command} --campaign {campaign}"), "give it a place of its own, with --data");
        }
    }
    let mut campaign = include_str!("../../../../assets/campaign.toml").to_owned();
    let edits = [("in English", "for Kenya"), ("\"en\"", "\"swh\""), ("label = \"", "label = \"new ")];
    for (old, new) in edits {
        campaign = campaign.replace(old, new);
        assert_eq!(sandbox.write("edited.toml", &campaign).json("export out --campaign edited.toml")["clips"], 6);
    }
    assert!(sandbox.read("out/dataset.json").contains("swh"));
}

#[test]
fn two_campaigns_that_share_only_a_language_and_the_stock_title_are_not_mixed() {
    let sandbox = Sandbox::new();
    for (name, words) in [("first", "yes\nno\nup\n"), ("other", "cat\ndog\n"), ("trimmed", "yes\n")] {
        sandbox.write("words.txt", words).succeeds(&format!("init {name} --words words.txt --language en"));
    }
    sandbox.say("in/yes/0a7c2a8d_nohash_0.wav", "yes").succeeds("import in --reviewed --campaign first");
    sandbox.fails("export out --campaign other", "is another campaign");
    sandbox.succeeds("export out --campaign trimmed");
}

#[test]
fn an_export_is_never_replaced_by_one_of_another_format() {
    let sandbox = collected();
    let formats = ["--format speech-commands", "--format audiofolder", "--format raw", "--test-set"];
    for (place, format) in formats.into_iter().enumerate() {
        sandbox.succeeds(&format!("export {place} {format}"));
        let files = sandbox.files_in(&place.to_string());
        for other in formats.into_iter().filter(|&other| other != format) {
            sandbox.fails(&format!("export {place} {other}"), format.rsplit([' ', '-']).next().unwrap());
        }
        sandbox.succeeds(&format!("export {place} {format}"));
        assert_eq!(sandbox.files_in(&place.to_string()), files);
    }
}

#[test]
fn the_last_good_copy_of_lost_audio_stays_in_the_export_until_its_speaker_withdraws() {
    let sandbox = Sandbox::new();
    sandbox.say("in/yes/bb05582b_nohash_0.wav", "yes").say("in/no/0a7c2a8d_nohash_0.wav", "no");
    sandbox.hiss("in/_background_noise_/tap.wav", 3).succeeds("import in --reviewed");
    sandbox.succeeds("export out");
    let contents = || {
        sandbox
            .files_in("out")
            .iter()
            .map(|file| std::fs::read(sandbox.path("out").join(file)).unwrap())
            .collect::<Vec<_>>()
    };
    let before = contents();
    for folder in ["clips/bb05582b", "cuts", "noise"] {
        std::fs::remove_dir_all(sandbox.path("sayso-data").join(folder)).unwrap();
    }
    sandbox.fails("export out", "kept from the earlier export, since its audio is missing or damaged: yes/bb05582b");
    assert!(contents() == before);

    sandbox.fails("export fresh", "left out, since it is missing or damaged: noise/");
    assert_eq!(sandbox.clips_in("fresh"), ["no/0a7c2a8d_nohash_0.wav"]);
    sandbox.succeeds("withdraw bb05582b");
    sandbox.fails("export out", "tap.wav");
    assert!(sandbox.clips_in("out").len() == 1 && !sandbox.read("out/.sayso-export.json").contains("bb05582b"));
}

#[test]
fn no_edit_to_an_exports_texts_is_lost_and_its_lists_are_never_stale() {
    let sandbox = collected();
    sandbox.succeeds("export out");
    let cited = sandbox.read("out/README.md") + "Cite as: Ana, 2027.\n";
    sandbox.write("out/README.md", &cited).write("out/testing_list.txt", "mine");
    sandbox.succeeds("withdraw 0a7c2a8d");
    for _ in 0..2 {
        assert!(sandbox.succeeds("export out").contains("The new text is in README.md.new"));
        assert_eq!([sandbox.read("out/README.md"), sandbox.read("out/testing_list.txt.old")], [&cited, "mine"]);
        assert!(sandbox.read("out/README.md.new").contains("4 clips from 2 speakers"));
        assert!(sandbox.read("out/testing_list.txt").starts_with("cat/bb05582b"));
    }
    std::fs::remove_file(sandbox.path("out/README.md")).unwrap();
    sandbox.succeeds("export out");
    assert!(sandbox.read("out/README.md").contains("4 clips") && !sandbox.path("out/README.md.new").exists());

    // The first version's ledger has no checksums.
    let ledger: Value = serde_json::from_str(&sandbox.read("out/.sayso-export.json")).unwrap();
    sandbox.write("out/.sayso-export.json", json!({"corpus": ledger["corpus"], "files": ledger["files"]}).to_string());
    assert!(sandbox.write("out/README.md", &cited).succeeds("export out").contains("is kept as README.md.old"));
    assert_eq!((sandbox.read("out/README.md.old"), sandbox.clips_in("out").len()), (cited, 4));
}
