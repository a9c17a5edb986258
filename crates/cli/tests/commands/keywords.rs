use serde_json::json;

use crate::sandbox::Sandbox;

fn words(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    sandbox.json_lines(arguments).iter().map(|line| line["word"].as_str().unwrap().into()).collect()
}

#[test]
fn only_the_keywords_are_reported_however_the_list_is_typed() {
    let sandbox = Sandbox::new();
    sandbox.say("in/1.wav", "window").say("in/2.wav", "left").say("in/3.wav", "stop");
    for list in ["window,stop,next", "window;stop,", "window\r\nstop,STOP", "window --keywords stop"] {
        assert_eq!(words(&sandbox, &format!("spot in --keywords {list}")), ["window", "stop"]);
    }
    assert_eq!(words(&sandbox, "spot in --keywords Fenster=/wɪndoʊ/,Left"), ["Fenster", "Left"]);
}

#[test]
fn taught_words_are_heard_beside_them() {
    let sandbox = Sandbox::new();
    (0..3).for_each(|take| _ = sandbox.say(&format!("examples/halt/{take}.wav"), "stop"));
    sandbox.say("in/1.wav", "window").say("in/2.wav", "stop").succeeds("teach examples --output words.json");
    assert_eq!(words(&sandbox, "spot in --keywords window --words words.json"), ["window", "halt"]);
}

#[test]
fn a_bad_list_is_refused_with_the_word_and_a_doubtful_one_draws_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.say("a.wav", "window").fails("spot a.wav --keywords ,", "names no word");
    sandbox.fails("spot a.wav --keywords next,نعم", "\"نعم\" cannot be listened for");
    sandbox.fails("spot a.wav --keywords next=XX", "\"XX\" is not an English phoneme");
    let many: Vec<_> = (0..101).map(|number| number.to_string()).collect();
    sandbox.fails(&format!("spot a.wav --keywords {}", many.join(",")), "at most 100");
    let warnings = String::from_utf8(sandbox.run("spot a.wav --keywords three,tree,oh").stderr).unwrap();
    assert!(warnings.contains("\"tree\" sounds like \"three\"") && warnings.contains("\"oh\" is very short"));
}

#[test]
fn eval_measures_keywords_as_classes() {
    let sandbox = Sandbox::new();
    sandbox.say("set/window/a.wav", "window").say("set/stop/a.wav", "stop").say("set/left/a.wav", "left");
    let figures = sandbox.json("eval top-one set --keywords window,stop");
    assert_eq!(figures["classes"], json!({"window": 1.0, "stop": 1.0, "_unknown_": 1.0}));
    assert_eq!(sandbox.json("eval false-alarms set --keywords window")["false_alarms"], 1);
}
