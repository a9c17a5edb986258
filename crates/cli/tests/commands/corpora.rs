//! Corpora as other people keep them.

use serde_json::json;

use crate::sandbox::Sandbox;

/// Tones of 0.4 s, each of its own pitch, with a second's pause before and after each.
fn read_out(sandbox: &Sandbox, name: &str, tones: u16) {
    let tone = |voice: u16| (0..6400).map(move |n| 0.3 * (n as f32 * (0.1 + 0.01 * f32::from(voice))).sin());
    let samples: Vec<f32> = (0..tones).flat_map(|voice| [0.0; 16_000].into_iter().chain(tone(voice))).collect();
    sandbox.write(name, sayso_audio::wav::encode(&[samples, vec![0.0; 16_000]].concat()));
}

/// Each clip's word, and the name of its speaker.
fn who_said_what(sandbox: &Sandbox) -> Vec<String> {
    sandbox.succeeds("export out --include-unreviewed");
    let speakers = sandbox.succeeds("speakers");
    let said = |clip: String| {
        let (word, file) = clip.split_once('/').unwrap();
        let name = speakers.lines().find(|line| line.starts_with(&file[..8])).unwrap().split(',').nth(1).unwrap();
        format!("{word} {name}")
    };
    let mut all: Vec<_> = sandbox.clips_in("out").into_iter().map(said).collect();
    all.sort();
    all
}

#[test]
fn an_import_is_under_no_licence_until_it_is_given_one() {
    let sandbox = Sandbox::with_corpus();
    let printed = sandbox.say("in/yes/ana_nohash_0.wav", "yes").succeeds("import in --reviewed");
    assert!(printed.contains("licence of 1 clip is unknown"), "{printed}");
    sandbox.succeeds("export out");
    let documents = || ["LICENSE", "README.md", "manifest.csv"].map(|name| sandbox.read(&format!("out/{name}")));
    assert!(documents().iter().all(|text| text.contains("unknown") && !text.contains("CC BY")));
    assert!(!documents()[1].contains("collected with Sayso"));

    sandbox.succeeds("import in --licence CC0 --source Fieldwork");
    sandbox.succeeds("export out");
    assert!(documents().iter().all(|text| text.contains("CC0") && !text.contains("unknown")));
    assert!(documents()[1..].iter().all(|text| text.contains("Fieldwork")));
}

#[test]
fn only_the_speakers_fields_that_are_named_are_published_and_a_withdrawal_erases_them() {
    for table in [
        "speaker,Age,Home address,dialect\nAna,30-44,1 Main St,=north\nBo,,2 Side St,south\n",
        "\u{feff}Our speakers\r\n\r\nSpeaker;age;home address;DIALECT\r\nana;30-44;1 Main St;=north\r\n;;;\r\nBO;;2 Side St;south",
    ] {
        let sandbox = Sandbox::with_corpus();
        sandbox
            .say("in/yes/Ana_nohash_0.wav", "yes")
            .say("in/no/Bo_nohash_0.wav", "no")
            .write("in/speakers.csv", table);
        sandbox
            .fails("import in --speaker-fields gender", "no column \"gender\"; they have: age, dialect, home_address");
        let printed = sandbox.succeeds("import in --reviewed --speaker-fields age,dialect");
        assert!(printed.contains("not kept: home_address"), "{printed}");
        assert_eq!(who_said_what(&sandbox), ["no Bo", "yes Ana"]);
        let published = sandbox.read("out/speakers.csv");
        assert!(published.starts_with("speaker,split,clips,age,dialect\n") && published.contains(",1,30-44,'=north\n"));
        let everything = published + &sandbox.read("out/README.md") + &sandbox.read("out/manifest.csv");
        assert!(
            everything.contains("| dialect | south | 1 |")
                && !everything.contains("Ana")
                && !everything.contains("Main")
        );

        let speakers = sandbox.succeeds("speakers");
        sandbox.succeeds(&format!("withdraw {}", &speakers.lines().find(|line| line.contains("Ana")).unwrap()[..8]));
        sandbox.succeeds("import in --speaker-fields age,dialect");
        sandbox.succeeds("export out");
        assert!(!(sandbox.succeeds("speakers") + &sandbox.read("out/speakers.csv")).contains("north"));
    }
}

