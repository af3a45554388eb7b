//! What passes between the frontier and its workers: ways to follow, and where they lead.

use std::mem;
use std::ops::Range;

use crate::base::fuel::Steps;

use super::graph::{KeyHash, Milestone, NodeId};
use crate::compile::{ClaimId, Pc};
use crate::machine::{CaseSplit, Fork, Machine, Probability, Refinement, Reward, Wanted};
use crate::outcome::Stats;

/// Some ways of one state.
#[derive(Clone, Debug)]
pub(super) struct Task {
    pub(super) node: NodeId,
    pub(super) depth: u32,
    pub(super) ways: Range<u64>,
    /// The fewest choices that its other ways make, if any are left to follow.
    pub(super) left: Option<u8>,
}

#[derive(Default)]
pub(super) struct Batch {
    /// Each with where its state lies in `keys`.
    pub(super) tasks: Vec<(Task, Range<usize>)>,
    pub(super) keys: Vec<u8>,
    /// About how many the tasks have.
    pub(super) ways: u64,
    /// The most that they may take.
    pub(super) allowance: Steps,
    /// How many of the tasks have been done. The others go back into the queue.
    pub(super) done: usize,
    pub(super) successors: Successors,
}

impl Batch {
    pub(super) fn clear(&mut self) {
        self.tasks.clear();
        self.keys.clear();
        (self.ways, self.done) = (0, 0);
    }

    pub(super) fn push(&mut self, task: Task, key: &[u8]) {
        self.tasks.push((task, self.keys.len()..self.keys.len() + key.len()));
        self.keys.extend_from_slice(key);
    }
}

/// Where the ways of a batch lead.
#[derive(Default)]
pub(super) struct Successors {
    pub(super) edges: Vec<Edge>,
    pub(super) keys: Vec<u8>,
    pub(super) sightings: Sightings,
}

/// What a state is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pause {
    Fork(Fork),
    Deduce(ClaimId),
    Other,
}

impl Pause {
    pub(super) fn fewest_choices(self) -> u8 {
        matches!(self, Self::Fork(fork) if fork.is_choice()).into()
    }
}

pub(super) enum Target {
    Terminal(NodeId),
    Milestone(Milestone),
    /// Its key is the next so many bytes of the successors' keys.
    State {
        length: usize,
        hash: KeyHash,
        pause: Pause,
    },
}

impl Target {
    pub(super) fn hash(&self) -> Option<KeyHash> {
        if let Self::State { hash, .. } = *self { Some(hash) } else { None }
    }
}

pub(super) struct Edge {
    pub(super) from: NodeId,
    pub(super) depth: u32,
    pub(super) target: Target,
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
pub(super) struct Sightings {
    pub(super) refinements: Vec<(Refinement, Pc)>,
    pub(super) wanted: Option<Wanted>,
    /// A partial rule has no row for a decision.
    pub(super) misses_a_row: bool,
    /// The question of the performance that holds the fewest open places, with their number.
    pub(super) split: Option<(usize, CaseSplit)>,
    /// The first failure.
    pub(super) failure: Option<FailureSite>,
    /// Where a performance stood when it was halted.
    pub(super) halted_at: Option<Vec<Pc>>,
    pub(super) stats: Stats,
    pub(super) steps: Steps,
}

impl Sightings {
    /// Takes over what came after.
    pub(super) fn absorb(&mut self, later: &mut Self) {
        self.refinements.append(&mut later.refinements);
        self.wanted = self.wanted.take().or(later.wanted.take());
        self.failure = self.failure.take().or(later.failure.take());
        self.misses_a_row |= mem::take(&mut later.misses_a_row);
        self.stats += mem::take(&mut later.stats);
        self.steps += mem::take(&mut later.steps);
        self.halted_at = self.halted_at.take().or(later.halted_at.take());
        if let Some((open, split)) = later.split.take() {
            self.suspend(open, split);
        }
    }

    /// Going on would be in vain.
    pub(super) fn is_cut_short(&self) -> bool {
        !self.refinements.is_empty() || self.halted_at.is_some() || self.misses_a_row
    }

    pub(super) fn suspend(&mut self, open: usize, split: CaseSplit) {
        if self.split.as_ref().is_none_or(|&(fewest, _)| open < fewest) {
            self.split = Some((open, split));
        }
    }

    pub(super) fn refine(&mut self, refinement: Refinement, machine: &Machine) {
        let refinement = (refinement, machine.state.outermost_pc());
        if self.refinements.last() != Some(&refinement) {
            self.refinements.push(refinement);
        }
    }
}
