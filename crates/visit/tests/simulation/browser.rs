//! A device, which runs the state machine by the same rule as the page.

use rand::Rng;
use sayso_visit::{Effect, Event, Request, RequestId, Stored, Visit};

use crate::server::Cookies;

#[derive(Default)]
pub struct Browser {
    /// Who is at it.
    pub person: usize,
    pub visit: Visit,
    pub disk: Stored,
    pub cookies: Cookies,
    /// The invitation in its address.
    pub link: Option<String>,
    pub is_on_withdraw: bool,
    pub is_offline: bool,
    pub has_timer: bool,
    /// Whether the next write is refused.
    pub is_full: bool,
    /// Counts aborts and reloads, after which earlier requests are no longer waited for.
    pub epoch: u32,
    pub outbox: Vec<(u32, RequestId, Request)>,
}

impl Browser {
    /// Gives whether the event took effect.
    pub fn dispatch(&mut self, event: Event, random: &mut impl Rng) -> bool {
        let mut next = self.visit.clone();
        let effects = next.handle(event, random);
        if *next.stored() != self.disk && std::mem::take(&mut self.is_full) {
            self.dispatch(Event::NotStored, random);
            return false;
        }
        (self.disk, self.visit) = (next.stored().clone(), next);
        for effect in effects {
            match effect {
                Effect::Send(id, request) => self.outbox.push((self.epoch, id, request)),
                Effect::Abort => self.epoch += 1,
                Effect::Wait(_) => self.has_timer = true,
                Effect::ForgetLink => self.link = None,
            }
        }
        true
    }

    pub fn open_contribute(&mut self, random: &mut impl Rng) {
        self.open_withdraw(random);
        (self.is_on_withdraw, self.is_full) = (false, false);
        self.dispatch(Event::Entered(self.link.clone()), random);
    }

    pub fn open_withdraw(&mut self, random: &mut impl Rng) {
        self.is_on_withdraw = true;
        self.dispatch(Event::Loaded(self.disk.clone()), random);
        self.dispatch(Event::Left, random);
        self.dispatch(Event::Loaded(self.disk.clone()), random);
    }

    pub fn reload(&mut self, random: &mut impl Rng) {
        (self.visit, self.has_timer) = (Visit::default(), false);
        self.open_contribute(random);
    }
}
