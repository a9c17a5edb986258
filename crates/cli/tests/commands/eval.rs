use serde_json::json;

use crate::sandbox::Sandbox;

fn test_set() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.say("set/left/a.wav", "left").say("set/left/b.wav", "yes").say("set/yes/a.wav", "yes");
    sandbox.say("set/_unknown_/a.wav", "window").hiss("set/_silence_/a.wav", 3);
    sandbox
}

const PREDICTIONS: &str =
    "left/a.wav,left\nleft/b.wav,left\nyes/a.wav,no\n_unknown_/a.wav,unknown\n_silence_/a.wav,_silence_\n";

#[test]
fn top_one_counts_by_class_and_writes_a_report_in_which_names_stay_text() {
    let sandbox = test_set();
    std::fs::rename(sandbox.path("set"), sandbox.path("<i>")).unwrap();
    let figures = sandbox.json("eval top-one <i> --report report.html");
    assert_eq!(
        json!([figures["test_set"], figures["accuracy"], figures["classes"]["left"]]),
        json!(["custom", 0.8, 0.5])
    );
    sandbox.fails("eval top-one <i> --split validation", "has no validation split");
    let report = std::fs::read_to_string(sandbox.path("report.html")).unwrap();
    assert!(report.contains("Confusion matrix") && report.contains("<polyline") && !report.contains("<i>"));
}

#[test]
fn predictions_score_the_same_however_they_were_saved() {
    let sandbox = test_set();
    let as_json = |line: &str| {
        line.split_once(',').map(|(file, label)| json!({"label": label, "file": format!("/x/set/{file}")}).to_string())
    };
    let files = [
        PREDICTIONS.to_owned(),
        format!("\u{feff}Our system\r\n\r\nFile;Label\r\n{}", PREDICTIONS.replace(',', ";").replace('\n', "\r\n;\r\n")),
        format!(
            "path\tprediction\n{}",
            PREDICTIONS.replace(',', "\t").replace('/', "\\").replace(".wav", ".flac").replace("\tleft", "\tLeft")
        ),
        PREDICTIONS.lines().filter_map(as_json).collect::<Vec<_>>().join("\n"),
    ];
    for file in files {
        let figures = sandbox.write("guesses", &file).json("eval top-one set --predictions guesses");
        assert_eq!(json!([figures["correct"], figures["classes"]["yes"]]), json!([4, 0.0]), "{file}");
    }
}

#[test]
fn a_missing_doubled_or_foreign_row_is_an_error() {
    let sandbox = test_set();
    let mistakes = [
        (PREDICTIONS.replace("yes/a.wav,no\n", ""), "1 of 5 clips have no row; the first is yes/a"),
        (format!("{PREDICTIONS}left/a.wav,up\n"), "line 6: left/a.wav already has a row, on line 1"),
        (format!("{PREDICTIONS}up/a.wav,up\n"), "line 6: up/a.wav is not in the test set"),
        (PREDICTIONS.replace(",no", ",nope"), "line 3: \"nope\" is not one of"),
    ];
    for (file, cause) in mistakes {
        sandbox.write("guesses", file).fails("eval top-one set --predictions guesses", cause);
    }
}

#[test]
fn a_dataset_is_rebuilt_into_balanced_classes_from_its_list() {
    let sandbox = Sandbox::new();
    let mut list = String::new();
    for (word, fixture, clips) in [("left", "left", 11), ("cat", "window", 5)] {
        for number in 0..clips {
            sandbox.say(&format!("data/{word}/{number}.wav"), fixture);
            list += &format!("{word}/{number}.wav\r\n");
        }
    }
    sandbox
        .say("data/left/training.wav", "yes")
        .hiss("data/_background_noise_/hiss.wav", 3)
        .write("data/testing_list.txt", &list);
    let figures = sandbox.json("eval top-one data --save saved");
    assert_eq!(
        json!([figures["test_set"], figures["clips"], figures["accuracy"]]),
        json!(["rebuilt", 11 + 2 + 2, 1.0])
    );
    assert_eq!(sandbox.json("eval top-one saved")["confusion"], figures["confusion"]);
    sandbox
        .write("data/testing_list.txt", list + "up/gone.wav")
        .fails("eval top-one data", "names up/gone, which is not there");
}

