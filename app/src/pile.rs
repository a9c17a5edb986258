//! A reviewer's clips: those to come, and those just answered. An answer moves on at once, ahead of the server.

use std::collections::VecDeque;

use sayso_campaign::wire::office::ClipToReview;

const MOST_UNDOS: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Card<Audio> {
    pub clip: ClipToReview,
    pub audio: Audio,
    /// The answer that was given, or taken back.
    pub heard: Option<String>,
}

#[derive(Debug)]
pub struct Pile<Audio> {
    upcoming: VecDeque<Card<Audio>>,
    answered: VecDeque<Card<Audio>>,
    pub done: usize,
}

impl<Audio> Default for Pile<Audio> {
    fn default() -> Self {
        Self { upcoming: VecDeque::new(), answered: VecDeque::new(), done: 0 }
    }
}

impl<Audio> Pile<Audio> {
    pub fn current(&self) -> Option<&Card<Audio>> {
        self.upcoming.front()
    }

    pub fn can_undo(&self) -> bool {
        !self.answered.is_empty()
    }

    /// Gives the clip's id.
    pub fn answer(&mut self, heard: String) -> Option<String> {
        let card = Card { heard: Some(heard), ..self.upcoming.pop_front()? };
        let id = card.clip.id.clone();
        self.answered.push_front(card);
        self.answered.truncate(MOST_UNDOS);
        self.done += 1;
        Some(id)
    }

    /// Gives the clip's id.
    pub fn undo(&mut self) -> Option<String> {
        let card = self.answered.pop_front()?;
        let id = card.clip.id.clone();
        self.upcoming.push_front(card);
        self.done -= 1;
        Some(id)
    }

    /// Takes the server's word for which clips are ours, and gives those that are new. It must have had every answer.
    pub fn keep_only(&mut self, held: Vec<ClipToReview>) -> Vec<ClipToReview> {
        self.upcoming.retain(|card| held.contains(&card.clip));
        self.answered.retain(|card| !held.contains(&card.clip));
        self.lacking(held)
    }

    /// The clips that are new to us, while answers are still on their way.
    pub fn lacking(&self, held: Vec<ClipToReview>) -> Vec<ClipToReview> {
        held.into_iter().filter(|clip| !self.has(clip)).collect()
    }

    pub fn add(&mut self, clip: ClipToReview, audio: Audio) {
        self.upcoming.push_back(Card { clip, audio, heard: None });
    }

    fn has(&self, clip: &ClipToReview) -> bool {
        self.upcoming.iter().chain(&self.answered).any(|card| card.clip.id == clip.id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clips(ids: &str) -> Vec<ClipToReview> {
        ids.chars().map(|id| ClipToReview { id: id.into(), label: None, prompt: None }).collect()
    }

    fn pile(ids: &str) -> Pile<()> {
        let mut pile = Pile::default();
        clips(ids).into_iter().for_each(|clip| pile.add(clip, ()));
        pile
    }

    #[test]
    fn undo_brings_the_last_clip_back_with_what_was_typed() {
        let mut pile = pile("ab");
        assert_eq!(pile.answer("lfet".into()).as_deref(), Some("a"));
        assert_eq!(pile.undo().as_deref(), Some("a"));
        assert_eq!((pile.current().unwrap().heard.as_deref(), pile.done, pile.can_undo()), (Some("lfet"), 0, false));
    }

    #[test]
    fn a_clip_whose_answer_is_on_its_way_is_not_dealt_again() {
        let mut pile = pile("ab");
        pile.answer("up".into());
        assert_eq!(pile.lacking(clips("abc")), clips("c"));
    }

    #[test]
    fn a_clip_that_went_to_another_reviewer_is_dropped() {
        let mut pile = pile("ab");
        assert_eq!(pile.keep_only(clips("bc")), clips("c"));
        assert_eq!(pile.current().unwrap().clip.id, "b");
    }
}
