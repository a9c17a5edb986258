//! A reviewer's clips: those to come, and those just answered. An answer moves on at once, ahead of the server.

use std::collections::{BTreeSet, VecDeque};

use sayso_campaign::ReviewMode;
use sayso_campaign::wire::admin::{Answer, Batch, ClipToReview};

const MOST_UNDOS: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct QueuedClip<Audio> {
    pub clip: ClipToReview,
    pub audio: Audio,
    /// The answer that was given, or taken back.
    pub heard: Option<String>,
}

/// What the server must be told of a clip.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub clip: String,
    /// `None` takes the answer back.
    pub answer: Option<Answer>,
}

#[derive(Debug)]
pub struct ReviewQueue<Audio> {
    mode: ReviewMode,
    upcoming: VecDeque<QueuedClip<Audio>>,
    answered: VecDeque<QueuedClip<Audio>>,
    /// A clip's id for each change that is on its way.
    unsent: Vec<String>,
    stored: BTreeSet<String>,
    refused: usize,
}

impl<Audio> Default for ReviewQueue<Audio> {
    fn default() -> Self {
        Self {
            mode: ReviewMode::default(),
            upcoming: VecDeque::new(),
            answered: VecDeque::new(),
            unsent: Vec::new(),
            stored: BTreeSet::new(),
            refused: 0,
        }
    }
}

impl<Audio> ReviewQueue<Audio> {
    pub fn current(&self) -> Option<&QueuedClip<Audio>> {
        self.upcoming.front()
    }

    pub fn can_undo(&self) -> bool {
        !self.answered.is_empty()
    }

    /// Only what the server has stored.
    pub fn reviewed(&self) -> usize {
        self.stored.len()
    }

    pub fn refused(&self) -> usize {
        self.refused
    }

    pub fn unsent(&self) -> usize {
        self.unsent.iter().collect::<BTreeSet<_>>().len()
    }

    pub fn answer(&mut self, heard: String) -> Option<Change> {
        let queued = QueuedClip { heard: Some(heard.clone()), ..self.upcoming.pop_front()? };
        let change = Change { clip: queued.clip.id.clone(), answer: Some(Answer { heard, mode: Some(self.mode) }) };
        self.answered.push_front(queued);
        self.answered.truncate(MOST_UNDOS);
        Some(change)
    }

    pub fn undo(&mut self) -> Option<Change> {
        let queued = self.answered.pop_front()?;
        let change = Change { clip: queued.clip.id.clone(), answer: None };
        self.upcoming.push_front(queued);
        Some(change)
    }

    pub fn on_sending(&mut self, change: &Change) {
        self.unsent.push(change.clip.clone());
    }

    /// Changes are sent one at a time, so this is the oldest.
    pub fn on_reply(&mut self, change: &Change, is_stored: bool) {
        self.unsent.remove(0);
        match (is_stored, &change.answer) {
            (true, Some(_)) => _ = self.stored.insert(change.clip.clone()),
            (true, None) => _ = self.stored.remove(&change.clip),
            (false, answer) => {
                self.refused += usize::from(answer.is_some());
                self.answered.retain(|queued| queued.clip.id != change.clip);
            }
        }
    }

    /// Takes the server's word for the mode and for which clips are ours. Gives those whose audio is needed.
    pub fn on_batch(&mut self, batch: &Batch) -> Vec<ClipToReview> {
        if self.mode != batch.mode {
            self.mode = batch.mode;
            self.upcoming.clear();
            self.answered.clear();
        }
        // Until the server has had every change, its word is out of date.
        if self.unsent.is_empty() {
            self.upcoming.retain(|queued| batch.clips.contains(&queued.clip));
            self.answered.retain(|queued| !batch.clips.contains(&queued.clip));
        }
        batch.clips.iter().filter(|clip| !self.has(&clip.id)).cloned().collect()
    }

    pub fn add(&mut self, clip: ClipToReview, audio: Audio) {
        self.upcoming.push_back(QueuedClip { clip, audio, heard: None });
    }

    fn has(&self, id: &String) -> bool {
        self.unsent.contains(id) || self.upcoming.iter().chain(&self.answered).any(|queued| queued.clip.id == *id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn batch(ids: &str) -> Batch {
        let clips = ids.chars().map(|id| ClipToReview { id: id.into(), label: None, prompt: None }).collect();
        Batch { clips, ..Batch::default() }
    }

    fn queue(ids: &str) -> ReviewQueue<()> {
        let mut queue = ReviewQueue::default();
        queue.on_batch(&batch(ids)).into_iter().for_each(|clip| queue.add(clip, ()));
        queue
    }

    fn send(queue: &mut ReviewQueue<()>, heard: Option<&str>) -> Change {
        let change = match heard {
            Some(heard) => queue.answer(heard.into()),
            None => queue.undo(),
        };
        change.inspect(|change| queue.on_sending(change)).unwrap()
    }

    #[test]
    fn undo_brings_the_last_clip_back_with_what_was_typed() {
        let mut queue = queue("ab");
        let changes = [send(&mut queue, Some("lfet")), send(&mut queue, None)];
        changes.iter().for_each(|change| queue.on_reply(change, true));
        assert_eq!(queue.current().unwrap().heard.as_deref(), Some("lfet"));
        assert_eq!((queue.reviewed(), queue.can_undo()), (0, false));
    }

    #[test]
    fn only_an_answer_that_the_server_stored_counts_as_reviewed() {
        let mut queue = queue("ab");
        let (first, second) = (send(&mut queue, Some("up")), send(&mut queue, Some("no")));
        assert_eq!((queue.reviewed(), queue.unsent()), (0, 2));
        queue.on_reply(&first, true);
        queue.on_reply(&second, false);
        assert_eq!((queue.reviewed(), queue.refused(), queue.unsent()), (1, 1, 0));
        assert_eq!(queue.undo().unwrap().clip, "a");
    }

    #[test]
    fn a_clip_whose_answer_is_on_its_way_is_not_queued_again() {
        let mut queue = queue("ab");
        send(&mut queue, Some("up"));
        assert_eq!(queue.on_batch(&batch("abc")), batch("c").clips);
    }

    #[test]
    fn a_clip_that_went_to_another_reviewer_is_dropped() {
        let mut queue = queue("ab");
        assert_eq!(queue.on_batch(&batch("bc")), batch("c").clips);
        assert_eq!(queue.current().unwrap().clip.id, "b");
    }

    #[test]
    fn an_answer_keeps_its_mode_and_a_new_mode_starts_the_queue_anew() {
        let mut queue = queue("ab");
        assert_eq!(send(&mut queue, Some("Up")).answer.unwrap().mode, Some(ReviewMode::Type));
        assert_eq!(queue.on_batch(&Batch { mode: ReviewMode::Pick, ..batch("ab") }), batch("b").clips);
        assert!(queue.current().is_none() && !queue.can_undo());
    }
}
