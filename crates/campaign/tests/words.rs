#![cfg(feature = "file")]

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sayso_campaign::{Campaign, Word, accepted_keys, is_label, label_for, match_key, texts};

#[test]
fn an_answer_matches_whatever_its_case_spacing_punctuation_and_keyboard() {
    let alike = [
        ("en", "  Zoom  In!", "zoomin"),
        ("es", "¡SI\u{301}!", "sí"),
        ("en", "２", "2"),
        ("en", "„bed“", "bed"),
        ("en", "「left」…", "left"),
        ("en", "covid-19", "Covid 19"),
        ("de", "STRASSE", "Straße"),
        ("el", "οδος σ", "ΟΔΟΣΣ"),
        ("en", "İKİ", "iki"),
        ("en", "ışık", "Işık"),
        ("tr-TR", "IŞIK", "ışık"),
        ("tr", "MİLLÎ", "millî"),
        ("uk", "м'яч", "мʼяч"),
        ("uz", "o`t", "oʻt"),
        ("en", "don´t", "don’t"),
        ("ro", "şi ţară", "Și țară"),
        ("fa", "يك", "یک"),
        ("fa", "می روم", "می\u{200c}روم"),
        ("ar", "\u{200f}نعـــم؟", "نعم"),
        ("hi", "हाँ|", "हाँ।"),
        ("ar", "١٫٥", "1,5"),
        ("en", "1,000", "1000"),
        ("en", "1, 2, 3", "१ २ ३"),
        ("en", "½", "1/2"),
        ("en", "−5", "-5"),
    ];
    for (language, typed, word) in alike {
        assert_eq!(match_key(typed, language), match_key(word, language));
    }
}

#[test]
fn accents_and_the_signs_within_a_number_count() {
    let unlike = [
        ("es", "si", "sí"),
        ("es", "ano", "año"),
        ("en", "kir", "kır"),
        ("tr", "KIR", "kir"),
        ("hi", "हा", "हाँ"),
        ("ar", "على", "علي"),
        ("ja", "ビル", "ビール"),
        ("en", "15", "1.5"),
        ("en", "1.2", "1/2"),
        ("en", "5", "-5"),
        ("en", "5", ".5"),
    ];
    for (language, typed, word) in unlike {
        assert_ne!(match_key(typed, language), match_key(word, language));
    }
}

#[test]
fn a_label_or_a_prompt_without_its_vowel_points_counts_unless_it_may_be_another_word() {
    let words = [("si", "sí"), ("if", "si"), ("yes", "نَعَم"), ("flag", "عَلَم"), ("science", "عِلْم")]
        .map(|(label, prompt)| Word { label: label.into(), prompt: prompt.into(), ..Word::default() });
    let accepted = accepted_keys(&words, "ar");
    let words_for =
        |typed| accepted.iter().filter(|(_, key)| key == typed).map(|(label, _)| *label).collect::<Vec<_>>();
    assert_eq!(["si", "if", "نعم", "علم"].map(words_for), [vec!["if"], vec!["if"], vec!["yes"], vec![]]);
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
    fn a_word_in_any_script_matches_itself_in_capitals_and_in_quotation_marks(word in "[\\p{Latin}\\p{Greek}\\p{Cyrillic}\\p{Arabic}\\p{Han}&&\\p{Ll}\\p{Lo}&&[^ı]]{1,8}") {
        prop_assert_eq!(match_key(&format!("\u{2067}« {} »", word.to_uppercase()), "en"), match_key(&word, "en"));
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
