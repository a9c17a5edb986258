use std::time::Duration;

use sayso_audio::take::{Checked, Fault, Rules, cut, was_muted};
use sayso_audio::{SampleRate, Sound, level, speech};

const RULES: Rules = Rules {
    lead: Duration::from_millis(300),
    length: Duration::from_millis(1500),
    min_level: 0.004,
    longest_phrase: None,
};
const MS: usize = 48;

/// 2.3 s in a room that hums at `room`, with a word from `from` to `to` ms.
fn recording(from: usize, to: usize, word: f32, room: f32) -> Sound {
    let sample = |n: usize| {
        let word = if (from * MS..to * MS).contains(&n) { word } else { 0.0 };
        (word * (n as f32 * 0.05).sin() + room * (n as f32 * 0.31).sin()).clamp(-1.0, 1.0)
    };
    Sound { rate: SampleRate::OPUS, samples: (0..2300 * MS).map(sample).collect() }
}

fn fault(recording: &Sound) -> Option<Fault> {
    cut(recording, RULES).fault
}

#[test]
fn a_word_in_good_time_leaves_the_take_where_the_prompt_showed() {
    let recording = recording(800, 1300, 0.3, 0.001);
    assert_eq!(cut(&recording, RULES).sound.samples, recording.samples[300 * MS..1800 * MS]);
}

#[test]
fn an_early_or_late_word_is_kept_whole() {
    for from in [50, 200, 1500, 1750] {
        let Checked { sound, fault } = cut(&recording(from, from + 500, 0.3, 0.0), RULES);
        assert_eq!((fault, sound.duration()), (None, RULES.length));
        assert!((level::rms(&sound.samples) - 0.3 / 6f32.sqrt()).abs() < 0.001, "from {from} ms");
    }
}

#[test]
fn each_fault_is_named() {
    assert_eq!(fault(&recording(800, 1300, 0.0, 0.0)), Some(Fault::TooQuiet));
    assert_eq!(fault(&recording(800, 1300, 0.01, 0.0)), Some(Fault::TooQuiet));
    assert_eq!(fault(&recording(800, 1300, 0.1, 0.05)), Some(Fault::Noisy));
    assert_eq!(fault(&recording(800, 1300, 2.0, 0.001)), Some(Fault::Clipped));
    for (from, to) in [(0, 400), (2000, 2300), (300, 1900)] {
        assert_eq!(fault(&recording(from, to, 0.3, 0.001)), Some(Fault::CutOff));
    }
}

#[test]
fn muting_is_told_from_a_noise_gate() {
    let with_zeros = |stretches: &[(usize, usize)]| {
        let mut recording = recording(800, 1300, 0.3, 0.001);
        stretches.iter().for_each(|(from, to)| recording.samples[from * MS..to * MS].fill(0.0));
        was_muted(&recording)
    };
    assert!(with_zeros(&[(1000, 2300)]) && with_zeros(&[(0, 700), (1000, 1200)]) && with_zeros(&[(0, 2300)]));
    assert!(!with_zeros(&[]) && !with_zeros(&[(0, 750), (1400, 2300)]));
}

#[test]
fn a_click_is_not_the_word_and_an_offset_is_not_sound() {
    let mut clicked = recording(1500, 2000, 0.2, 0.001);
    clicked.samples[..MS].fill(0.9);
    assert_eq!(fault(&clicked), None);
    let offset = Sound { rate: SampleRate::OPUS, samples: vec![0.1; 2300 * MS] };
    assert!(fault(&offset).is_some());
}

#[test]
fn a_phrase_is_kept_whole_across_its_pauses_and_flagged_if_it_overruns() {
    let mut phrase = recording(200, 2100, 0.3, 0.001);
    phrase.samples[700 * MS..1500 * MS].fill(0.0);
    phrase.samples[2290 * MS..].fill(0.9);
    assert_eq!(speech::length(&phrase), Duration::from_millis(1900));
    for (longest, expected) in [(2, None), (1, Some(Fault::TooLong))] {
        let Checked { sound, fault } =
            cut(&phrase, Rules { longest_phrase: Some(Duration::from_secs(longest)), ..RULES });
        assert_eq!((fault, &sound.samples[..]), (expected, &phrase.samples[80 * MS..2220 * MS]));
    }
}

#[cfg(feature = "read")]
#[test]
#[ignore = "it needs SAYSO_CORPUS"]
fn real_words_are_seldom_asked_for_again() {
    let corpus = std::env::var("SAYSO_CORPUS").unwrap();
    let list = std::fs::read_to_string(format!("{corpus}/commands/validation_list.txt")).unwrap();
    let judge = |name: &str| {
        let file = std::fs::File::open(format!("{corpus}/commands/{name}")).unwrap();
        let word = sayso_audio::Reader::open(file, SampleRate::OPUS).unwrap().read_all(Duration::MAX).unwrap();
        // The dataset holds clips under its own threshold, which are rightly asked for again.
        let is_loud_enough = level::mean(&word.samples) >= RULES.min_level;
        let mut recording = recording(0, 0, 0.0, 0.001);
        recording.samples[600 * MS..].iter_mut().zip(word.samples).for_each(|(room, word)| *room += word);
        is_loud_enough.then(|| fault(&recording))
    };
    let verdicts: Vec<_> = list.lines().step_by(5).filter_map(judge).collect();
    let faults: Vec<_> = verdicts.iter().flatten().collect();
    assert!(faults.len() * 20 < verdicts.len(), "{faults:?} in {} takes", verdicts.len());
}
