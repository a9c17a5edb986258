//! The round of prompts as a state machine. Its clock is the audio heard so far, not a timer.

use std::collections::VecDeque;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Prompt, Timings};

/// Recorded before and after the prompt shows, so that an early or late word is kept whole.
const LEAD: Duration = Duration::from_millis(300);
const TRAIL: Duration = Duration::from_millis(500);
/// Time to get ready after starting, and to read why a take is asked for again.
const BREATH: Duration = Duration::from_millis(1500);
/// The last try is kept whatever is wrong with it, so that no one is trapped.
const TRIES: u8 = 3;
/// This many faulty takes running means that the microphone, not the speaker, needs attention.
const FAULTS_BEFORE_PAUSING: u8 = 2 * TRIES;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    Paused,
    Resting {
        until: Duration,
    },
    /// At the volunteer's own pace: the prompt shows, and waits for them.
    Ready,
    Recording {
        since: Duration,
        until: Duration,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Pace {
    /// By the campaign's timings.
    #[default]
    Timed,
    /// The volunteer starts and stops each take.
    Own,
}

/// What the volunteer should see.
#[derive(Clone, Debug, PartialEq)]
pub enum Cue {
    Paused,
    Wait,
    Ready(Prompt),
    Say(Prompt),
    Finished,
}

/// The stretch of audio that holds a take.
#[derive(Clone, Debug, PartialEq)]
pub struct Cut {
    pub prompt: Prompt,
    pub end: Duration,
    pub length: Duration,
    /// How much of it comes before the prompt.
    pub lead: Duration,
    /// Whether to keep it even if it is faulty.
    pub is_last_try: bool,
    /// At their own pace, the volunteer did not end it, and it ended by itself.
    pub has_run_out: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Good,
    /// Faulty, and stored because it was the last try.
    Kept,
    Again,
    /// It could not be checked or stored, through no fault of the speaker.
    Lost,
}

#[derive(Clone, Debug)]
pub struct Round {
    queue: VecDeque<Prompt>,
    timings: Timings,
    pace: Pace,
    phase: Phase,
    now: Duration,
    /// Whether the first prompt's take is being checked and stored. The next prompt waits for it.
    checking: bool,
    tries: u8,
    faults_running: u8,
}

impl Round {
    /// A round starts paused.
    pub fn new(prompts: impl IntoIterator<Item = Prompt>, timings: Timings) -> Self {
        Self {
            queue: prompts.into_iter().collect(),
            timings,
            pace: Pace::Timed,
            phase: Phase::Paused,
            now: Duration::ZERO,
            checking: false,
            tries: 0,
            faults_running: 0,
        }
    }

    pub fn cue(&self) -> Cue {
        match (self.queue.front(), self.phase) {
            (None, _) => Cue::Finished,
            (_, Phase::Paused) => Cue::Paused,
            (Some(prompt), Phase::Ready) => Cue::Ready(prompt.clone()),
            (Some(prompt), Phase::Recording { until, .. }) if self.now < until => Cue::Say(prompt.clone()),
            _ => Cue::Wait,
        }
    }

    pub fn remaining(&self) -> usize {
        self.queue.len()
    }

    pub fn suspects_the_microphone(&self) -> bool {
        self.faults_running >= FAULTS_BEFORE_PAUSING
    }

    /// `now` is by the clock of the microphone that is open from here on.
    pub fn resume(&mut self, now: Duration, pace: Pace) {
        (self.now, self.pace) = (now, pace);
        self.faults_running = 0;
        self.phase = Phase::Resting { until: now + BREATH };
    }

    /// A take cut short is asked for again: half a word would poison the dataset. But one whose prompt has ended
    /// is given, as by [`Self::advance`].
    pub fn pause(&mut self) -> Option<Cut> {
        let cut = self.is_trailing().then(|| self.cut()).flatten();
        self.phase = Phase::Paused;
        cut.map(|cut| Cut { is_last_try: false, ..cut })
    }

    /// At the volunteer's own pace, how long the take can still go on.
    pub fn time_left(&self) -> Option<Duration> {
        match self.phase {
            Phase::Recording { until, .. } if self.pace == Pace::Own => until.checked_sub(self.now),
            _ => None,
        }
    }

    /// At the volunteer's own pace, starts the take or ends it.
    pub fn press(&mut self) {
        self.phase = match self.phase {
            Phase::Ready => Phase::Recording { since: self.now, until: self.now + Timings::LONGEST_PROMPT },
            // A double tap is not a take.
            Phase::Recording { since, until } if self.pace == Pace::Own && self.now > since + LEAD => {
                Phase::Recording { since, until: until.min(self.now) }
            }
            phase => phase,
        }
    }

    /// Drops the prompt that is showing or is next, and gives it.
    pub fn skip(&mut self) -> Option<Prompt> {
        let is_said = self.checking || self.is_trailing();
        let skipped = self.queue.remove(usize::from(is_said))?;
        if !is_said {
            self.tries = 0;
        }
        if self.phase != Phase::Paused && !self.is_trailing() {
            self.phase = Phase::Resting { until: self.now + self.timings.pause() };
        }
        Some(skipped)
    }

    /// Moves the clock on. When a take has ended, gives where to cut it, and waits for [`Self::judge`].
    pub fn advance(&mut self, now: Duration) -> Option<Cut> {
        self.now = now;
        self.queue.front()?;
        match self.phase {
            Phase::Resting { until } if now >= until && !self.checking => {
                self.phase = match self.pace {
                    Pace::Timed => Phase::Recording { since: now, until: now + self.timings.record() },
                    Pace::Own => Phase::Ready,
                };
                None
            }
            Phase::Recording { until, .. } if now >= until + TRAIL => self.cut(),
            _ => None,
        }
    }

    pub fn judge(&mut self, outcome: Outcome) {
        if !std::mem::take(&mut self.checking) {
            return;
        }
        match outcome {
            Outcome::Lost => {
                self.phase = Phase::Paused;
                return;
            }
            Outcome::Good => self.faults_running = 0,
            Outcome::Kept | Outcome::Again => self.faults_running += 1,
        }
        if outcome == Outcome::Again {
            self.tries += 1;
        } else {
            self.tries = 0;
            self.move_on();
        }
        if self.suspects_the_microphone() {
            self.pause();
        } else if outcome != Outcome::Good && self.phase != Phase::Paused {
            self.phase = Phase::Resting { until: self.now + BREATH };
        }
    }

    /// Whether the prompt has ended, and only a late word is still waited for.
    fn is_trailing(&self) -> bool {
        matches!(self.phase, Phase::Recording { until, .. } if self.now >= until)
    }

    fn cut(&mut self) -> Option<Cut> {
        let Phase::Recording { since, until } = self.phase else { return None };
        self.phase = Phase::Resting { until: until + self.timings.pause() };
        self.checking = true;
        let end = self.now.min(until + TRAIL);
        Some(Cut {
            prompt: self.queue.front()?.clone(),
            end,
            length: LEAD + (end - since),
            lead: LEAD,
            is_last_try: self.tries + 1 >= TRIES,
            has_run_out: self.pace == Pace::Own && until - since >= Timings::LONGEST_PROMPT,
        })
    }

    /// Skipping can leave a word next to itself, so another is brought forward.
    fn move_on(&mut self) {
        let Some(said) = self.queue.pop_front() else { return };
        if let Some(other) = self.queue.iter().position(|prompt| prompt.label != said.label) {
            self.queue.swap(0, other);
        }
    }
}
