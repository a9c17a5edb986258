use proptest::{prelude::*, sample::Index};
use sayso_pronounce::{Error, Pronouncer};

use crate::{DATA, seeded};

const HEADER: usize = 16;

fn refusal(bytes: &[u8]) -> Option<Error> {
    Pronouncer::load(bytes).err()
}

/// Where each section's length stands.
fn sections() -> Vec<usize> {
    let next = |&at: &usize| Some(at + 4 + u32::from_le_bytes(DATA.get(at..at + 4)?.try_into().unwrap()) as usize);
    std::iter::successors(Some(HEADER), next).take_while(|&at| at < DATA.len()).collect()
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    let sum = adler2::adler32_slice(&bytes[HEADER..]);
    bytes[HEADER - 4..HEADER].copy_from_slice(&sum.to_le_bytes());
    bytes
}

#[test]
fn another_file_and_another_version_are_told_from_damage() {
    assert_eq!(refusal(b"<!doctype html>"), Some(Error::NotPronunciations));
    assert_eq!(refusal(b""), Some(Error::NotPronunciations));
    assert_eq!(refusal(b"SAYSOPRN\x02\0\0\0"), Some(Error::Version(2)));
    assert_eq!(refusal(&DATA[..DATA.len() - 1]), Some(Error::Damaged));
}

#[test]
fn a_file_that_lacks_its_last_sections_is_refused_even_with_the_right_checksum() {
    for end in sections() {
        assert_eq!(refusal(&with_checksum(DATA[..end].to_vec())), Some(Error::Damaged), "{end}");
    }
}

#[test]
fn the_file_carries_the_dictionarys_licence() {
    assert!(String::from_utf8_lossy(DATA).contains(include_str!("../../CMUDICT-LICENSE").trim()));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_changed_byte_or_a_cut_is_refused(place: Index, flipped in 1..=255u8) {
        let (at, mut bytes) = (place.index(DATA.len()), DATA.to_vec());
        bytes[at] ^= flipped;
        prop_assert!(refusal(&bytes).is_some());
        prop_assert!(refusal(&DATA[..at]).is_some());
    }

    #[test]
    fn damage_under_a_right_checksum_gives_pronunciations_or_an_error(section: Index, offset in 0..16usize, byte: u8) {
        let mut bytes = DATA.to_vec();
        bytes[section.get(&sections()) + offset] = byte;
        if let Ok(said) = Pronouncer::load(&with_checksum(bytes)).and_then(|loaded| loaded.pronounce("a zog")) {
            prop_assert!(!said[0].phonemes().is_empty());
        }
    }
}
