#![cfg(feature = "file")]

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sayso_campaign::{Campaign, essence, is_label, label_for, texts};

#[test]
fn an_answer_matches_whatever_its_case_spacing_and_form_but_not_without_its_accent() {
    let alike = [("  Zoom  In!", "zoomin"), ("SI\u{301}", "sí"), ("２", "2"), ("İKİ", "iki"), ("\u{200f}نعم", "نعم")];
    assert!(alike.iter().all(|(typed, word)| essence(typed) == essence(word)));
    assert!(
        [("si", "sí"), ("ano", "año"), ("kir", "kır"), ("हा", "हाँ")]
            .iter()
            .all(|(typed, word)| essence(typed) != essence(word))
    );
}

#[test]
fn a_label_is_made_from_what_a_folder_can_be_called() {
    let labels = ["¿Qué tal?", "=SUM(A1)", "../up", "con", "हाँ", "<b>", "???"].map(label_for);
    let expected = [Some("¿Qué tal"), Some("SUM(A1)"), Some("up"), Some("con_"), Some("हाँ"), Some("b"), None];
    assert_eq!(labels.each_ref().map(Option::as_deref), expected);
}

#[test]
fn each_shipped_language_has_every_text_and_says_that_a_machine_translated_it() {
    for language in ["es", "ar", "zh"] {
        let file = std::fs::read_to_string(format!("../../assets/texts/{language}.json")).unwrap();
        let translated = texts::checked(&file).unwrap();
        let english = texts::english();
        let missing: Vec<_> =
            english.keys().filter(|key| !key.ends_with(".one") && !translated.contains_key(*key)).collect();
        assert!(missing.is_empty(), "{language} lacks {missing:?}");
        assert!(!translated["language.note"].is_empty());
    }
}

#[test]
fn a_mistake_in_a_campaigns_own_texts_is_named_with_its_line() {
    let mistake = |entry| texts::checked(&format!("{{\n{entry}\n}}")).unwrap_err();
    assert!(mistake(r#""bak": "Zurück""#).starts_with(r#"line 2: the page has no text called "bak""#));
    assert!(mistake(r#""review.send": "{zahl} senden""#).starts_with(r#"line 2: "review.send" lacks {n}"#));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_campaign_file_with_any_slip_is_whole_or_is_refused_with_one_of_its_lines(place: prop::sample::Index, lost in 0..12usize, typed in "\\PC{0,4}") {
        let mut file: Vec<char> = include_str!("../../../assets/campaign.toml").chars().collect();
        let start = place.index(file.len());
        file.splice(start..file.len().min(start + lost), typed.chars());
        let file = String::from_iter(file);
        match Campaign::from_toml(&file) {
            Ok(campaign) => prop_assert!(campaign.words.iter().all(|word| is_label(&word.label))),
            Err(error) => prop_assert!(error.line <= file.lines().count() + 1),
        }
    }

    #[test]
    fn a_label_made_from_any_text_is_one_plain_path_component(text in "[./\\\\=_ a-c\\PC]{0,80}") {
        if let Some(label) = label_for(&text) {
            prop_assert!(is_label(&label));
            let components: Vec<_> = std::path::Path::new(&label).components().collect();
            prop_assert_eq!(components, [std::path::Component::Normal(label.as_ref())]);
        }
    }
}
