use proptest::prelude::*;
use sayso_pronounce::{Error, MAX_PHONEMES, Phoneme, Pronunciation};

use crate::seeded;

fn parsed(text: &str) -> Result<String, Error> {
    text.parse::<Pronunciation>().map(|each| each.to_string())
}

#[test]
fn phonemes_are_indexed_in_alphabetical_order_and_fifteen_are_vowels() {
    assert!(Phoneme::ALL.map(Phoneme::name).is_sorted());
    assert!(Phoneme::ALL.iter().map(|phoneme| phoneme.index()).eq(0..39));
    assert_eq!(Phoneme::ALL.iter().filter(|phoneme| phoneme.is_vowel()).count(), 15);
}

#[test]
fn arpabet_is_read_as_people_type_it() {
    for typed in ["N EH K S T", " n  eh1\tk s t\n", "N-EH1-K-S-T", "[N, EH, K, S, T]", "/n eh k s t/", "N EH1 K S T ."]
    {
        assert_eq!(parsed(typed).unwrap(), "N EH K S T", "{typed}");
    }
}

#[test]
fn ipa_is_read_as_dictionaries_print_it() {
    for (ipa, arpabet) in [
        ("/nekst/", "N EH K S T"),
        ("nɛkst", "N EH K S T"),
        ("/ˈdʒɑːr.vɪs/", "JH AA R V IH S"),
        ("[ˈd͡ʒɑɹvɪs]", "JH AA R V IH S"),
        ("/kəmˈpjuː.t̬ɚ/", "K AH M P Y UW T ER"),
        ("/ˈtaɪmə(r)/", "T AY M ER"),
        ("/ˈzɪərəʊ/", "Z IH R OW"),
        ("/ˈbʌtn̩/", "B AH T AH N"),
        ("/ˈnʌt.ʃel/", "N AH T SH EH L"),
        ("/əˈraʊnd/", "AH R AW N D"),
        ("/heɪ ˈsɪɹi/", "HH EY | S IH R IY"),
    ] {
        assert_eq!(parsed(ipa).unwrap(), arpabet, "{ipa}");
    }
}

#[test]
fn a_bad_pronunciation_is_refused_with_its_cause() {
    for (typed, symbol) in [("N EH X T", "X"), ("next", "next"), ("[N EH X T]", "X"), ("/ʁuʒ/", "ʁ")] {
        assert_eq!(parsed(typed), Err(Error::UnknownSymbol(symbol.into())));
    }
    for typed in ["", " | ", "//", "/ˈ/"] {
        assert_eq!(parsed(typed), Err(Error::Empty), "{typed}");
    }
    assert!(parsed(&"AH ".repeat(MAX_PHONEMES)).is_ok());
    assert_eq!(parsed(&"AH ".repeat(MAX_PHONEMES + 1)), Err(Error::TooManyPhonemes));
}

#[test]
fn a_respelling_reads_as_english() {
    for (arpabet, plain) in [
        ("N EH K S T", "nekst"),
        ("S T AA R T | T AY M ER", "start ty-mer"),
        ("AH L EH K S AH", "uh-lek-suh"),
        ("K AH M P Y UW T ER", "kum-pyoo-ter"),
        ("S EH V AH N", "sev-un"),
        ("AY | TH IH NG K", "eye think"),
        ("HH M", "hm"),
    ] {
        assert_eq!(arpabet.parse::<Pronunciation>().unwrap().respelling(), plain);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn what_is_shown_parses_back_and_has_a_syllable_for_each_vowel(phonemes in prop::collection::vec(prop::sample::select(&Phoneme::ALL[..]), 1..20)) {
        let shown = phonemes.iter().map(|phoneme| phoneme.name()).collect::<Vec<_>>().join(" ");
        let pronunciation: Pronunciation = shown.parse().unwrap();
        prop_assert_eq!(pronunciation.phonemes(), &phonemes);
        prop_assert_eq!(pronunciation.to_string(), shown);
        let vowels = phonemes.iter().filter(|phoneme| phoneme.is_vowel()).count();
        prop_assert_eq!(pronunciation.respelling().split('-').count(), vowels.max(1));
    }

    #[test]
    fn any_typing_is_a_pronunciation_or_an_error(typed in "/?([a-eəɪʊrtʃːˈ\u{329} |]{0,12}|.{0,4})/?") {
        if let Ok(shown) = parsed(&typed) {
            prop_assert_eq!(parsed(&shown), Ok(shown));
        }
    }
}
