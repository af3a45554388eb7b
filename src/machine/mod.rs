//! The one evaluator: a register machine that runs a [`State`] until it needs a driver.
//!
//! | part | job |
//! | --- | --- |
//! | `value`, `state` | What a performance holds at one moment |
//! | `evaluate` | What expressions mean. It only reads the state. |
//! | `moves` | What moves do to the table |
//! | `run`, `execute`, `calls`, `loops`, `demand` | The step loop, which stops with an [`Event`] |
//! | `tabulating` | Attributes of whole expressions, in place of forks |
//! | `tallies` | Counts that have grown too large to store |
//! | `inspect` | What a driver may read of a machine that has stopped |
//!
//! An instruction writes its result last. One that meets a question or a fork has changed nothing
//! that a script can see, and is simply tried again once the driver has answered.

#[macro_use]
mod event;

mod blame;
mod calls;
mod constants;
mod context;
mod counting;
mod demand;
mod evaluate;
mod execute;
mod fault;
mod fork;
mod inspect;
mod loops;
mod moves;
mod pickup_ends;
#[cfg(test)]
mod portrait;
mod rule;
mod run;
mod snapshot;
mod state;
mod tabulating;
mod tallies;
mod value;

pub(crate) use blame::{blame, halted};
pub(crate) use context::{Executable, Mode};
pub(crate) use event::Event;
pub(crate) use fork::{Answer, Fork, Ways};
pub(crate) use pickup_ends::PickupEnds;
pub(crate) use rule::{Otherwise, Rule, Situation};
pub(crate) use run::Machine;
pub(crate) use snapshot::Snapshot;
pub(crate) use state::{Caller, Phase, State};
pub(crate) use value::{List, Value};

pub(crate) use crate::symbolic::{
    CaseSplit, Counter, PartialStack, Pick, Plain, Probability, Refinement, Reveal, Reward, Tally,
    Wanted,
};
