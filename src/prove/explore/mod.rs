//! The explicit-state search: every state at which a routine forks, and the ways between them.
//!
//! A `Stepper` takes the ways of one fork. A worker does that for a batch of states, and writes
//! down where each way leads. The frontier adds those edges to the `Graph`, and queues the states
//! that are new. A `Search` drives the frontier, and begins again whenever the abstraction turns
//! out to be too coarse, or `merging` says to store states in long loops too. What it has
//! built is handed on as an `Exploration`.

pub(super) mod clues;
mod exploration;
mod frontier;
mod graph;

mod merging;
mod queue;
mod readings;
mod search;
mod stepper;
mod successors;
mod visits;
mod worker;

pub(super) use exploration::{Exploration, Termination};
pub(super) use graph::{END, FAILURE, Graph, KeyHash, Milestone, NodeId, RewardEdge, START};
pub(super) use readings::readings;
pub(super) use search::Search;
pub(super) use stepper::{Stepper, Transition, is_pause, run_to_a_fork};
pub(super) use successors::{FailureSite, Sightings, Successors, Target};
pub(super) use visits::Visits;
pub(super) use worker::Worker;
