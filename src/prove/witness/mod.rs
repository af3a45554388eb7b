//! From a path in the graph to a performance that a person can give with real cards.
//!
//! `route` finds the options that lead to a node, `concrete` finds real orders for the shuffles on
//! the way, and `replay` performs the result on the plain machine. Nothing is shown as a
//! counterexample or a witness unless it has got there in that performance.

mod concrete;
mod explanation;
mod open_rule;
mod replay;
mod route;

pub(super) use explanation::{earlier_failure, explain, undecided, witness_of};
pub(super) use open_rule::{failure_within, performance_to, performance_with_error};
pub(super) use replay::{Refutation, confusion, perform, refuted, stands_at};
