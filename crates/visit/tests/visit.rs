//! What the simulation does not hold the page to: which prompts are asked, and what is said about it.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use sayso_audio::take::Fault;
use sayso_campaign::wire::{Code, HeldClip, Invitee, Session};
use sayso_campaign::{Campaign, Receipt, Word};
use sayso_visit::{Answer, Delivery, Effect, Event, Failure, Notice, Request, RequestId, Screen, Step, Take, Visit};
use uuid::Uuid;

struct Page {
    visit: Visit,
    random: Xoshiro256PlusPlus,
    asked: Vec<(RequestId, Request)>,
}

/// Each word is a label, a prompt and its takes.
fn campaign(words: &[(&str, &str, u16)]) -> Answer {
    let word = |&(label, prompt, takes): &(&str, &str, _)| Word {
        label: label.into(),
        prompt: prompt.into(),
        takes,
        ..Word::default()
    };
    let campaign =
        Campaign { words: words.iter().map(word).collect(), shared_devices: true, ..Campaign::speech_commands() };
    Answer::Campaign { campaign, has_server: true }
}

fn session() -> Answer {
    Answer::Session(Session { csrf: String::new(), speaker: 1.into(), receipt: Receipt::from_secret([0; 12]) })
}

impl Page {
    fn open(link: Option<&str>, words: &[(&str, &str, u16)]) -> Self {
        let mut page = Self { visit: Visit::default(), random: SeedableRng::seed_from_u64(0), asked: Vec::new() };
        page.handle(Event::Entered(link.map(Into::into)));
        page.answer(Ok(campaign(words)));
        page
    }

    fn handle(&mut self, event: Event) {
        for effect in self.visit.handle(event, &mut self.random) {
            if let Effect::Send(id, request) = effect {
                self.asked.push((id, request));
            }
        }
    }

    /// The latest request.
    fn answer(&mut self, outcome: Result<Answer, Failure>) {
        let (id, _) = self.asked.pop().unwrap();
        self.handle(Event::Answered(id, outcome));
    }

    fn agree(&mut self) {
        self.handle(Event::Agree { consent_version: Campaign::speech_commands().consent_version, now: 0 });
        self.answer(Ok(session()));
    }

    fn record(&mut self, label: &str, fault: Option<Fault>) {
        let prompt = self.visit.current().pending().into_iter().find(|prompt| prompt.label == label).unwrap();
        let take =
            Take { id: Uuid::nil(), outline: vec![], fault, capture: Default::default(), delivery: Delivery::Unsent };
        self.handle(Event::Recorded { contribution: self.visit.current().id, prompt, take });
    }

    fn pending(&self) -> Vec<String> {
        let mut texts: Vec<_> = self.visit.current().pending().into_iter().map(|prompt| prompt.text).collect();
        texts.sort();
        texts
    }
}

#[test]
fn a_round_that_has_begun_follows_the_words_and_its_takes_keep_their_prompt() {
    let mut page = Page::open(None, &[("yes", "yes", 2), ("no", "no", 2)]);
    page.agree();
    page.record("yes", None);
    page.record("no", None);
    page.handle(Event::Refresh);
    page.answer(Ok(campaign(&[("yes", "yeah", 2), ("up", "up", 1)])));
    assert_eq!(page.pending(), ["up", "yeah"]);
    assert_eq!(Vec::from_iter(page.visit.current().by_word().into_iter().map(|(text, _)| text)), ["no", "yes"]);
}

#[test]
fn a_second_device_asks_for_what_is_left_and_after_a_whole_round_for_another() {
    for (sent, left) in [(&["yes", "no"][..], &["yes"][..]), (&["yes", "yes", "no"], &["no", "yes", "yes"])] {
        let mut page = Page::open(Some("token"), &[("yes", "yes", 2), ("no", "no", 1)]);
        let held =
            sent.iter().map(|&word| HeldClip { id: Uuid::nil(), slot: Uuid::nil(), word: word.into() }).collect();
        let receipt = Receipt::from_secret([0; 12]);
        page.answer(Ok(Answer::Invitee(Invitee {
            link: "1".into(),
            name: "Ana".into(),
            receipt,
            speaker: None,
            held,
        })));
        page.agree();
        assert_eq!(page.pending(), left);
    }
}

#[test]
fn agreeing_to_terms_that_are_no_longer_those_on_the_page_says_so() {
    let mut page = Page::open(None, &[("yes", "yes", 1)]);
    page.handle(Event::Agree { consent_version: "earlier".into(), now: 0 });
    assert_eq!((page.visit.screen(), page.visit.notice()), (Screen::Consent, Some(&Notice::TermsChanged)));
    assert!(page.asked.is_empty());
}

#[test]
fn a_long_take_is_a_good_one_and_a_quiet_take_is_not() {
    for (fault, is_good) in [(Fault::TooLong, true), (Fault::TooQuiet, false)] {
        let mut page = Page::open(None, &[("yes", "yes", 1)]);
        page.agree();
        page.record("yes", Some(fault));
        assert_eq!(page.visit.current().slots[0].has_good_take(), is_good);
    }
}

#[test]
fn a_browser_that_keeps_no_cookies_is_told_so_in_the_end() {
    let mut page = Page::open(None, &[("yes", "yes", 1)]);
    page.agree();
    page.record("yes", None);
    page.handle(Event::Send);
    for _ in 0..50 {
        match page.asked.last() {
            Some((_, Request::Consent(_))) => page.answer(Ok(session())),
            Some(_) => {
                page.answer(Err(Failure { code: Some(Code::NoSession), is_passing: false, message: "no".into() }))
            }
            None => break,
        }
    }
    assert_eq!(
        (page.visit.screen(), page.visit.notice()),
        (Screen::At(Step::Review), Some(&Notice::Problem("no".into())))
    );
}
