use sayso_audio::take::Fault;
use sayso_campaign::Prompt;
use sayso_campaign::wire::Capture;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

/// One place in the round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub prompt: Prompt,
    pub take: Option<Take>,
    /// Skipped or deleted, and so not asked for again unless the volunteer wants it.
    pub passed: bool,
    /// An upload was begun and no deletion has been confirmed since, so the server may hold a take.
    pub offered: bool,
    /// Of its last change. The server keeps the highest, so requests may arrive in any order.
    #[serde(default)]
    pub revision: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Take {
    pub id: Uuid,
    #[serde(with = "serde_bytes")]
    pub outline: Vec<u8>,
    pub fault: Option<Fault>,
    pub capture: Capture,
    pub delivery: Delivery,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Delivery {
    Unsent,
    Sent,
    Refused(String),
}

impl Slot {
    pub(crate) fn new(prompt: Prompt) -> Self {
        Self { prompt, take: None, passed: false, offered: false, revision: 0 }
    }

    pub fn is_pending(&self) -> bool {
        self.take.is_none() && !self.passed
    }

    pub fn is_sent(&self) -> bool {
        self.take.as_ref().is_some_and(|take| take.delivery == Delivery::Sent)
    }

    /// Refused takes too: pressing Send gives them another chance.
    pub fn is_unsent(&self) -> bool {
        self.take.is_some() && !self.is_sent()
    }

    /// Deleted here, and perhaps not yet on the server.
    pub fn is_being_deleted(&self) -> bool {
        self.take.is_none() && self.offered
    }

    /// A redo that goes wrong must not cost such a take.
    pub fn has_good_take(&self) -> bool {
        self.take.as_ref().is_some_and(|take| Take::is_good(take.fault))
    }

    pub(crate) fn awaits_upload(&self) -> bool {
        self.take.as_ref().is_some_and(|take| take.delivery == Delivery::Unsent)
    }

    pub(crate) fn mark(&mut self, delivery: Delivery) {
        if let Some(take) = &mut self.take {
            take.delivery = delivery;
        }
    }
}

impl Take {
    /// Someone who speaks slowly cannot mend that by trying again.
    pub fn is_good(fault: Option<Fault>) -> bool {
        matches!(fault, None | Some(Fault::TooLong))
    }
}