#[test]
fn another_systems_detections_get_the_figures_worked_out_by_hand() {
    let sandbox = Sandbox::new();
    sandbox.hiss("audio.wav", 12).write("labels.txt", "yes, 1000.000000\n_unknown_, 4000.5\nno, 7000\n");
    sandbox.write("found.csv", "time_ms,word\n2100,yes\n5000,go\n10500,no\n");
    let figures = sandbox.json("eval stream audio.wav labels.txt --detections found.csv");
    assert_eq!(
        figures["commands"]["counts"],
        json!({"labels": 2, "matched": 1, "correct": 1, "wrong": 1, "false_positives": 1})
    );
    assert_eq!(figures["paper"]["matched"], 2.0 / 3.0);
    sandbox.write("slip.txt", "yes., 1000").fails("eval stream audio.wav slip.txt", "line 1: \"yes.\" is not one of");
    let shifted = sandbox
        .write("found.csv", "yes;1100,5")
        .json("eval stream audio.wav labels.txt --detections found.csv --window-starts");
    assert_eq!(shifted["commands"]["correct"], 0.5);
    for (rows, cause) in [
        ("yes,2100\nyes,2100", "line 2 repeats line 1"),
        ("yes,99000", "after the end"),
        ("yes", "no `time_ms`"),
        ("yes.,2100", "is not one of"),
    ] {
        sandbox.write("found.csv", rows).fails("eval stream audio.wav labels.txt --detections found.csv", cause);
    }
}

#[test]
fn a_made_stream_is_reproducible_and_is_heard_as_labelled() {
    let sandbox = test_set();
    std::fs::remove_file(sandbox.path("set/left/b.wav")).unwrap();
    for name in ["a", "b"] {
        assert!(sandbox.run(&format!("eval make-stream set {name}.wav {name}.txt --minutes 1")).status.success());
    }
    assert_eq!(std::fs::read(sandbox.path("a.wav")).unwrap(), std::fs::read(sandbox.path("b.wav")).unwrap());
    sandbox.fails("eval make-stream set a.wav c.txt", "a.wav already exists");
    let figures = sandbox.json("eval stream a.wav a.txt");
    assert_eq!(
        json!([figures["seconds"], figures["paper"]["labels"], figures["commands"]["correct"]]),
        json!([60.0, 20, 1.0])
    );
    assert_eq!(sandbox.json("eval stream a.wav a.txt --detector paper")["paper"]["wrong"], 0.0);
}

#[test]
fn false_alarms_are_counted_by_the_hour_and_against_the_transcripts() {
    let sandbox = Sandbox::new();
    sandbox.say("talk/a.wav", "left").say("talk/b.wav", "left").hiss("talk/c.wav", 8);
    sandbox.write("texts.tsv", "a.wav\tTurn “left”—please\nb.wav\tThe leftover\nc.wav\tShh");
    let figures = sandbox.json("eval false-alarms talk --transcripts texts.tsv");
    let number = |name: &str| figures[name].as_f64().unwrap();
    assert_eq!(figures["false_alarms"], 2);
    assert!((number("per_hour") * number("hours") - 2.0).abs() < 1e-6);
    assert!((number("never_said_per_hour") * number("hours") - 1.0).abs() < 1e-6);
}

#[test]
fn times_in_seconds_or_with_points_between_thousands_are_refused_unless_they_give_their_unit() {
    let sandbox = Sandbox::new();
    sandbox.hiss("audio.wav", 12).write("labels.txt", "yes, 417.562\nno, 7000.125\n");
    let command = "eval stream audio.wav labels.txt --detections found.csv";
    for rows in ["yes,1.360", "yes,1.36\nno,8.1", "yes;1,36", "yes,2\nno,8", "yes,950\nno,8.100"] {
        sandbox.write("found.csv", rows).fails(command, "looks like seconds or thousands");
    }
    for rows in ["yes,1360\nno,8100", "yes,1.360 s\nno,8100ms", "yes;1,360s\nno;8,1 s"] {
        assert_eq!(sandbox.write("found.csv", rows).json(command)["commands"]["correct"], 1.0, "{rows}");
    }
    sandbox.write("labels.txt", "yes, 0.42\nno, 7").fails(command, "labels.txt: line 1: \"0.42\" would be 0.42 ms");
}

#[test]
fn the_35_words_are_measured_on_the_plain_list_and_labels_name_any_other_classes() {
    let sandbox = Sandbox::new();
    sandbox.say("data/left/a.wav", "left").say("data/cat/a.wav", "window").say("data/cat/training.wav", "yes");
    sandbox.write("data/testing_list.txt", "left/a.wav\ncat/a.wav").write("guesses", "left/a.wav,left\ncat/a.wav,dog");
    let figures = sandbox.json("eval top-one data --task 35 --predictions guesses");
    assert_eq!(json!([figures["test_set"], figures["classes"]]), json!(["listed", {"left": 1.0, "cat": 0.0}]));
    assert_eq!(figures["confusion"]["labels"].as_array().unwrap().len(), 35);
    sandbox.fails("eval top-one data --task 35", "the shipped model lacks these words of the task: zero, one,");

    sandbox.write("labels.txt", "\u{feff}0 Unknown\r\n\r\n1 left\r\n");
    assert_eq!(
        sandbox.json("eval top-one data --labels labels.txt")["classes"],
        json!({"left": 1.0, "_unknown_": 1.0})
    );
    sandbox.fails("classify data --labels labels.txt", "has its own labels");
}

