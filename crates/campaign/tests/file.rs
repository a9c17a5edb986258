#![cfg(feature = "file")]

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use sayso_campaign::{Campaign, Receipt, Split, is_label};

const FILE: &str = r#"title = "Palabras"
language = "es"
licence = "CC0"
consent = """
Primero.
Segundo."""
words = [
    { label = "sí" },
    { label = "si", takes = 2 },
]
"#;

#[test]
fn the_default_campaign_is_the_papers() {
    let campaign = Campaign::speech_commands();
    assert_eq!((campaign.words.len(), campaign.prompts()), (35, 135));
    assert_eq!((campaign.timings.record_ms, campaign.timings.pause_ms), (1500, 1000));
}

#[test]
fn line_endings_and_unicode_form_change_nothing() {
    let clean = Campaign::from_toml(FILE).unwrap();
    assert_eq!(Campaign::from_toml(&FILE.replace('\n', "\r\n").replace('í', "i\u{301}")).unwrap(), clean);
}

#[test]
fn only_the_terms_and_the_licence_make_a_new_version() {
    let version = |from, to| Campaign::from_toml(&FILE.replace(from, to)).unwrap().consent_version;
    let original = version("takes = 2", "takes = 2");
    assert_eq!(version("takes = 2", "takes = 3"), original);
    assert_ne!(version("Segundo", "Tercero"), original);
    assert_ne!(version("CC0", "CC BY 4.0"), original);
}

#[test]
fn the_terms_name_the_licence_that_is_recorded_or_are_refused() {
    let with = |term| Campaign::from_toml(&FILE.replace("Segundo.", term)).unwrap();
    assert_eq!(with("Bajo {licence}."), with("Bajo CC0."));
    assert!(with("Bajo CC0.").check_licence().is_ok() && with("Libres.").check_licence().is_ok());
    assert!(with("Bajo CC BY 4.0.").check_licence().is_err());
}

#[test]
fn a_clip_can_be_as_long_as_the_longest_take() {
    let timings = Campaign::from_toml(&format!("{FILE}[timings]\nclip_ms = 20000")).unwrap().timings;
    assert_eq!((timings.clip_ms, timings.record_ms), (20_000, 19_000));
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let mistakes = [
        (r#""si""#, r#""SÍ""#, "line 9: \"SÍ\" and \"sí\" would share a folder"),
        (r#""si""#, r#""../si""#, "line 9: \"../si\" cannot name a folder"),
        ("takes", "taks", "line 9: unknown field `taks`"),
        ("takes = 2", "takes = 3000", "line 7: the words add up to 3005 takes"),
        ("]\n", "]\n[timings]\nrecord_ms = 15\n", "line 12: `record_ms` must be"),
        ("]\n", "]\n[timings]\nclip_ms = 3000\nrecord_ms = 1500\n", "line 13: `record_ms` must be from 3000"),
        (r#""si""#, r#""=1+1""#, "line 9: \"=1+1\" cannot name a folder"),
        (r#""es""#, r#""Spanish""#, "line 2: \"Spanish\" is not a language tag"),
        ("Primero.\nSegundo.", " ", "line 4: `consent` is empty"),
    ];
    for (from, to, expected) in mistakes {
        let message = Campaign::from_toml(&FILE.replace(from, to)).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn a_receipt_is_read_as_people_type_it() {
    let read = |typed: &str| Receipt::try_from(typed.to_owned()).map(|receipt| receipt.to_string());
    assert_eq!(read(" 7k2m qx9d–4Otl ").as_deref(), Ok("7K2M-QX9D-40T1"));
    assert!(read("7K2M-QX9D").is_err());
}

#[test]
#[ignore = "it needs SAYSO_CORPUS"]
fn the_split_reproduces_the_official_lists() {
    let corpus = std::env::var("SAYSO_CORPUS").unwrap();
    for (split, clips) in [(Split::Validation, 9981), (Split::Testing, 11_005)] {
        let list = std::fs::read_to_string(format!("{corpus}/official-lists/{}_list.txt", split.name())).unwrap();
        assert_eq!(list.lines().filter(|line| Split::of(line.split_once('/').unwrap().1) == split).count(), clips);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_mistyped_file_gives_a_campaign_that_can_run_or_one_of_its_lines(
        slips in prop::collection::vec((any::<Index>(), 0..3usize, r#"([\n"=,./{}\[\]-]|[0-9]{1,10}|\PC)?"#), 1..4),
    ) {
        let mut text: Vec<char> = format!("{FILE}[timings]\nclip_ms = 1000\n").chars().collect();
        for (place, dropped, typed) in slips {
            let place = place.index(text.len() - dropped);
            text.splice(place..place + dropped, typed.chars());
        }
        let text = String::from_iter(text);
        match Campaign::from_toml(&text) {
            Ok(campaign) => prop_assert!(campaign.prompts() > 0 && campaign.words.iter().all(|word| is_label(&word.label))),
            Err(error) => prop_assert!((1..=text.split('\n').count()).contains(&error.line)),
        }
    }
}
