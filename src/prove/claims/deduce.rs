//! Whether equal clues always go with equal targets.
//!
//! Unknown cards mean nothing from one state to another. So a crib is first sought among the clues
//! that are known, with "the target is this clue" as a possible answer. Failing that, the unknown
//! cards are looked at, a few ways of each state at first, since two performances that look alike
//! are usually soon found.

use std::ops::ControlFlow::{self, Break, Continue};

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::crib::{self, CribTable, Observation};
use crate::machine::{CaseSplit, Event, Mode, Plain};
use crate::prove::case::Inconclusive;
use crate::prove::explore::clues::{self, RevealStack};
use crate::prove::explore::{Exploration, NodeId, Stepper};

/// The ways of unknown cards that may be looked through at a time, where the answer is optional.
const OPTIONAL_LOOKS: usize = 200_000;

pub(super) enum Deduction {
    Holds(CribTable),
    Confused(Confusion),
    Undecided(CaseSplit),
}

/// Two performances that look alike: where each stands, with its target and then its clues.
pub(in crate::prove) struct Confusion(pub(in crate::prove) [(NodeId, Vec<Plain>); 2]);

/// Why the values at a `deduce` can't all be had.
enum EarlyExit {
    Inconclusive(Inconclusive),
    Verdict(Deduction),
}

impl From<Inconclusive> for EarlyExit {
    fn from(inconclusive: Inconclusive) -> Self {
        Self::Inconclusive(inconclusive)
    }
}

/// Judges a `deduce` from the states that stand at it, of which there is at least one.
pub(super) fn judge(
    exploration: &Exploration,
    nodes: &[NodeId],
) -> Result<Deduction, Inconclusive> {
    let mut judge = Judge {
        exploration,
        stepper: Stepper::new(exploration.case, Mode::Lazy),
        seen: IndexMap::default(),
        undecided: None,
    };
    let outcome = match judge.without_looking(nodes) {
        Ok(None) => judge.by_looking(nodes),
        other => other,
    };
    match (outcome, judge.undecided) {
        (Err(EarlyExit::Inconclusive(inconclusive)), _) => Err(inconclusive),
        (Err(EarlyExit::Verdict(verdict)), _) => Ok(verdict),
        (Ok(_), Some(split)) => Ok(Deduction::Undecided(split)),
        (Ok(table), None) => table.map(Deduction::Holds).ok_or(Inconclusive::Halted),
    }
}

struct Judge<'a> {
    exploration: &'a Exploration<'a>,
    stepper: Stepper<'a>,
    /// For each list of clues, its target and a state that shows it.
    seen: IndexMap<Vec<Plain>, (Plain, NodeId), FxBuildHasher>,
    undecided: Option<CaseSplit>,
}

impl Judge<'_> {
    fn stand_at(&mut self, node: NodeId) -> Result<(), Inconclusive> {
        self.stepper.stand_at(self.exploration.graph.key(node), self.exploration.abstraction);
        self.may_go_on()
    }

    fn may_go_on(&self) -> Result<(), Inconclusive> {
        self.exploration.case.spend(self.stepper.machine.laid())
    }

    /// `None` where the answer isn't certain.
    fn certain<T>(&self, answer: ControlFlow<Event, T>) -> Result<Option<T>, Inconclusive> {
        match answer {
            Break(Event::Refine(refinement)) => Err(Inconclusive::Refine(vec![(
                refinement,
                self.stepper.machine.state.outermost_pc(),
            )])),
            other => Ok(other.continue_value()),
        }
    }

    fn without_looking(&mut self, nodes: &[NodeId]) -> Result<Option<CribTable>, EarlyExit> {
        let mut observations = IndexSet::<Observation, FxBuildHasher>::default();
        for &node in nodes {
            self.stand_at(node)?;
            let values = clues::comparable(&self.stepper.machine).into_iter();
            let mut clues: Vec<_> = values.map(|value| self.certain(value)).try_collect()?;
            let is_target = clues::equal_to_target(&self.stepper.machine)
                .into_iter()
                .map(|is_equal| self.certain(is_equal).map(|is_equal| is_equal == Some(true)))
                .try_collect()?;
            observations.insert(Observation { target: clues.remove(0), clues, is_target });
        }
        Ok(crib::shortest(&Vec::from_iter(observations)))
    }

    fn by_looking(&mut self, nodes: &[NodeId]) -> Result<Option<CribTable>, EarlyExit> {
        let (mut unfinished, mut allowance) = (nodes.to_vec(), 4usize);
        while !unfinished.is_empty() {
            let looks = allowance.saturating_mul(unfinished.len());
            if self.exploration.case.is_optional && looks > OPTIONAL_LOOKS {
                return Err(Inconclusive::Halted.into());
            }
            for node in std::mem::take(&mut unfinished) {
                if !self.look_through(node, allowance)? {
                    unfinished.push(node);
                }
            }
            allowance = allowance.saturating_mul(32);
        }
        let observation = |(clues, (target, _)): (Vec<Plain>, (Plain, NodeId))| Observation {
            is_target: clues.iter().map(|clue| *clue == target).collect(),
            clues: clues.into_iter().map(Some).collect(),
            target: Some(target),
        };
        Ok(crib::shortest(&self.seen.drain(..).map(observation).collect::<Vec<_>>()))
    }

    /// Notes up to `allowance` of the ways of a state's unknown cards. Gives whether that was all.
    fn look_through(&mut self, node: NodeId, mut allowance: usize) -> Result<bool, EarlyExit> {
        self.stand_at(node)?;
        let mut ways = RevealStack::default();
        loop {
            self.may_go_on()?;
            // With the clues first, the targets of one set of clues come one after another.
            match clues::clues_then_target(&self.stepper.machine) {
                Continue(values) => {
                    self.note(values, node)?;
                    allowance -= 1;
                }
                Break(Event::Reveal(reveal)) => ways.push(&self.stepper.machine, reveal),
                Break(Event::CaseSplit(split)) => _ = self.undecided.get_or_insert(*split),
                Break(other) => self.certain::<()>(Break(other)).and(Err(Inconclusive::Halted))?,
            }
            if !ways.take_next(&mut self.stepper.machine) {
                return Ok(true);
            }
            if allowance == 0 {
                return Ok(false);
            }
        }
    }

    fn note(&mut self, mut clues: Vec<Plain>, node: NodeId) -> Result<(), EarlyExit> {
        let Some(target) = clues.pop() else { return Ok(()) };
        match self.seen.get(&clues) {
            None => _ = self.seen.insert(clues, (target, node)),
            Some((usual, _)) if *usual == target => {}
            Some((usual, first)) => {
                let values = |target: &Plain| [std::slice::from_ref(target), &clues].concat();
                return Err(EarlyExit::Verdict(Deduction::Confused(Confusion([
                    (*first, values(usual)),
                    (node, values(&target)),
                ]))));
            }
        }
        Ok(())
    }
}
