use serde_json::json;

use crate::sandbox::Sandbox;

fn collect(sandbox: &Sandbox, options: &str) {
    sandbox.write("words.txt", "sí\nno\n").succeeds("init mine --words words.txt --language es");
    sandbox.say("in/sí/0a7c2a8d_nohash_4.wav", "yes").say("in/no/bb05582b_nohash_0.wav", "no");
    sandbox
        .hiss("in/_background_noise_/tap.wav", 3)
        .succeeds(&format!("import in --reviewed --campaign mine{options}"));
}

#[test]
fn a_backup_moves_the_whole_campaign_to_another_database_and_store() {
    let sandbox = Sandbox::with_corpus();
    collect(&sandbox, " --data first");
    sandbox.succeeds("export out --data first");
    sandbox.succeeds("backup safe --data first");
    sandbox.fails("backup safe --data first", "safe is not empty");
    assert!(sandbox.succeeds("restore safe").contains("Withdrawals were looked for"));

    assert_eq!(sandbox.json("status"), sandbox.json("status --data first"));
    assert_eq!(sandbox.json("check")["intact"], 3);
    let (before, datasheet) = (sandbox.files_in("out"), sandbox.read("out/README.md"));
    sandbox.succeeds("export out");
    assert_eq!((sandbox.files_in("out"), sandbox.read("out/README.md")), (before, datasheet));
}

#[test]
fn a_restore_keeps_a_later_withdrawal_and_never_mixes_campaigns() {
    let sandbox = Sandbox::with_corpus();
    collect(&sandbox, "");
    sandbox.succeeds("backup safe");
    sandbox.succeeds("withdraw 0a7c2a8d");
    assert!(sandbox.succeeds("restore safe").contains("Left out 1 file"));
    assert_eq!(sandbox.json("status")["words"], json!({"no": 1}));
    assert_eq!(sandbox.json("check"), json!({"intact": 2, "missing": [], "damaged": [], "orphans": []}));

    sandbox.succeeds("import in/no --data other");
    sandbox.fails("restore safe --data other", "another campaign's data");
    sandbox.fails("restore in", "in is not a backup");
}

#[test]
fn check_finds_missing_damaged_and_stray_audio_and_a_restore_mends_it() {
    let sandbox = Sandbox::new();
    collect(&sandbox, "");
    sandbox.succeeds("backup safe");
    let clips: Vec<_> =
        sandbox.files_in("sayso-data/clips").iter().map(|name| format!("sayso-data/clips/{name}")).collect();
    std::fs::remove_file(sandbox.path(&clips[0])).unwrap();
    let stray = format!("sayso-data/clips/0a7c2a8d/{}.ogg", "0".repeat(64));
    sandbox.write(&clips[1], "damaged").write(&stray, "stray");
    let printed = String::from_utf8(sandbox.run("check").stdout).unwrap();
    assert!(
        ["missing: clips/0a7c2a8d/", "damaged: clips/bb05582b/", "orphan: clips/0a7c2a8d/000"]
            .iter()
            .all(|line| printed.contains(line)),
        "{printed}"
    );
    sandbox.fails("check", "2 files missing or damaged");
    sandbox.fails("backup second", "`sayso check`");
    sandbox.fails("export out --format raw", "`sayso check`");
    assert_eq!(sandbox.json("check --data second")["intact"], 1);

    sandbox.succeeds("restore safe");
    let stray_noise = format!("sayso-data/noise/{}.wav", "0".repeat(64));
    assert_eq!(sandbox.write(&stray_noise, "stray").json("check --remove-orphans")["intact"], 3);
    assert!(!sandbox.path(&stray).exists() && !sandbox.path(&stray_noise).exists());
}

#[test]
fn with_the_wrong_database_no_audio_is_taken_for_an_orphan() {
    let sandbox = Sandbox::new();
    collect(&sandbox, " --database sqlite:own.db?mode=rwc");
    assert!(sandbox.succeeds("token").contains("sayso-data is new"));
    assert!(sandbox.succeeds("check --remove-orphans").contains("Removed 0 orphans"));
    assert_eq!(sandbox.json("check --database sqlite:own.db")["intact"], 3);
}

#[test]
fn with_the_wrong_store_nothing_is_done_unless_it_is_to_be_the_new_one() {
    let sandbox = Sandbox::new();
    let store = format!(" --store file://{}", sandbox.path("bucket").display());
    collect(&sandbox, &store);
    sandbox.succeeds(&format!("backup safe{store}"));
    let commands =
        ["withdraw 0a7c2a8d", "import in", "backup other", "restore safe", "export out", "serve --listen 127.0.0.1:0"];
    for command in commands {
        sandbox.fails(command, "the audio of its clips is not in this store");
    }
    assert!(sandbox.succeeds(&format!("withdraw 0a7c2a8d{store}")).contains("Deleted 1 clip"));
    assert_eq!(sandbox.files_in("bucket/clips").len(), 1);
    sandbox.succeeds("restore safe --new-store");
    assert_eq!(sandbox.json("check")["intact"], 2);
}

/// The words that have clips, after `restore` into a new folder.
fn restored(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    _ = std::fs::remove_dir_all(sandbox.path("new"));
    sandbox.succeeds(&format!("restore {arguments} --data new"));
    assert_eq!(sandbox.json("check --data new")["orphans"], json!([]));
    sandbox.json("status --data new")["words"].as_object().unwrap().keys().cloned().collect()
}

fn rename(sandbox: &Sandbox, from: &str, to: &str) {
    std::fs::create_dir_all(sandbox.path(to).parent().unwrap()).unwrap();
    std::fs::rename(sandbox.path(from), sandbox.path(to)).unwrap();
}

