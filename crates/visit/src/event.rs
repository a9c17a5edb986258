//! What goes into the state machine, and what comes out.

use std::time::Duration;

use sayso_campaign::wire::{Capture, ClipQuery, Code, Consent, Holdings, Invitee, Session};
use sayso_campaign::{Campaign, Pace, Prompt, Receipt};
use uuid::Uuid;

use crate::{Step, Stored, Take};

#[derive(Debug)]
pub enum Event {
    /// This tab has become the one that may change what is stored.
    Loaded(Stored),
    /// Contribute is shown, perhaps by the token of an invitation. Nothing is sent at other times.
    Entered(Option<String>),
    /// Ends both of those.
    Left,
    /// The network or the tab is back, or the volunteer wants another try.
    Refresh,
    /// An [`Effect::Wait`] is over.
    Waited,
    Answered(RequestId, Result<Answer, Failure>),
    /// The last event's change could not be stored, so that event was dropped.
    NotStored,

    /// To the terms that were shown. `now` is in Unix seconds.
    Agree {
        consent_version: String,
        now: u32,
    },
    DropLink,
    /// The round that was found on a shared device is theirs.
    ConfirmSpeaker,
    NextSpeaker,
    /// An earlier speaker has come back for their takes.
    Reclaim(Receipt),
    Go(Step),
    SetPace(Pace),
    /// Also undoes a deletion, with a new id for the take.
    Recorded {
        contribution: Uuid,
        prompt: Prompt,
        take: Take,
    },
    Skip(Uuid),
    Delete(Uuid),
    Send,
    StopSending,
    /// Ends the round with what has been sent.
    Finish,
    /// A ZIP of that revision has gone to the browser.
    Saved(u32),

    /// The receipt on Withdraw is being typed.
    EditReceipt,
    FindClips(Receipt),
    Withdraw,
}

#[derive(Clone, Debug)]
pub enum Effect {
    /// To be followed by [`Event::Answered`].
    Send(RequestId, Request),
    /// Ends every request that is under way. The server may have had them, or may yet.
    Abort,
    Wait(Duration),
    /// Takes the invitation out of the address and the tab.
    ForgetLink,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RequestId(pub(crate) u32);

/// `docs/http-api.md` has their routes.
#[derive(Clone, Debug)]
pub enum Request {
    Campaign,
    IsDone,
    Invitee(String),
    Consent(Consent),
    Holdings(Receipt),
    Upload(Upload),
    Delete { csrf: String, slot: Uuid, revision: u32 },
    Finish,
    Withdraw(Receipt),
}

#[derive(Clone, Debug)]
pub struct Upload {
    pub csrf: String,
    pub take: Uuid,
    pub query: ClipQuery,
    pub capture: Capture,
}

#[derive(Debug)]
pub enum Answer {
    Campaign {
        campaign: Campaign,
        has_server: bool,
    },
    IsDone(bool),
    Invitee(Invitee),
    Session(Session),
    Holdings(Holdings),
    /// With how many clips.
    Withdrawn(u32),
    Acknowledged,
}

#[derive(Debug)]
pub struct Failure {
    /// `None` unless our server refused.
    pub code: Option<Code>,
    /// Whether trying again may help.
    pub is_passing: bool,
    /// Ready to show.
    pub message: String,
}
