//! What a worker hands in: where some ways lead.

use std::ops::Range;

use super::graph::{KeyHash, Milestone, NodeId};
use crate::base::fuel::Steps;
use crate::compile::{ClaimId, Pc};
use crate::machine::{CaseSplit, Fork, Machine, Probability, Refinement, Reward};
use crate::outcome::Stats;
use crate::prove::query::Need;

#[derive(Default)]
pub(in crate::prove) struct Successors {
    pub(in crate::prove) edges: Vec<Edge>,
    /// Of the states that the edges lead to.
    pub(in crate::prove) keys: Vec<u8>,
    pub(in crate::prove) sightings: Sightings,
}

/// What a state is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::prove) enum Pause {
    Fork(Fork),
    Deduce(ClaimId),
    /// It stands at the head of a long loop.
    Head,
    Other,
}

impl Pause {
    pub(in crate::prove) fn fewest_choices(self) -> u8 {
        matches!(self, Self::Fork(fork) if fork.is_choice()).into()
    }
}

pub(in crate::prove) enum Target {
    Terminal(NodeId),
    Milestone(Milestone),
    /// With where its key lies among the successors'.
    State {
        key: Range<usize>,
        hash: KeyHash,
        pause: Pause,
    },
}

pub(in crate::prove) struct Edge {
    pub(super) from: NodeId,
    pub(super) depth: u32,
    pub(in crate::prove) target: Target,
    pub(super) chance: Option<Probability>,
    /// For each tally of the target.
    pub(super) rewards: Box<[Reward]>,
}

/// Where a performance failed, or met an error.
#[derive(Debug)]
pub(in crate::prove) struct FailureSite {
    pub(in crate::prove) is_error: bool,

    pub(in crate::prove) call_stack: Vec<Pc>,
}

impl FailureSite {
    pub(in crate::prove) fn of(machine: &Machine, is_error: bool) -> Self {
        Self { is_error, call_stack: machine.state.call_stack().collect() }
    }
}

/// What has been met, apart from states.
#[derive(Debug, Default)]
pub(in crate::prove) struct Sightings {
    pub(in crate::prove) refinements: Vec<(Refinement, Pc)>,
    /// A `find` or a `decide` that the query has no answer for.
    pub(super) need: Option<Need>,
    /// The first question about a sought stack.
    pub(super) split: Option<CaseSplit>,
    /// The first failure.
    pub(super) failure: Option<FailureSite>,
    /// Where a performance stood when it was halted.
    pub(in crate::prove) halted_at: Option<Vec<Pc>>,
    /// See [`Machine::long_runs`].
    pub(super) long_runs: u64,
    pub(super) stats: Stats,
    pub(in crate::prove) steps: Steps,
}

impl Sightings {
    /// Takes over what came after.
    pub(super) fn absorb(&mut self, later: Self) {
        self.refinements.extend(later.refinements);
        self.need = self.need.take().or(later.need);
        self.failure = self.failure.take().or(later.failure);
        self.halted_at = self.halted_at.take().or(later.halted_at);
        self.long_runs += later.long_runs;
        self.stats += later.stats;
        self.steps += later.steps;
        self.split = self.split.take().or(later.split);
    }

    /// Going on would be in vain.
    pub(super) fn is_cut_short(&self) -> bool {
        !self.refinements.is_empty() || self.halted_at.is_some() || self.need.is_some()
    }

    pub(super) fn refine(&mut self, refinement: Refinement, machine: &Machine) {
        let refinement = (refinement, machine.state.outermost_pc());
        if self.refinements.last() != Some(&refinement) {
            self.refinements.push(refinement);
        }
    }
}
