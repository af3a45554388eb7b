//! A search that has ended, as the readers of its graph see it.

use fixedbitset::FixedBitSet;

use super::batch::FailureSite;
use super::graph::{FAILURE, Graph, NodeId};
use super::stepper::Forks;
use crate::abstraction::Abstraction;
use crate::compile::{ClaimId, Pc};
use crate::machine::{CaseSplit, Wanted};
use crate::prove::case::Case;

/// Why a search has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::prove) enum Termination {
    /// Every way of every state has been followed, and none fails.
    Complete,
    /// A failure is known. If the shortest is wanted, none has fewer choices.
    Failure,
    /// The only claims are `reach`, and each has its shortest witness.
    Witnessed,
    /// The budget ran out, or the graph can't be finished.
    Halted,
}

pub(in crate::prove) struct Exploration<'a> {
    pub(in crate::prove) case: Case<'a>,
    pub(in crate::prove) abstraction: &'a Abstraction,
    pub(in crate::prove) graph: &'a Graph,
    pub(in crate::prove) termination: Termination,
    /// No failure has fewer choices than this.
    pub(in crate::prove) safe_depth: u32,
    /// The first failure that the search itself met.
    pub(in crate::prove) failure: Option<&'a FailureSite>,
    /// A `find` that the plan has no answer for.
    pub(in crate::prove) wanted: Option<&'a Wanted>,
    /// A question about a sought stack that some performance waits for.
    pub(in crate::prove) split: Option<&'a CaseSplit>,
    /// Where a performance stood when it was halted.
    pub(in crate::prove) halted_at: Option<&'a [Pc]>,
    /// The states that stand at a `deduce`.
    pub(in crate::prove) deductions: &'a [(ClaimId, NodeId)],
    /// The claims, mixes and `deck` statements that were run.
    pub(in crate::prove) visited: FixedBitSet,
    pub(in crate::prove) forks: Forks,
}

impl Exploration<'_> {
    /// The fewest choices of any failure in the graph.
    pub(in crate::prove) fn failure_depth(&self) -> Option<u32> {
        self.graph.depth(FAILURE)
    }
}
