//! Withdrawing by a receipt: first what it would delete, and then the deletion.

use sayso_campaign::Receipt;
use sayso_campaign::wire::Code;

use crate::requests::Purpose;
use crate::{Answer, Contribution, Failure, Request, Slot, Visit};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Withdrawal {
    #[default]
    Asking,
    /// The server has so many clips, and this device so many takes that have not been sent.
    Found {
        clips: u32,
        unsent: usize,
    },
    /// With how many clips the server had.
    Deleted(u32),
    AlreadyWithdrawn,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Inquiry {
    receipt: Option<Receipt>,
    stage: Withdrawal,
    problem: Option<String>,
    pub is_busy: bool,
}

impl Visit {
    pub fn withdrawal(&self) -> &Withdrawal {
        &self.inquiry.stage
    }

    pub fn withdrawal_problem(&self) -> Option<&String> {
        self.inquiry.problem.as_ref()
    }

    pub fn is_withdrawing(&self) -> bool {
        self.inquiry.is_busy
    }

    pub(crate) fn find_clips(&mut self, receipt: Receipt) {
        if !self.inquiry.is_busy {
            self.inquiry = Inquiry { receipt: Some(receipt.clone()), is_busy: true, ..Inquiry::default() };
            self.start(Purpose::FindClips(receipt.clone()), Request::Holdings(receipt));
        }
    }

    pub(crate) fn withdraw(&mut self) {
        if let Inquiry { receipt: Some(receipt), stage: Withdrawal::Found { .. }, .. } = self.inquiry.clone() {
            (self.inquiry.is_busy, self.inquiry.problem) = (true, None);
            self.start(Purpose::Withdraw(receipt.clone()), Request::Withdraw(receipt));
        }
    }

    pub(crate) fn take_clips_found(&mut self, receipt: Receipt, outcome: Result<Answer, Failure>) {
        let here = self.stored.all().find(|contribution| self.has_lock && contribution.receipt() == Some(&receipt));
        let unsent = here.map(|contribution| contribution.count(Slot::is_unsent));
        let stage = match outcome {
            Ok(Answer::Holdings(holdings)) if holdings.withdrawn => Ok(Withdrawal::AlreadyWithdrawn),
            Ok(Answer::Holdings(holdings)) => {
                Ok(Withdrawal::Found { clips: holdings.clips, unsent: unsent.unwrap_or(0) })
            }
            Ok(_) => return,
            // They agreed with no network, and the server has yet to hear of them.
            Err(failure) => match unsent.filter(|_| failure.code == Some(Code::UnknownReceipt)) {
                Some(unsent) => Ok(Withdrawal::Found { clips: 0, unsent }),
                None => Err(failure.message),
            },
        };
        self.reach(receipt, stage);
    }

    pub(crate) fn take_withdrawal(&mut self, receipt: Receipt, outcome: Result<Answer, Failure>) {
        let found = if let Withdrawal::Found { clips, .. } = self.inquiry.stage { clips } else { 0 };
        let stage = match outcome {
            Ok(Answer::Withdrawn(clips @ 1..)) => Ok(Withdrawal::Deleted(clips)),
            Err(failure) if failure.code != Some(Code::UnknownReceipt) => Err(failure.message),
            // An earlier try may have deleted them, and lost its answer.
            _ => Ok(Withdrawal::Deleted(found)),
        };
        self.reach(receipt, stage);
    }

    fn reach(&mut self, receipt: Receipt, stage: Result<Withdrawal, String>) {
        // If another tab has the takes, it learns of the withdrawal from the server.
        if self.has_lock && matches!(stage, Ok(Withdrawal::Deleted(_) | Withdrawal::AlreadyWithdrawn)) {
            self.stored.forget(|contribution: &Contribution| contribution.receipt() == Some(&receipt));
        }
        if self.inquiry.receipt == Some(receipt) {
            self.inquiry.is_busy = false;
            self.inquiry.problem = stage.map(|stage| self.inquiry.stage = stage).err();
        }
    }
}
