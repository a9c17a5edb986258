use sayso_campaign::{Campaign, Word, texts};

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
fn a_table_may_have_the_digits_separators_and_direction_marks_of_its_script() {
    let saved = [
        "نعم,٣\nلا,٢\n",
        "نعم؛3\nلا؛2\n",
        "نعم، ۳\nلا، ۲\n",
        "نعم，３\nلا,2\n",
        "prompt，takes\nنعم，3\nلا，2\n",
        "prompt؛spellings؛takes\nنعم؛أجل، بلى؛٣\nلا؛؛٢\n",
        "\u{200e}prompt,takes\n\u{202b}نعم\u{202c},\u{200f}3\n\u{200f}\n\u{200f}\"لا\",2\u{200e}\n",
    ];
    for list in saved {
        let words: Vec<_> =
            campaign(list).words.into_iter().map(|word| (word.label, word.prompt, word.takes)).collect();
        assert_eq!(words, [("نعم".into(), "نعم".into(), 3), ("لا".into(), "لا".into(), 2)], "{list}");
    }
    assert_eq!(prompts("你好，世界\n开灯，谢谢\n"), ["你好，世界", "开灯，谢谢"]);
    assert_eq!(prompts("prompt\n嘿，Sayso\n"), ["嘿，Sayso"]);
    assert_eq!(prompts("你好，世界,3\n是,2\n"), ["你好，世界", "是"]);
    assert_eq!(prompts("١. می\u{200c}روم\n٢. نه\n"), ["می\u{200c}روم", "نه"]);
}

#[test]
fn a_row_or_a_cell_that_could_mean_two_things_is_asked_about() {
    let doubtful = [
        ("الكلمة,المجلد,عدد المرات\nنعم,yes,3\nلا,no,2\n", "text above numbers"),
        ("Arabic,English\nنعم,yes\nلا,no\n", "line 1: \"Arabic, English\" may be a header"),
        ("العربية,الإنجليزية\nنعم,yes\n", "another script"),
        ("Español,Inglés\nsí,yes\nno,no\n", "it alone has capitals"),
        ("palabra\nuno\ndos\n", "line 1: \"palabra\" may be a header"),
        ("是，yes\n否，no\n", "line 1: \"是，yes\" may be one cell or two"),
        ("prompt,label,takes\n是,yes,3\n否,no，2\n", "line 3: \"no，2\" may be one cell or two"),
    ];
    let sandbox = Sandbox::new();
    for (list, cause) in doubtful {
        sandbox.write("words", list).fails("init mine --words words --language ar", cause);
    }
    assert_eq!(prompts("prompt\npalabra\nuno\n"), ["palabra", "uno"]);
    assert_eq!(prompts("نعم,yes\nلا,no\n"), ["نعم", "لا"]);
}

#[test]
fn a_language_is_known_by_its_three_letters_too() {
    let sandbox = Sandbox::new();
    sandbox.write("words", "نعم\n").succeeds("init mine --words words --language ARA_EG");
    let campaign = Campaign::from_toml(&sandbox.read("mine/campaign.toml")).unwrap();
    assert_eq!((&*campaign.language, &campaign.title), ("ar-EG", &texts::shipped("ar").unwrap()["init.title"]));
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