#[test]
fn another_systems_window_scores_go_through_the_papers_detector_however_they_were_saved() {
    let sandbox = Sandbox::new();
    sandbox.hiss("audio.wav", 6).write("labels.txt", "yes, 1000\nno, 4000");
    let file = |header: &str, row: &dyn Fn(u32, f32) -> String| {
        let rows = (1000..6000).step_by(100).map(|ms| row(ms, if (1700..2400).contains(&ms) { 0.9 } else { 0.05 }));
        format!("{header}{}", rows.collect::<Vec<_>>().join("\n"))
    };
    let command = "eval stream audio.wav labels.txt --scores scores";
    let plain = file("time_ms,no,yes,_silence_\n", &|ms, yes| format!("{ms},0.05,{yes},{}", 0.95 - yes));
    for scores in [
        plain.clone(),
        format!("Our system\n{}", plain.replace(',', ";").replace('.', ",")),
        file(",yes,no,silence,ms\n", &|ms, yes| format!("7,{},-3,{},{ms}", yes.ln(), (0.95 - yes).ln())),
        file("", &|ms, yes| json!({"time_ms": ms, "scores": {"yes": yes, "no": 0, "silence": 1.0 - yes}}).to_string()),
    ] {
        let counts = json!({"labels": 2, "matched": 1, "correct": 1, "wrong": 0, "false_positives": 0});
        assert_eq!(sandbox.write("scores", &scores).json(command)["commands"]["counts"], counts, "{scores}");
    }
    assert_eq!(sandbox.json(&format!("{command} --window-starts"))["commands"]["correct"], 0.0);
    for (scores, cause) in [
        ("1000,0.1,0.9", "there is no header"),
        ("ms,yes,no\n1000,0,1\n2000,0,1", "at least every 250 ms"),
        ("ms,yes,no\n1000,0,1\n1000,0,1", "two rows have the time 1000 ms"),
        ("ms,yes,no\n1000,0,nan", "line 2: \"nan\" is not a score"),
        ("ms,yes,no\n1000,0", "line 2 has 2 cells for 3 columns"),
    ] {
        sandbox.write("scores", scores).fails(command, cause);
    }
}

#[test]
fn another_systems_false_alarms_are_matched_to_their_files() {
    let sandbox = Sandbox::new();
    sandbox.say("talk/x/a.wav", "left").hiss("talk/y/a.wav", 8);
    let command = "eval false-alarms talk --detections found";
    let found = sandbox.run("spot talk --json").stdout;
    assert_eq!(
        sandbox.write("found", found).json(command)["per_hour"],
        sandbox.json("eval false-alarms talk")["per_hour"]
    );
    let alarms = &sandbox.write("found", "C:\\audio\\y\\a.flac,go,7000\nx/a,_unknown_,900").json(command)["alarms"];
    assert_eq!(alarms, &json!([{"file": "talk/y/a.wav", "word": "go", "time_ms": 7000, "was_said": null}]));
    assert_eq!(sandbox.write("found", "file,word,time_ms\n").json(command)["false_alarms"], 0);
    for (rows, cause) in
        [("a.wav,go,900", "any of several"), ("z/a.wav,go,900", "is not among"), ("x/a.wav,go,7000", "after the end")]
    {
        sandbox.write("found", rows).fails(command, cause);
    }
}

#[test]
fn systems_are_compared_on_the_same_audio_with_intervals() {
    let sandbox = test_set();
    sandbox.write("guesses", PREDICTIONS.replace(",no", ",yes")).write("words.txt", "yes, 0");
    let command = "eval compare shipped guesses --clips set --speech set/left --stream set/yes/a.wav words.txt";
    let figures = sandbox.json(&format!("{command} --report report.html"));
    let counts = |key: &str| json!([0, 1].map(|system| &figures["systems"][system][key]["count"]));
    assert_eq!(
        json!(["top_one", "top_one_gain", "stream_correct", "false_alarms_per_hour"].map(counts)),
        json!([[4, 5], [null, 1], [1, null], [2, null]])
    );
    assert!(sandbox.read("report.html").contains("80.00% (37.55% to 96.38%)"));
}