#[test]
fn a_backup_is_told_of_a_later_withdrawal_which_then_needs_no_database() {
    let sandbox = Sandbox::with_corpus();
    collect(&sandbox, "");
    sandbox.succeeds("backup backups/monday");
    sandbox.succeeds("withdraw 0a7c2a8d");
    assert_eq!(restored(&sandbox, "backups/monday"), ["no"]);
    sandbox.succeeds("import in --data new");
    assert_eq!(sandbox.json("status --data new")["words"], json!({"no": 1}));
}

#[test]
fn a_backup_that_was_out_of_reach_gets_its_withdrawals_from_whatever_is_left() {
    let sandbox = Sandbox::new();
    collect(&sandbox, "");
    for copy in ["a", "b", "c", "d"] {
        sandbox.succeeds(&format!("backup {copy}"));
        rename(&sandbox, copy, &format!("disk-{copy}/monday"));
    }
    sandbox.succeeds("withdraw 0a7c2a8d");
    sandbox.succeeds("backup disk-b/tuesday");
    assert_eq!(restored(&sandbox, "disk-a/monday"), ["no", "sí"]);
    assert_eq!(restored(&sandbox, "disk-b/monday"), ["no"]);
    assert_eq!(restored(&sandbox, "disk-c/monday --withdrawals-from disk-b/tuesday"), ["no"]);
    sandbox.fails("restore disk-a/monday --withdrawals-from in --data new", "in is neither a backup nor");

    std::fs::remove_file(sandbox.path("sayso-data/sayso.db")).unwrap();
    assert!(sandbox.succeeds("restore disk-d/monday").contains("Left out 1 file"));
    assert_eq!(sandbox.json("status")["words"], json!({"no": 1}));
}

#[test]
fn a_withdrawal_of_unnamed_files_never_takes_those_that_were_imported_after_it() {
    let sandbox = Sandbox::with_corpus();
    sandbox.say("first/yes/one.wav", "yes").say("second/no/two.wav", "no").succeeds("import first");
    sandbox.succeeds("backup before");
    sandbox.succeeds("withdraw ffffffff");
    sandbox.succeeds("import second");
    sandbox.succeeds("backup after");
    sandbox.succeeds("restore before");
    assert_eq!(
        (sandbox.json("status")["words"].take(), sandbox.json("check")["intact"].take()),
        (json!({"no": 1}), json!(1))
    );
    assert_eq!(restored(&sandbox, "after"), ["no"]);
    assert!(restored(&sandbox, "before").is_empty());
}

#[test]
fn after_a_restore_an_export_gives_no_name_to_other_audio() {
    let sandbox = Sandbox::with_corpus();
    let import = |name: &str, voice, options: &str| {
        // Without a number of their own, they get the next one.
        let path = format!("{name}/yes/{name}.wav");
        sandbox.hum(&path, voice, 0.3, 500).succeeds(&format!("import {name}{options}"));
    };
    import("waiting", 1, " --data first");
    import("kept", 2, " --reviewed --data first");
    sandbox.succeeds("backup safe --data first");
    sandbox.succeeds("export out --data first");
    import("lost", 3, " --reviewed --data first");
    sandbox.succeeds("export out --data first");
    let kept = sandbox.samples("out/yes/ffffffff_nohash_0.wav");

    sandbox.succeeds("restore safe");
    sandbox.succeeds("export out --include-unreviewed");
    assert_eq!(sandbox.clips_in("out"), ["yes/ffffffff_nohash_0.wav", "yes/ffffffff_nohash_2.wav"]);
    assert_eq!(sandbox.samples("out/yes/ffffffff_nohash_0.wav"), kept);

    // This copy has given those names anew, in another folder.
    sandbox.succeeds("restore safe --data second");
    import("other", 4, " --reviewed --data second");
    sandbox.succeeds("export elsewhere --include-unreviewed --data second");
    let audio = || sandbox.clips_in("out").into_iter().map(|clip| (sandbox.samples(&format!("out/{clip}")), clip));
    let before: Vec<_> = audio().collect();
    sandbox.succeeds("export out --include-unreviewed --data second");
    assert_eq!(audio().filter(|(_, clip)| !clip.ends_with("_1.wav")).count(), 3);
    assert!(audio().all(|(samples, clip)| before.iter().all(|earlier| earlier.1 != clip || earlier.0 == samples)));
}

#[test]
fn what_a_killed_import_left_is_listed_and_removed() {
    let sandbox = Sandbox::new();
    collect(&sandbox, "");
    let unfinished = format!("clips/a69b9b3e/{}.wav#1", "0".repeat(64));
    sandbox.write(&format!("sayso-data/{unfinished}"), "half").write("sayso-data/clips/notes#1", "mine");
    assert_eq!(sandbox.json("check --remove-orphans")["orphans"], json!([unfinished]));
    assert!(!sandbox.path("sayso-data").join(unfinished).exists() && sandbox.path("sayso-data/clips/notes#1").exists());
}

#[test]
fn a_folder_is_opened_by_its_very_name() {
    let sandbox = Sandbox::new();
    sandbox.say("in/yes/0a7c2a8d_nohash_0.wav", "yes");
    for name in ["a%20b", "100%", "what?", "#1", "año"] {
        sandbox.succeeds(&format!("import in --data {name}"));
        assert!(sandbox.path(name).join("sayso.db").exists());
        sandbox.succeeds(&format!("backup {name}-backup --data {name}"));
        assert_eq!(restored(&sandbox, &format!("{name}-backup")), ["yes"]);
    }
}
