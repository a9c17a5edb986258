//! A volunteer's visit as one state machine: the terms, invitations, the takes, sending, handing the device on, and
//! withdrawal. [`Event`]s go in and [`Effect`]s come out, and the page draws the [`Screen`] and the [`Fact`]s.
//!
//! This crate knows no browser, network or clock. Whoever runs it keeps one rule: when an event changes
//! [`Visit::stored`], store that before showing the new state or carrying out its effects.

mod agreement;
mod answers;
mod contribution;
mod event;
mod facts;
mod manifest;
mod requests;
mod screen;
mod slot;
mod stored;
mod visit;
mod withdrawal;

pub use agreement::Agreement;
pub use contribution::Contribution;
pub use event::{Answer, Effect, Event, Failure, Request, RequestId, Upload};
pub use facts::Fact;
pub use screen::{Notice, Screen, Step};
pub use slot::{Delivery, Slot, Take};
pub use stored::Stored;
pub use visit::Visit;
pub use withdrawal::Withdrawal;

fn new_id(random: &mut impl rand::Rng) -> uuid::Uuid {
    uuid::Builder::from_random_bytes(rand::RngExt::random(random)).into_uuid()
}
