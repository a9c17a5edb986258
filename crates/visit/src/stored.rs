use uuid::Uuid;

use crate::{Contribution, Take};

/// All that a device keeps, other than the audio.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stored {
    /// That of whoever is at the device.
    pub current: Contribution,
    /// Those of earlier speakers, each until the server has all its takes and deletions.
    pub waiting: Vec<Contribution>,
}

impl Stored {
    pub fn all(&self) -> impl Iterator<Item = &Contribution> {
        [&self.current].into_iter().chain(&self.waiting)
    }

    /// Those whose audio has to be kept.
    pub fn takes(&self) -> impl Iterator<Item = &Take> {
        self.all().flat_map(Contribution::takes).map(|(_, take)| take)
    }

    pub(crate) fn all_mut(&mut self) -> impl Iterator<Item = &mut Contribution> {
        [&mut self.current].into_iter().chain(&mut self.waiting)
    }

    pub(crate) fn find(&mut self, id: Uuid) -> Option<&mut Contribution> {
        self.all_mut().find(|contribution| contribution.id == id && contribution.agreement.is_some())
    }

    /// Frees the device for the next speaker.
    pub(crate) fn hand_over(&mut self) {
        let mut last = std::mem::take(&mut self.current);
        if !last.outlasts_handover() {
            last.discard_unsent();
        }
        if !last.is_settled() {
            self.waiting.push(last);
        }
    }

    /// Gives whether one was waiting. The device must be free.
    pub(crate) fn bring_back(&mut self, is_theirs: impl Fn(&Contribution) -> bool) -> bool {
        self.waiting.iter().position(is_theirs).map(|place| self.current = self.waiting.remove(place)).is_some()
    }

    /// Gives whether the current one was among them.
    pub(crate) fn forget(&mut self, is_gone: impl Fn(&Contribution) -> bool) -> bool {
        self.waiting.retain(|contribution| !is_gone(contribution));
        is_gone(&self.current).then(|| self.current = Contribution::default()).is_some()
    }
}
