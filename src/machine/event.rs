//! Why the machine stops, and how that travels out of an instruction.
//!
//! Only a fault is an `Err`. A question, a fork or some output is a `Break`: nothing is wrong, but
//! the driver must act before the work can go on.

use std::ops::ControlFlow::{self, Continue};

use super::fault::{Fallible, Fault};
use super::fork::Fork;
use crate::compile::ClaimId;
use crate::outcome::Shown;
use crate::symbolic::{CaseSplit, Lookup, Plain, Question, Refinement, Reveal, Tally, Wanted};

#[derive(Debug)]
pub(crate) enum Event {
    End,
    /// The performance can't go on, or the script is wrong.
    Fault(Box<Fault>),
    /// An `assert` is false.
    Refuted,
    /// The fuel has run out. With more, the instruction can be tried again.
    Exhausted,

    // The instruction has changed nothing, and is tried again once the driver has dealt with these.
    Fork(Fork),
    /// The script asks about an unknown card. `step` gives this.
    Reveal(Box<Reveal>),
    /// The same from `run`, which doesn't work out the ways, since the state is stored first.
    Unknown,
    /// A loop has gone round many times, so the driver may want to see whether it is getting
    /// anywhere.
    Round,
    Deduce(ClaimId),
    /// The script asks for something that this state has forgotten.
    Refine(Refinement),
    /// The plan has no answer for this `find`.
    Find(Box<Wanted>),
    /// A partial rule has no row for this `decide`.
    MissingRow,
    /// The script asks about a card of a sought stack that the plan leaves open.
    CaseSplit(Box<CaseSplit>),

    // The instruction is done.
    Odds(ClaimId, Plain),
    /// The same with a tally for its value, and the keys of its row.
    Tallied(ClaimId, Vec<Plain>, Box<Tally>),
    Reach(ClaimId),
    Say(String),
    Show(Box<Shown>),
    Explain,
}

/// What comes of an expression: a value, a question about unknown cards, or a fault.
pub(super) type Eval<T> = Fallible<Lookup<T>>;

/// The same of an instruction, which may stop with any event. The box keeps it small.
pub(super) type Progress<T> = Fallible<ControlFlow<Box<Event>, T>>;

#[inline(always)]
pub(super) fn done<B, T>(result: T) -> Fallible<ControlFlow<B, T>> {
    Ok(Continue(result))
}

#[inline]
pub(super) fn stop<T>(event: Event) -> Progress<T> {
    Ok(ControlFlow::Break(event.into()))
}

/// What `?` is to a fault, this is to a `Break`: it gives the answer, or passes the question up.
macro_rules! ask {
    ($lookup:expr) => {
        match $lookup {
            ::std::ops::ControlFlow::Continue(answer) => answer,
            ::std::ops::ControlFlow::Break(question) => {
                return Ok(::std::ops::ControlFlow::Break(question.into()));
            }
        }
    };
}

impl From<Question> for Event {
    fn from(question: Question) -> Self {
        match question {
            Question::Reveal(reveal) => Self::Reveal(reveal),
            Question::Deferred => Self::Unknown,
            Question::Refine(refinement) => Self::Refine(*refinement),
            Question::CaseSplit(split) => Self::CaseSplit(split),
            Question::Exhausted => Self::Exhausted,
        }
    }
}

impl From<Question> for Box<Event> {
    #[cold]
    fn from(question: Question) -> Self {
        Self::new(question.into())
    }
}

impl From<Fork> for Box<Event> {
    fn from(fork: Fork) -> Self {
        Self::new(Event::Fork(fork))
    }
}

impl From<Box<Fault>> for Event {
    fn from(fault: Box<Fault>) -> Self {
        if fault.is_exhaustion() { Self::Exhausted } else { Self::Fault(fault) }
    }
}
