//! The shipped model, on both engines.
#![cfg(feature = "tract")]

use std::f64::consts::TAU;
use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sayso_audio::{SampleRate, Sound};
use sayso_kws::typed::{Keyword, Keywords, Warning};
use sayso_kws::{Batching, Model, ModelError, Scorer, Spotter};
use sayso_pronounce::Pronouncer;

const ONNX: &[u8] = include_bytes!("../../../assets/model.onnx");
static LIVE: LazyLock<Model> = LazyLock::new(|| Model::load(ONNX, Batching::Live).unwrap());
static TRACT: LazyLock<Model> = LazyLock::new(|| Model::load_on_tract(ONNX, Batching::Bulk).unwrap());
/// The most that Sayso's own engine may move a probability, by rounding each layer's inputs to 16 bits.
const ROUNDING: f32 = 3e-3;

/// The words in `fixtures/`, each after 0.6 s of silence.
fn saying(words: &[&str]) -> Sound {
    let word = |word| {
        let wav = std::fs::read(format!("{}/../../fixtures/{word}.wav", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let samples = wav[44..].chunks(2).map(|bytes| f32::from(i16::from_le_bytes([bytes[0], bytes[1]])) / 32768.0);
        std::iter::repeat_n(0.0, 9600).chain(samples).collect::<Vec<_>>()
    };
    Sound { rate: SampleRate::SPEECH, samples: words.iter().flat_map(word).collect() }
}

fn scores<'a>(model: &Model, pieces: impl IntoIterator<Item = &'a [f32]>, rate: SampleRate) -> Vec<f32> {
    let (mut scorer, mut scores) = (Scorer::new(model).unwrap(), Vec::new());
    pieces.into_iter().for_each(|piece| scores.extend(scorer.push(piece, rate).unwrap()));
    scores.extend(scorer.finish().unwrap());
    scores
}

fn heard(spotter: &mut Spotter, sounds: &[Sound]) -> Vec<String> {
    let mut detections: Vec<_> =
        sounds.iter().flat_map(|sound| spotter.push(&sound.samples, sound.rate).unwrap()).collect();
    detections.extend(spotter.finish().unwrap());
    detections.iter().map(|detection| spotter.word(detection.class).into()).collect()
}

fn keywords(list: &[&str]) -> Arc<Keywords> {
    let pronouncer = Pronouncer::load(include_bytes!("../../../assets/pronunciations.bin")).unwrap();
    let asked: Vec<Keyword> = list.iter().map(|word| word.parse().unwrap()).collect();
    Keywords::new(&asked, &LIVE, &Default::default(), Some(&pronouncer)).unwrap().into()
}

fn largest_difference(a: &[f32], b: &[f32]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

/// The shipped file, with the last `from` in it made `to`.
fn changed(from: &str, to: &str) -> Vec<u8> {
    let mut file = ONNX.to_vec();
    let place = file.windows(from.len()).rposition(|window| window == from.as_bytes()).unwrap();
    file[place..place + to.len()].copy_from_slice(to.as_bytes());
    file
}

/// The places in the file that are not weights: the nodes, each constant's shape and name, and the inputs and outputs.
fn graph_bytes() -> Vec<usize> {
    let is_a_name = |bytes: &[u8]| matches!(bytes, [b'B', 2..=4, b'c', b'0'..=b'9']);
    let names: Vec<_> = (0..).zip(ONNX.windows(4)).filter(|(_, bytes)| is_a_name(bytes)).map(|(at, _)| at).collect();
    let around_names = names.iter().flat_map(|name| name - 12..name + 8);
    (0..names[0]).chain(around_names).chain(ONNX.len() - 1000..ONNX.len()).collect()
}

#[test]
fn the_model_picks_its_engine() {
    assert!(!LIVE.runs_on_tract() && TRACT.runs_on_tract());
    let other = Model::load(&changed("Relu", "Tanh"), Batching::Live).unwrap();
    assert!(other.runs_on_tract());
    assert_eq!(scores(&other, [], SampleRate::SPEECH).len(), scores(&LIVE, [], SampleRate::SPEECH).len());
}

#[test]
fn the_engines_agree_on_scores_and_phonemes_in_speech() {
    let speech = saying(&["left", "window", "stop"]);
    let [ours, oracle] = [&LIVE, &TRACT].map(|model| {
        let (mut scorer, mut rows) = (Scorer::new(model).unwrap(), [Vec::new(), Vec::new()]);
        rows[0].extend(scorer.push(&speech.samples, speech.rate).unwrap());
        rows[1].extend(scorer.fresh_phonemes());
        rows[0].extend(scorer.finish().unwrap());
        rows[1].extend(scorer.fresh_phonemes());
        assert_eq!(rows[1].len(), rows[0].len() / model.classes().labels().len() * model.phonemes_per_step());
        rows.concat()
    });
    assert!(largest_difference(&ours, &oracle) < ROUNDING, "{}", largest_difference(&ours, &oracle));
}

#[test]
fn a_step_allocates_nothing() {
    let (speech, mut scorer) = (saying(&["left", "yes"]), Scorer::new(&LIVE).unwrap());
    let mut hear = || speech.samples.chunks(640).for_each(|step| _ = scorer.push(step, speech.rate).unwrap());
    // The second time, the steps fall elsewhere among the pieces.
    hear();
    hear();
    assert_eq!(allocation_counter::measure(hear).count_total, 0);
}

#[test]
fn both_engines_give_the_scores_that_pytorch_gave() {
    // The signal of `train/sayso_train/model/reference.py`.
    let sample = |n: u32| {
        let time = f64::from(n) / 16_000.0;
        let phase = TAU * (110.0 * time + 12.0 * time * time);
        let buzz: f64 =
            (1..25).map(f64::from).map(|k| (k * phase).sin() / (1.0 + (k - 3.0 - 2.0 * time).powi(2) / 4.0)).sum();
        (0.05 * buzz * (TAU * time).sin().max(0.0)) as f32
    };
    let signal: Vec<f32> = (0..64_000).map(sample).collect();
    let expected: Vec<f32> = serde_json::from_str(include_str!("pytorch-scores.json")).unwrap();
    // As logarithms, or the many scores near zero would agree whatever they were.
    let logs = |scores: &[f32]| scores.iter().map(|score| (score + 1e-12).ln()).collect::<Vec<_>>();
    for model in [&*LIVE, &TRACT, &Model::load_on_tract(ONNX, Batching::Live).unwrap()] {
        let ours = scores(model, [signal.as_slice()], SampleRate::SPEECH);
        let difference = largest_difference(&logs(&ours[..expected.len()]), &logs(&expected));
        assert!(difference < if model.runs_on_tract() { 5e-3 } else { 2e-2 }, "{difference}");
    }
}

#[test]
fn commands_are_heard_in_order_and_other_words_are_not() {
    let speech = saying(&["left", "left", "window", "yes", "stop"]);
    assert_eq!(heard(&mut Spotter::new(&LIVE).unwrap(), &[speech]), ["left", "left", "yes", "stop"]);
}

#[test]
fn keywords_replace_the_commands_until_they_are_taken_away() {
    let (speech, mut spotter) = ([saying(&["window", "window", "left", "yes"])], Spotter::new(&LIVE).unwrap());
    spotter.listen_for(Some(keywords(&["window", "yes", "widow", "start timer"])));
    assert_eq!(heard(&mut spotter, &speech), ["window", "window", "yes"]);
    spotter.listen_for(None);
    assert_eq!(heard(&mut spotter, &speech), ["left", "yes"]);
}

#[test]
fn a_command_is_not_taken_for_a_typed_word_that_is_like_it_but_is_for_its_homophone() {
    let mut spotter = Spotter::new(&LIVE).unwrap();
    spotter.listen_for(Some(keywords(&["lift", "write", "stop", "stock"])));
    assert_eq!(heard(&mut spotter, &[saying(&["left", "right", "stop"])]), ["write", "stop"]);
}

#[test]
fn typed_words_that_are_alike_or_short_draw_warnings_and_commands_do_not() {
    let alike = |word: &str, other: &str| Warning::Alike { word: word.into(), other: other.into() };
    assert_eq!(
        keywords(&["no", "go", "next", "nest", "2", "left", "lift", "back"]).warnings(),
        [alike("nest", "next"), Warning::TooShort { word: "2".into() }, alike("lift", "left")]
    );
}

#[test]
fn the_rate_may_change_in_the_middle_of_a_stream() {
    let sounds =
        [saying(&["down"]).resampled(44_100.try_into().unwrap()), saying(&["right"]).resampled(SampleRate::OPUS)];
    assert_eq!(heard(&mut Spotter::new(&LIVE).unwrap(), &sounds), ["down", "right"]);
}

#[test]
fn nan_and_infinity_are_silence_and_it_recovers() {
    let rubbish = Sound { rate: SampleRate::OPUS, samples: [f32::NAN, f32::INFINITY, 0.0].repeat(16_000) };
    assert_eq!(heard(&mut Spotter::new(&LIVE).unwrap(), &[rubbish, saying(&["yes"])]), ["yes"]);
}

#[test]
fn finishing_leaves_nothing_to_fire_in_the_next_stream() {
    let (speech, mut scorer) = (saying(&["stop"]), Scorer::new(&LIVE).unwrap());
    scorer.push(&speech.samples[..speech.samples.len() - 777], speech.rate).unwrap();
    scorer.finish().unwrap();
    let again = scorer.push(&speech.samples, speech.rate).unwrap();
    assert_eq!(again, Scorer::new(&LIVE).unwrap().push(&speech.samples, speech.rate).unwrap());
}

#[test]
fn a_wrong_file_gets_an_error_that_says_what_is_wrong() {
    let with = |from, to| Model::load(&changed(from, to), Batching::Live).err().expect(to);
    assert!(matches!(Model::load(&ONNX[..1000], Batching::Live), Err(ModelError::NotOnnx)));
    assert!(matches!(with("sayso\u{12}", "other"), ModelError::NoMetadata));
    assert!(matches!(with("\"format_version\": 1", "\"format_version\": 2"), ModelError::Version(2)));
    assert!(matches!(with("\"hop\": 160", "\"hop\": 200"), ModelError::Metadata(_)));
    assert!(matches!(with("\"stop\", \"go\"", "\"stop\"      "), ModelError::Graph(_)));
    assert!(matches!(with("perm@\0@\x02", "perm@\x02@\x02"), ModelError::Graph(_)));
    assert!(with("Relu", "Nope").to_string().contains("operator `Nope`"));
    assert!(matches!(with("next_state_3", "lost_state_3"), ModelError::Graph(_)));
}

#[test]
fn a_weight_that_would_overflow_the_scores_is_refused() {
    // A constant's name, and then the four bytes of its one float.
    let is_a_scalar = |bytes: &[u8]| matches!(bytes, [b'B', 2, b'c', _, b'J', 4]);
    let place = ONNX.windows(6).position(is_a_scalar).unwrap() + 6;
    for weight in [f32::NAN, f32::INFINITY, -1e35] {
        let mut file = ONNX.to_vec();
        file[place..place + 4].copy_from_slice(&weight.to_le_bytes());
        for load in [Model::load, Model::load_on_tract] {
            assert!(load(&file, Batching::Live).err().unwrap().to_string().contains("is not a number, or is over"));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn streamed_scores_equal_the_whole_clips_however_the_audio_is_cut(
        mut cuts in prop::collection::vec(0usize..90_000, 0..40),
        hertz in prop::sample::select(vec![16_000u32, 44_100, 48_000]),
    ) {
        let Sound { rate, samples } = saying(&["up", "window"]).resampled(hertz.try_into().unwrap());
        cuts.iter_mut().for_each(|cut| *cut %= samples.len());
        cuts.extend([0, samples.len()]);
        cuts.sort_unstable();
        let streamed = scores(&LIVE, cuts.windows(2).map(|cut| &samples[cut[0]..cut[1]]), rate);
        prop_assert!(largest_difference(&streamed, &scores(&LIVE, [samples.as_slice()], rate)) < 1e-4);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_graph_is_refused_or_gives_the_scores_that_tract_gives(
        damage in prop::collection::vec((prop::sample::select(graph_bytes()), prop_oneof![any::<u8>(), 0..4u8, b'0'..=b'9']), 1..3),
    ) {
        let mut file = ONNX.to_vec();
        damage.into_iter().for_each(|(place, byte)| file[place] = byte);
        let scores = |model: Model| Ok::<_, ModelError>(Scorer::new(&model)?.finish()?.to_vec());
        if let Ok(ours) = Model::load(&file, Batching::Live).and_then(scores)
            && let Ok(oracle) = Model::load_on_tract(&file, Batching::Live).and_then(scores)
            && oracle.iter().all(|score| score.is_finite())
        {
            prop_assert!(largest_difference(&ours, &oracle) < 0.01);
        }
    }
}
