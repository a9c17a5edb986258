use sayso_campaign::{Campaign, Word};

use crate::sandbox::Sandbox;

fn campaign(list: impl AsRef<[u8]>) -> Campaign {
    let sandbox = Sandbox::new();
    sandbox.write("words", list).succeeds("init mine --words words --language es");
    Campaign::from_toml(&sandbox.read("mine/campaign.toml")).unwrap()
}

fn prompts(list: &str) -> Vec<String> {
    campaign(list).words.into_iter().map(|word| word.prompt).collect()
}

#[test]
fn a_table_gives_the_same_words_however_it_was_saved() {
    let clean = "prompt,label,spellings,takes,goal,distractor\nsí,yes,\"zi, ci\",3,1000,no\ngato,,,1,,yes\n";
    let words = campaign(clean).words;
    let spellings = vec!["zi".into(), "ci".into()];
    assert_eq!(
        words[0],
        Word { label: "yes".into(), prompt: "sí".into(), takes: 3, spellings, goal: 1000, distractor: false }
    );
    assert_eq!((&*words[1].label, words[1].takes, words[1].distractor), ("gato", 1, true));

    let saved = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
 format!("```csv\n{clean}Total,,,4,1000,\n```\n"),
        clean.split_once('\n').unwrap().1.into(),
        "Mis palabras;;\n;;\nWord;Takes;Label;Other spellings;Goal;Distractor;Notes\nsi\u{301};3,0;yes;zi, ci;1.000;FALSE;\n\ngato;1;;;;x;miau\n".into(),
        "sep=|\n word | label | spellings | takes | goal | distractor \rsí|yes|zi/ci|3|1,000|\rgato|||1||1".into(),
    ];
    saved.iter().for_each(|list| assert_eq!(campaign(list).words, words, "{list}"));
    let utf16 = format!("\u{feff}{}", clean.replace(',', "\t").replace("\t ", ", "));
    assert_eq!(campaign(utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).words, words);
}

#[test]
fn a_plain_list_keeps_its_phrases_and_its_signs() {
    assert_eq!(prompts("sí, por favor\n\nno, gracias\n"), ["sí, por favor", "no, gracias"]);
    assert_eq!(prompts("Word\nup\nword\n1\n"), ["up", "word", "1"]);
    assert_eq!(prompts("up\nword\n"), ["up", "word"]);
    assert_eq!(prompts("di \"hola\"\n<b>a\\b</b>\n"), ["di \"hola\"", "<b>a\\b</b>"]);
    assert_eq!(prompts("open\nsave\n\nfolder\nword\n"), ["open", "save", "folder", "word"]);
    assert_eq!(prompts("yes\nwait; I need help\nstop\n"), ["yes", "wait; I need help", "stop"]);
    assert_eq!(prompts("# Mine\n1. yes\n2) no\n"), ["yes", "no"]);
    assert_eq!(prompts("prompt,spellings\ntwo,to;too\nright,write;rite\n"), ["two", "right"]);
    assert_eq!(campaign("up,2\ndown,3\n").prompts(), 5);
}

#[test]
fn the_terms_are_in_the_campaigns_language_and_a_phrase_gets_a_longer_clip() {
    let words = campaign("sí\n");
    assert!(words.consent.contains("CC BY 4.0") && words.consent != Campaign::speech_commands().consent);
    assert_eq!((words.timings.clip_ms, campaign("enciende la luz de la cocina\n").timings.record_ms), (1000, 3500));
}

#[test]
fn a_mistake_is_named_with_its_line_and_nothing_is_written() {
    let mistakes: [(&[u8], &str); 9] = [
        (b"prompt,spellings\nyes,\"yeah\nno,nope\n", "line 2: a quotation mark is never closed"),
        ("sí\n\nno\nSí\n".as_bytes(), "words: line 4: \"Sí\" would share a folder with \"sí\" on line 1"),
        (b"word,takes\nup,5\n\ndown,five\n", "line 4: `takes` is \"five\""),
        (b"word,takes\nyes, please,5\n", "line 2 has more cells than the header"),
        (b"palabra;tomas\nuno;5\n", "line 1: the second column mixes text and numbers"),
        (b"yes, no, up\n", "line 1 is the only one"),
        (b"up\n???\n", "line 2: \"???\" cannot name a folder"),
        (b"s\xed\n", "not Unicode text"),
        (b"\n\n", "there are no words"),
    ];
    let sandbox = Sandbox::new();
    for (list, cause) in mistakes {
        sandbox.write("words", list).fails("init mine --words words --language es", cause);
    }
    sandbox.write("words", "up\n").fails("init mine --words words --language Spanish", "not a language tag");
    assert!(!sandbox.path("mine").exists());
    sandbox.succeeds("init mine --words words --language sw");
    sandbox.fails("init mine --words words --language sw", "exists already");
}
