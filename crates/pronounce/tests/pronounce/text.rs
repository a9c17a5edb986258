use proptest::prelude::*;
use sayso_pronounce::{Error, MAX_CHARACTERS, MAX_PRONUNCIATIONS};

use crate::{PRONOUNCER, seeded};

/// Without the breaks between words, which are not heard.
fn said(text: &str) -> Vec<String> {
    PRONOUNCER.pronounce(text).unwrap().iter().map(|each| each.to_string().replace(" |", "")).collect()
}

#[track_caller]
fn assert_said_alike(pairs: &[(&str, &str)]) {
    for (typed, plain) in pairs {
        assert_eq!(said(typed)[0], said(plain)[0], "{typed}");
    }
}

#[test]
fn common_words_are_said_as_the_dictionary_has_them_and_no_other_way() {
    for (word, arpabet) in [
        ("back", "B AE K"),
        ("start timer", "S T AA R T T AY M ER"),
        ("volume up", "V AA L Y UW M AH P"),
        ("colonel", "K ER N AH L"),
        ("eight", "EY T"),
        ("women", "W IH M AH N"),
    ] {
        assert_eq!(said(word), [arpabet]);
    }
}

#[test]
fn a_word_with_variants_has_them_all() {
    assert_eq!(said("read"), ["R EH D", "R IY D"]);
    assert_eq!(said("zero"), ["Z IH R OW", "Z IY R OW"]);
    assert_eq!(said("tomato"), ["T AH M EY T OW", "T AH M AA T OW"]);
}

#[test]
fn weak_forms_are_only_offered_before_another_word() {
    for (word, strong) in [("next", "N EH K S T"), ("and", "AE N D"), ("to", "T UW"), ("a", "EY")] {
        assert_eq!(said(word), [strong]);
    }
    assert!(said("next slide").contains(&"N EH K S S L AY D".into()));
    assert_eq!(said("set a timer")[0], "S EH T AH T AY M ER");
    assert_eq!(said("plan a"), ["P L AE N EY"]);
}

#[test]
fn names_and_made_up_words_are_said_as_english() {
    for (word, arpabet) in [
        ("alexa", "AH L EH K S AH"),
        ("jarvis", "JH AA R V IH S"),
        ("snowboy", "S N OW B OY"),
        ("blorp", "B L AO R P"),
        ("flimble", "F L IH M B AH L"),
    ] {
        assert!(said(word).contains(&arpabet.into()), "{word}: {:?}", said(word));
    }
}

#[test]
fn numbers_are_read_as_words() {
    assert_said_alike(&[
        ("0", "zero"),
        ("7", "seven"),
        ("21", "twenty one"),
        ("100", "one hundred"),
        ("1,024", "one thousand twenty four"),
        ("2000000", "two million"),
        ("1984", "nineteen eighty four"),
        ("007", "zero zero seven"),
        ("3rd", "third"),
        ("12TH", "twelfth"),
        ("20th", "twentieth"),
        ("21st", "twenty first"),
        ("2.5", "two point five"),
        (".5", "point five"),
        ("-5", "minus five"),
        ("7:05", "seven oh five"),
        ("7:00", "seven o'clock"),
        ("80s", "eighties"),
        ("50%", "fifty percent"),
        ("1, 2,3.", "one two three"),
        ("5stars", "five stars"),
        ("mp3", "em pee three"),
        ("R2-D2", "are two dee two"),
    ]);
}

#[test]
fn a_number_has_each_of_its_usual_readings() {
    for (number, reading) in [
        ("room 101", "room one oh one"),
        ("room 101", "room one hundred and one"),
        ("100", "a hundred"),
        ("911", "nine one one"),
        ("007", "oh oh seven"),
        ("2.0", "two point oh"),
    ] {
        assert!(said(number).contains(&said(reading)[0]), "{reading}: {:?}", said(number));
    }
}

#[test]
fn case_punctuation_and_accents_change_nothing() {
    for (typed, plain) in [
        ("NEXT", "next"),
        ("GO UP", "go up"),
        ("hELLO", "hello"),
        ("\u{feff} “Hey,\u{a0}Marvin!”\r\n", "hey marvin"),
        ("volume_up", "volume up"),
        ("volume‑up", "volume up"),
        ("don’t", "don't"),
        ("don´t", "don't"),
        ("'stop'", "stop"),
        ("Café", "cafe"),
        ("cafe\u{301}", "cafe"),
        ("Łódź", "lodz"),
        ("Nguyễn", "nguyen"),
    ] {
        assert_eq!(said(typed), said(plain), "{typed}");
    }
}

#[test]
fn initials_and_letters_are_spelt_out() {
    assert_said_alike(&[
        ("OK", "okay"),
        ("tv", "tea vee"),
        ("TVs", "tea vee's"),
        ("USB", "you ess bee"),
        ("GPU", "gee pee you"),
        ("hdmi", "H D M I"),
        ("AI", "A.I."),
        ("US", "you ess"),
        ("b", "bee"),
        ("Q", "queue"),
    ]);
    assert_eq!(said("TV").len(), 1);
    assert!(said("LED on").contains(&said("L.E.D. on")[0]));
    assert!(said("gpu").contains(&said("GPU")[0]));
}

#[test]
fn compounds_are_said_as_their_parts() {
    assert_said_alike(&[
        ("JarvisBot", "jarvis bot"),
        ("ChatGPT", "chat G P T"),
        ("USBPort", "USB port"),
        ("iPad", "eye pad"),
        ("x-ray", "ex ray"),
        ("McDonald", "mcdonald"),
        ("rock & roll", "rock and roll"),
    ]);
    assert_eq!(said("Wi-Fi")[0], "W AY F AY");
}

#[test]
fn a_possessive_ends_as_its_last_sound_demands() {
    assert_eq!([said("cat's"), said("dog's"), said("Max's")], [["K AE T S"], ["D AO G Z"], ["M AE K S IH Z"]]);
}

#[test]
fn text_that_cannot_be_said_is_refused_with_its_cause() {
    for (text, error) in [
        ("", Error::Empty),
        (" ?! -' ", Error::Empty),
        ("hey Алиса", Error::Unreadable('А')),
        ("你好", Error::Unreadable('你')),
        ("go 👍", Error::Unreadable('👍')),
        ("C#", Error::Unreadable('#')),
        ("2×2", Error::Unreadable('×')),
        (&"a".repeat(MAX_CHARACTERS + 1), Error::TooManyCharacters),
        (&"7".repeat(MAX_CHARACTERS), Error::TooManyPhonemes),
    ] {
        assert_eq!(PRONOUNCER.pronounce(text), Err(error), "{text}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_text_gives_an_error_or_a_few_pronunciations_that_parse_back(text in "([0-9]{1,11}|[a-zA-Z]{1,3}|[-'.,: ]|'s|th|é){0,8}.?") {
        if let Ok(all) = PRONOUNCER.pronounce(&text) {
            prop_assert!((1..=MAX_PRONUNCIATIONS).contains(&all.len()));
            for each in all {
                prop_assert_eq!(each.to_string().parse(), Ok(each));
            }
        }
    }

    #[test]
    fn any_letters_can_be_said(word in "[a-z]{1,16}") {
        prop_assert!(PRONOUNCER.pronounce(&word).is_ok());
    }
}
