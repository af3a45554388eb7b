//! What a graph of states shows of each claim.
//!
//! An `assert` holds if no edge leads to a failure, and a `reach` if some edge leads to its
//! milestone. The others need the whole graph: `odds` sends probability along its edges, a `deduce`
//! compares all the states that stand at it, and a loop is endless if no edge leads out of it.

mod answers;
mod assessment;
mod coverage;
mod crib;
mod deduce;
mod endless;
mod linear;
mod odds;
mod tails;
mod weights;

pub(super) use answers::{Weights, answer};
pub(super) use assessment::{Assessment, Violation};
pub(super) use coverage::{coverage, warnings};
pub(super) use endless::Traps;
pub(super) use linear::LinearSystem;
pub(super) use odds::{Interval, may_recur, pooling};
pub(super) use weights::passes;
