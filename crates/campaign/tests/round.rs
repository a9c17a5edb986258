use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use sayso_campaign::{Cue, Cut, Outcome, Pace, Prompt, Round, Timings, Word, plan};

fn planned(takes: &[u16], seed: u64) -> Vec<Prompt> {
    let word = |(index, &takes): (usize, &u16)| Word { label: index.to_string(), takes, ..Word::default() };
    plan(&takes.iter().enumerate().map(word).collect::<Vec<_>>(), &mut Xoshiro256PlusPlus::seed_from_u64(seed))
}

/// A running round, and its clock.
struct Session(Round, Duration);

impl Session {
    fn of(prompts: &[Prompt]) -> Self {
        let mut round = Round::new(prompts.to_vec(), Timings::default());
        round.resume(Duration::ZERO, Pace::Timed);
        Self(round, Duration::ZERO)
    }

    fn wait(&mut self, milliseconds: u64) -> Option<Cut> {
        (0..milliseconds / 20).find_map(|_| {
            self.1 += Duration::from_millis(20);
            self.0.advance(self.1)
        })
    }

    fn take(&mut self, outcome: Outcome) -> Cut {
        let cut = self.wait(10_000).expect("a take");
        self.0.judge(outcome);
        cut
    }
}

#[test]
fn prompts_come_every_two_and_a_half_seconds() {
    let mut session = Session::of(&planned(&[1, 1], 0));
    let (first, second) = (session.take(Outcome::Good), session.take(Outcome::Good));
    assert_eq!(second.end - first.end, Duration::from_millis(2500));
    assert_eq!(session.0.cue(), Cue::Finished);
}

#[test]
fn the_next_prompt_waits_until_the_take_is_stored() {
    let mut session = Session::of(&planned(&[1, 1], 0));
    assert!(session.wait(10_000).is_some());
    assert_eq!((session.wait(10_000), session.0.cue()), (None, Cue::Wait));
}

#[test]
fn a_take_that_is_paused_or_lost_is_asked_for_again() {
    let prompts = planned(&[1, 1], 0);
    let mut session = Session::of(&prompts);
    session.wait(2000);
    assert_eq!(session.0.cue(), Cue::Say(prompts[0].clone()));
    session.0.pause();
    assert_eq!(session.wait(10_000), None);
    session.0.resume(session.1, Pace::Timed);
    assert_eq!(session.take(Outcome::Lost).prompt, prompts[0]);
    assert_eq!((session.0.cue(), session.0.remaining()), (Cue::Paused, 2));
}

#[test]
fn a_pause_or_a_skip_just_after_a_word_keeps_its_take() {
    let prompts = planned(&[1, 1, 1], 0);
    let mut session = Session::of(&prompts);
    session.wait(3100);
    let cut = session.0.pause().expect("its prompt has ended");
    assert_eq!((&cut.prompt, cut.length), (&prompts[0], Duration::from_millis(1900)));
    session.0.judge(Outcome::Good);
    assert_eq!((session.0.cue(), session.0.remaining()), (Cue::Paused, 2));

    let mut session = Session::of(&prompts);
    session.wait(3100);
    assert_eq!(session.0.skip().as_ref(), Some(&prompts[1]));
    assert_eq!(session.take(Outcome::Good).prompt, prompts[0]);
}

#[test]
fn pausing_before_the_first_prompt_records_nothing() {
    let mut session = Session::of(&planned(&[1], 0));
    session.wait(100);
    assert!(!matches!(session.0.cue(), Cue::Say(_)));
    session.0.pause();
    assert_eq!((session.wait(10_000), session.0.cue()), (None, Cue::Paused));
}

#[test]
fn the_third_try_is_the_last_and_six_faults_pause_the_round() {
    let mut session = Session::of(&planned(&[1, 1, 1], 0));
    let tries = [Outcome::Again, Outcome::Again, Outcome::Kept].repeat(2);
    let last: Vec<bool> = tries.into_iter().map(|outcome| session.take(outcome).is_last_try).collect();
    assert_eq!(last, [false, false, true, false, false, true]);
    assert_eq!((session.0.cue(), session.0.remaining()), (Cue::Paused, 1));
}

#[test]
fn at_their_own_pace_the_volunteer_starts_and_ends_each_take() {
    let prompts = planned(&[1, 1], 0);
    let mut session = Session::of(&prompts);
    session.0.resume(session.1, Pace::Own);
    assert_eq!((session.wait(60_000), session.0.cue()), (None, Cue::Ready(prompts[0].clone())));
    session.0.press();
    session.0.press();
    assert_eq!((session.wait(4000), session.0.cue()), (None, Cue::Say(prompts[0].clone())));
    session.0.press();
    assert_eq!(session.take(Outcome::Good).length, Duration::from_millis(4800));
    session.wait(1000);
    session.0.press();
    assert_eq!(session.0.time_left(), Some(Timings::LONGEST_PROMPT));
    let longest = session.wait(60_000).expect("it ends by itself");
    assert!(longest.has_run_out && longest.length < Timings::LONGEST_TAKE);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_plan_has_every_take_and_repeats_a_word_only_when_it_must(takes in prop::collection::vec(0u16..7, 1..6), seed: u64) {
        let prompts = planned(&takes, seed);
        for (word, &wanted) in takes.iter().enumerate() {
            prop_assert_eq!(prompts.iter().filter(|prompt| prompt.label == word.to_string()).count(), usize::from(wanted));
        }
        let repeats = prompts.windows(2).filter(|pair| pair[0].label == pair[1].label).count();
        prop_assert_eq!(repeats, (2 * usize::from(*takes.iter().max().unwrap())).saturating_sub(prompts.len() + 1));
    }

    #[test]
    fn whatever_the_volunteer_does_each_prompt_is_stored_skipped_or_left_once(
        actions in prop::collection::vec((0u8..7, 0u64..3000), 0..60),
    ) {
        let prompts = planned(&[3, 3, 2], 0);
        let (mut session, mut settled, mut checking) = (Session::of(&prompts), Vec::new(), None);
        for (action, milliseconds) in actions {
            checking = session.wait(milliseconds).or(checking);
            match action {
                0 => checking = session.0.pause().or(checking),
                1 => session.0.resume(session.1, [Pace::Timed, Pace::Own][milliseconds as usize % 2]),
                6 => session.0.press(),
                2 => settled.extend(session.0.skip()),
                3 => session.0.judge(checking.take().map_or(Outcome::Good, |_| Outcome::Again)),
                _ => {
                    settled.extend(checking.take().map(|cut| cut.prompt));
                    session.0.judge(Outcome::Good);
                }
            }
        }
        session.0.pause();
        session.0.judge(Outcome::Lost);
        settled.extend(std::iter::from_fn(|| session.0.skip()));
        prop_assert_eq!(settled.len(), prompts.len());
        prop_assert!(prompts.iter().all(|prompt| settled.contains(prompt)));
    }
}
