//! The explicit-state search: every state at which a routine forks, and the ways between them.
//!
//! A `Stepper` takes the ways of one fork. A worker does that for a batch of states, and writes
//! down where each way leads. The frontier adds those edges to the `Graph`, and queues the states
//! that are new. A `Search` drives the frontier, and begins again whenever the abstraction turns
//! out to be too coarse, or `merging` finds a loop at which to store states too. What it has built
//! is handed on as an `Exploration`.

mod batch;
pub(super) mod clues;
mod exploration;
mod frontier;
mod graph;
mod log;
mod merging;
mod queue;
mod search;
mod stepper;
mod worker;

pub(super) use batch::FailureSite;
pub(super) use exploration::{Exploration, Termination};
pub(super) use graph::{END, FAILURE, Graph, KeyHash, Milestone, NodeId, START};
pub(super) use log::InstructionLog;
pub(super) use search::Search;
pub(super) use stepper::{Forks, Stepper, Transition, is_pause};
pub(super) use worker::work_of;
