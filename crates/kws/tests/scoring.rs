//! The detectors and the metrics, on cases worked out by hand.

use std::time::Duration;

use sayso_kws::metrics::{Confusion, Estimate, Event, StreamScore};
use sayso_kws::{Classes, Detection, Detector, PaperDetector, Pool};

const SILENCE: [f32; 4] = [1.0, 0.0, 0.0, 0.0];
const UNKNOWN: [f32; 4] = [0.0, 1.0, 0.0, 0.0];
const UP: [f32; 4] = [0.0, 0.0, 1.0, 0.0];
const DOWN: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

fn classes() -> Classes {
    ["_silence_", "_unknown_", "up", "down"].map(String::from).to_vec().try_into().unwrap()
}

fn steps(runs: &[([f32; 4], usize)]) -> Vec<f32> {
    runs.iter().flat_map(|(scores, count)| scores.repeat(*count)).collect()
}

fn fired(detections: Vec<Detection>) -> Vec<(usize, u128)> {
    detections.iter().map(|detection| (detection.class, detection.time.as_millis())).collect()
}

fn events(timed: &[(&str, u64)]) -> Vec<Event> {
    timed.iter().map(|&(word, time)| Event { word: word.into(), time: Duration::from_millis(time) }).collect()
}

#[test]
fn the_detector_reports_a_word_once_and_the_same_word_twice_running() {
    let steps = steps(&[(SILENCE, 5), (UP, 30), (SILENCE, 5), (UP, 3), (SILENCE, 20), (UNKNOWN, 9)]);
    assert_eq!(fired(Detector::new(&classes(), 0.6).push(&steps)), [(2, 280), (2, 1680)]);
}

#[test]
fn a_spike_or_a_flicker_is_no_new_word() {
    let steps = steps(&[(DOWN, 1), (SILENCE, 9), (UP, 2), (SILENCE, 3), (DOWN, 3), (SILENCE, 9)]);
    assert_eq!(fired(Detector::new(&classes(), 0.6).push(&steps)), [(2, 480)]);
}

#[test]
fn the_papers_detector_reports_unknown_words_but_no_word_twice_running() {
    let said = |word| [(word, 5), (SILENCE, 20)];
    let steps = steps(&[[(SILENCE, 20), (SILENCE, 0)], said(UP), said(UP), said(UNKNOWN)].concat());
    // Ten of the 13 results in 500 ms have to name a word before their average passes 0.7.
    assert_eq!(fired(PaperDetector::new(0.7).over_steps(&classes(), &steps)), [(2, 800 + 400), (1, 2800 + 400)]);
}

#[test]
fn a_clip_is_named_by_its_peak_or_else_is_silence() {
    let top_one = |runs: &[_]| Pool::of(&classes(), &steps(runs)).top_one().class;
    assert_eq!(top_one(&[(SILENCE, 30), ([0.6, 0.1, 0.0, 0.3], 3)]), 3);
    assert_eq!(top_one(&[([0.99, 0.0, 0.01, 0.0], 35)]), Classes::SILENCE);
    assert_eq!(top_one(&[]), Classes::SILENCE);
}

#[test]
fn each_detection_is_correct_wrong_or_false() {
    let labels = events(&[("up", 1000), ("down", 4000), ("_unknown_", 7000), ("up", 10_000), ("_unknown_", 13_000)]);
    let detections = events(&[
        ("up", 2100),          // correct
        ("up", 2500),          // wrong: its label is taken
        ("up", 5000),          // wrong: another word
        ("down", 8000),        // wrong: an unknown word
        ("up", 9500),          // false: 1500 ms from either label
        ("_unknown_", 14_000), // correct, for the paper only
    ]);
    let paper = StreamScore { labels: 5, matched: 4, correct: 2, wrong: 3, false_positives: 1 };
    let commands = StreamScore { labels: 3, matched: 2, correct: 1, wrong: 3, false_positives: 1 };
    assert_eq!(StreamScore::paper(&labels, &detections), paper);
    assert_eq!(StreamScore::commands(&labels, &detections), commands);
}

#[test]
fn the_tolerance_is_750_ms_about_the_window_start_and_the_earliest_label_wins() {
    let correct = |labels: &[_], time| StreamScore::commands(&events(labels), &events(&[("up", time)])).correct;
    assert_eq!([1249, 1250, 2750, 2751].map(|time| correct(&[("up", 1000)], time)), [0, 1, 1, 0]);
    assert_eq!(correct(&[("up", 1500), ("down", 1000)], 2500), 0);
}

#[test]
fn accuracy_is_by_row_and_an_empty_class_has_none() {
    let confusion = Confusion::new(classes().labels(), [(2, 2), (2, 3), (2, 2), (1, 1)]);
    assert_eq!(confusion.accuracy(), 0.75);
    assert_eq!([0, 1, 2].map(|class| confusion.accuracy_of(class)), [None, Some(1.0), Some(2.0 / 3.0)]);
}

#[test]
fn intervals_are_the_textbook_ones() {
    let ends = |estimate: Estimate, scale: f64| [estimate.low, estimate.high].map(|end| (end * scale).round());
    assert_eq!(ends(Estimate::share(81, 263), 1e4), [2553.0, 3662.0]);
    assert_eq!(ends(Estimate::share(0, 20), 1e4), [0.0, 1611.0]);
    // (18 ± 1.96 × √(31 - 18² / 102)) / 102
    assert_eq!(ends(Estimate::gain(6, 24, 100), 1e3), [75.0, 278.0]);
    // The exact Poisson intervals: 0 to 3.69, and 4.80 to 18.39.
    assert_eq!(ends(Estimate::rate(0, 1.0), 10.0), [0.0, 37.0]);
    assert_eq!(ends(Estimate::rate(10, 2.0), 10.0), [24.0, 92.0]);
}
