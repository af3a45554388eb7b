//! What passes between the search and its workers: ways to follow, and what was found on them.

use std::ops::Range;

use super::graph::{KeyHash, Milestone, NodeId};
use crate::compile::{ClaimId, Pc};
use crate::machine::{CaseSplit, Machine, Probability, Refinement, Wanted};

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
    pub(super) findings: Findings,
}

impl Batch {
    pub(super) fn clear(&mut self) {
        self.tasks.clear();
        self.keys.clear();
        self.ways = 0;
    }

    pub(super) fn push(&mut self, task: Task, key: &[u8]) {
        self.tasks.push((task, self.keys.len()..self.keys.len() + key.len()));
        self.keys.extend_from_slice(key);
    }
}

#[derive(Default)]
pub(super) struct Findings {
    pub(super) edges: Vec<Edge>,
    pub(super) keys: Vec<u8>,
    pub(super) tally: Tally,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pause {
    Choice {
        ways: u64,
    },
    /// See [`super::stepper::repeats_either`].
    RepeatEither,
    Deduce(ClaimId),
    Other,
}

impl Pause {
    pub(super) fn fewest_choices(self) -> u8 {
        matches!(self, Self::Choice { .. } | Self::RepeatEither).into()
    }
}

pub(super) enum Target {
    Ending(NodeId),
    Milestone(Milestone),
    /// Its key is the next so many bytes of the findings'.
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
}

/// What has been met, apart from states.
#[derive(Debug, Default)]
pub(super) struct Tally {
    pub(super) refinements: Vec<(Refinement, Pc)>,
    pub(super) wanted: Option<Wanted>,
    /// The question of the performance that is nearest to an answer, with how many open places it holds.
    pub(super) split: Option<(usize, CaseSplit)>,
    /// Whether the first trouble was an error, and where the routine's body stood.
    pub(super) trouble: Option<(bool, Pc)>,
    /// Where a performance stood when it was halted.
    pub(super) halted_at: Option<Vec<Pc>>,
}

impl Tally {
    /// Takes over what came after.
    pub(super) fn absorb(&mut self, later: &mut Self) {
        self.refinements.append(&mut later.refinements);
        self.wanted = self.wanted.take().or(later.wanted.take());
        self.trouble = self.trouble.or(later.trouble.take());
        self.halted_at = self.halted_at.take().or(later.halted_at.take());
        later.split.take().into_iter().for_each(|(open, split)| self.suspend(open, split));
    }

    /// Going on would be in vain.
    pub(super) fn is_cut_short(&self) -> bool {
        !self.refinements.is_empty() || self.halted_at.is_some()
    }

    pub(super) fn suspend(&mut self, open: usize, split: CaseSplit) {
        if self.split.as_ref().is_none_or(|&(fewest, _)| open < fewest) {
            self.split = Some((open, split));
        }
    }

    pub(super) fn forgot(&mut self, refinement: Refinement, machine: &Machine) {
        let refinement = (refinement, machine.state.outermost_pc());
        if self.refinements.last() != Some(&refinement) {
            self.refinements.push(refinement);
        }
    }
}
