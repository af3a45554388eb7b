//! A search that has ended, as the readers of its graph see it.

use super::graph::{Graph, NodeId};
use super::successors::FailureSite;
use super::visits::Visits;
use crate::abstraction::Abstraction;
use crate::base::fuel::Fuel;
use crate::machine::{CaseSplit, Machine};
use crate::prove::query::Query;

/// Why a search has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::prove) enum Termination {
    /// Every way of every state has been followed, and none fails.
    Complete,
    /// A failure is known. If the shortest is wanted, none has fewer choices.
    Failure,
    /// Each `reach` of a search has its shortest witness, or else the end that was the goal.
    Witnessed,
    /// The fuel ran out, or the search is not to go on.
    Halted,
}

pub(in crate::prove) struct Exploration<'a> {
    pub(in crate::prove) query: Query<'a>,
    pub(in crate::prove) fuel: &'a Fuel<'a>,
    pub(in crate::prove) abstraction: &'a Abstraction,
    pub(in crate::prove) graph: &'a Graph,
    pub(in crate::prove) termination: Termination,
    /// The first failure that the search itself met.
    pub(in crate::prove) failure: Option<&'a FailureSite>,
    /// A question about a sought stack that some performance waits for.
    pub(in crate::prove) split: Option<&'a CaseSplit>,
    pub(in crate::prove) visits: Visits,
}

impl Exploration<'_> {
    pub(in crate::prove) fn stand_at(&self, node: NodeId, machine: &mut Machine) {
        self.abstraction.decode(self.graph.key(node), machine);
    }
}
