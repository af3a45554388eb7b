use super::{CaseSplit, Fault, Fork, Plain, Refinement, Reveal, Wanted};
use crate::compile::ClaimId;
use crate::outcome::Shown;

/// Why the machine has stopped.
#[derive(Debug)]
pub(crate) enum Event {
    End,
    /// The performance can't go on, or the script is wrong.
    Fault(Box<Fault>),
    /// An `assert` is false.
    Refuted,
    /// The halt was requested.
    Exhausted,

    // The instruction has changed nothing, and is tried again once the driver has dealt with these.
    Fork(Fork),
    Reveal(Reveal),
    /// What `run` may give in place of a `Reveal`, without working out its ways. `step` then does.
    Unknown,
    /// A `while` has gone round many times, so the driver may want to see whether it is getting anywhere.
    Round,
    Deduce(ClaimId),
    /// The script asks for something that this state has forgotten.
    Refine(Refinement),
    /// The plan has no answer for this `find`.
    Find(Box<Wanted>),
    /// The script asks about a card of a sought stack that the plan leaves open.
    CaseSplit(Box<CaseSplit>),

    // The instruction is done.
    Odds(ClaimId, Plain),
    Reach(ClaimId),
    Say(String),
    Show(Box<Shown>),
    Explain,
}

/// An event on its way out. It is boxed so that the results of evaluation stay small.
pub(super) type Interrupt = Box<Event>;

impl From<Fault> for Interrupt {
    #[cold]
    fn from(fault: Fault) -> Self {
        Box::new(Event::Fault(Box::new(fault)))
    }
}

impl From<Refinement> for Interrupt {
    #[cold]
    fn from(refinement: Refinement) -> Self {
        Box::new(Event::Refine(refinement))
    }
}