#[test]
fn a_dataset_gives_the_words_and_flat_names_are_read_by_a_pattern() {
    let sandbox = Sandbox::with_corpus();
    sandbox.say("tree/turn_left/1.wav", "left").say("tree/stop/1.wav", "stop").hiss("tree/_background_noise_/a.wav", 3);
    assert!(sandbox.succeeds("init words --from tree --language en").contains("from \"stop\" to \"turn left\""));
    sandbox.say("flat/Turn-Left_ana_1.wav", "left").say("flat/turn_left_bo_12.wav", "up").say("flat/stray.wav", "no");
    let printed = sandbox.succeeds("import flat --campaign words --names {word}_{speaker}_{n}");
    assert!(printed.contains("stray.wav: its name does not fit"), "{printed}");
    assert_eq!(who_said_what(&sandbox), ["turn_left ana", "turn_left bo"]);
    sandbox.fails("import flat --names {word}_{who}", "the pattern has {who}");
}

#[test]
fn a_table_names_the_words_and_the_speakers() {
    let common_voice = "client_id\tpath\tsentence\tage\nana\t1.mp3\t\"Yes\tteens\nbo\t2.mp3\tNo.\t\nbo\t9.mp3\tUp\t\n";
    let hugging_face =
        "file_name,label,speaker_id,split\nclips/1.wav,yes,ana,test\n./clips/2.wav,no,bo,train\nclips/9.wav,up,bo,\n";
    for (name, table, given) in [("dev.tsv", common_voice, "in/dev.tsv"), ("metadata.csv", hugging_face, "in")] {
        let sandbox = Sandbox::with_corpus();
        sandbox.say("in/clips/1.wav", "yes").say("in/clips/2.wav", "no").write(&format!("in/{name}"), table);
        let printed = sandbox.write("in/train.tsv", "").succeeds(&format!("import {given}"));
        assert!(printed.contains("not there: 9") && printed.contains("own splits are not kept"), "{printed}");
        assert_eq!(who_said_what(&sandbox), ["no bo", "yes ana"]);
    }
    Sandbox::new().write("in/list.csv", "a.wav,yes\n").fails("import in/list.csv", "with `file` and `word`");
}

#[test]
fn a_long_recording_is_cut_by_its_labels_or_at_its_pauses() {
    let audacity = "0,9\t1,5\tyes\r\n\\\t100\t4000\r\n2.3\t2.9\tNo\r\n";
    let praat = r#"File type = "ooTextFile"
        Object class = "TextGrid"
        xmin = 0
        xmax = 3.8
        tiers? <exists>
        size = 2
        item []:
            item [1]:
                class = "TextTier"
                name = "notes"
                xmin = 0
                xmax = 3.8
                points: size = 1
                points [1]:
                    number = 0.5
                    mark = "a ""cough"""
            item [2]:
                class = "IntervalTier"
                name = "Mary"
                xmin = 0
                xmax = 3.8
                intervals: size = 3
                0.9 1.5 "yes"
                1.5 2.3 ""
                2.3 2.9 "no""#;
    for (name, labels, cut) in [("ana.txt", audacity, "labels"), ("ana.TextGrid", praat, "labels"), ("x", "", "pauses")]
    {
        let sandbox = Sandbox::with_corpus();
        sandbox.write("words.csv", "yes\nno\n").succeeds("init words --words words.csv --language en");
        read_out(sandbox.write(&format!("in/{name}"), labels), "in/ana.wav", 2);
        read_out(&sandbox, "in/bo.wav", 3);
        let printed = sandbox.succeeds(&format!("import in --campaign words --cut {cut}"));
        assert!(printed.contains(if cut == "labels" { "bo.wav: no .TextGrid" } else { "bo.wav: it has 3 stretches" }));
        assert_eq!(who_said_what(&sandbox), ["no ana", "yes ana"]);
        let rises =
            |clip| sandbox.samples(&format!("out/{clip}")).windows(2).filter(|two| two[0] < 0 && two[1] >= 0).count();
        assert_eq!(sandbox.clips_in("out").iter().map(rises).map(|rises| rises / 10).collect::<Vec<_>>(), [11, 10]);
    }
}

#[test]
fn what_people_have_reviewed_is_kept_unless_it_holds_no_sound_and_the_rest_is_told_in_few_lines() {
    let sandbox = Sandbox::with_corpus();
    sandbox.hum("in/one/a_nohash_0.wav", 1, 0.002, 300).hum("in/two/a_nohash_0.wav", 1, 0.0, 300);
    sandbox.write("in/six/a_nohash_0.wav", sayso_audio::wav::encode(&[0.2, -0.2].repeat(1600)));
    (0..40).for_each(|number| _ = sandbox.hum(&format!("in/_background_noise_/{number}.wav"), number, 0.1, 100));
    let printed = sandbox.succeeds("import in --reviewed --licence CC0");
    assert!(printed.lines().count() == 3 && printed.contains("and 39 more: the audio is too short"), "{printed}");
    assert!(
        printed.contains("exports leave out: 1 too quiet") && sandbox.succeeds("export out").contains("1 too quiet")
    );
    assert_eq!(sandbox.json("status")["verdicts"]["accepted"], json!(2));
}
