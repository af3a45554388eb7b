//! Whether equal clues always go with equal targets.
//!
//! Unknown cards mean nothing from one state to another. So a crib is first sought among the clues that are
//! known, with "the target is this clue" as a possible answer. Failing that, the unknown cards are looked at, a
//! few ways of each state at first, since two performances that look alike are usually soon found.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::Setback;
use super::crib::{self, Sighting, Table};
use super::graph::NodeId;
use super::search::Exploration;
use crate::machine::{CaseSplit, Event, Machine, Mode, Plain, Reveal, State};

pub(super) enum Deduction {
    Holds(Table),
    Confused(Confusion),
    Undecided(CaseSplit),
}

/// Two performances that look alike: where each stands, with its target and then its clues.
pub(super) struct Confusion(pub(super) [(NodeId, Vec<Plain>); 2]);

/// Why the values at a `deduce` can't all be had.
enum Hitch {
    Setback(Setback),
    Verdict(Deduction),
}

impl From<Setback> for Hitch {
    fn from(setback: Setback) -> Self {
        Self::Setback(setback)
    }
}

/// Judges a `deduce` from the states that stand at it, of which there is at least one.
pub(super) fn judge(exploration: &Exploration, nodes: &[NodeId]) -> Result<Deduction, Setback> {
    let mut judge = Judge {
        exploration,
        machine: exploration.case.machine(Mode::Lazy),
        seen: IndexMap::default(),
        undecided: None,
    };
    let outcome = match judge.without_looking(nodes) {
        Ok(None) => judge.by_looking(nodes),
        other => other,
    };
    match (outcome, judge.undecided) {
        (Err(Hitch::Setback(setback)), _) => Err(setback),
        (Err(Hitch::Verdict(verdict)), _) => Ok(verdict),
        (Ok(_), Some(split)) => Ok(Deduction::Undecided(split)),
        (Ok(table), None) => table.map(Deduction::Holds).ok_or(Setback::Halted),
    }
}

struct Judge<'a> {
    exploration: &'a Exploration<'a>,
    machine: Machine<'a>,
    /// For each list of clues, its target and a state that shows it.
    seen: IndexMap<Vec<Plain>, (Plain, NodeId), FxBuildHasher>,
    undecided: Option<CaseSplit>,
}

impl Judge<'_> {
    fn stand_at(&mut self, node: NodeId) -> Result<(), Setback> {
        self.machine.decode(self.exploration.graph.key(node), self.exploration.abstraction);
        self.may_go_on()
    }

    fn may_go_on(&self) -> Result<(), Setback> {
        self.exploration.case.budget.exhausted().map_or(Ok(()), |_| Err(Setback::Halted))
    }

    /// `None` where the answer isn't certain.
    fn certain<T>(&self, answer: Result<T, Event>) -> Result<Option<T>, Setback> {
        match answer {
            Err(Event::Refine(refinement)) => {
                Err(Setback::Forgot(vec![(refinement, self.machine.state.outermost_pc())]))
            }
            other => Ok(other.ok()),
        }
    }

    fn without_looking(&mut self, nodes: &[NodeId]) -> Result<Option<Table>, Hitch> {
        let mut sightings = IndexSet::<Sighting, FxBuildHasher>::default();
        for &node in nodes {
            self.stand_at(node)?;
            let values: Vec<_> = self.machine.deduced_values().collect();
            let known = |value| self.certain(self.machine.told_apart(value));
            let is_target =
                |clue| Ok(self.certain(self.machine.are_equal(values[0], clue))? == Some(true));
            sightings.insert(Sighting {
                target: known(values[0])?,
                clues: values[1..].iter().copied().map(known).collect::<Result<_, _>>()?,
                is_target: values[1..]
                    .iter()
                    .copied()
                    .map(is_target)
                    .collect::<Result<_, Setback>>()?,
            });
        }
        Ok(crib::shortest(&Vec::from_iter(sightings)))
    }

    fn by_looking(&mut self, nodes: &[NodeId]) -> Result<Option<Table>, Hitch> {
        let (mut unfinished, mut allowance) = (nodes.to_vec(), 4usize);
        while !unfinished.is_empty() {
            for node in std::mem::take(&mut unfinished) {
                if !self.look_through(node, allowance)? {
                    unfinished.push(node);
                }
            }
            allowance = allowance.saturating_mul(32);
        }
        let sighting = |(clues, (target, _)): (Vec<Plain>, (Plain, NodeId))| Sighting {
            is_target: clues.iter().map(|clue| *clue == target).collect(),
            clues: clues.into_iter().map(Some).collect(),
            target: Some(target),
        };
        Ok(crib::shortest(&self.seen.drain(..).map(sighting).collect::<Vec<_>>()))
    }

    /// Notes up to `allowance` of the ways that a state's unknown cards can be, and gives whether that was all.
    fn look_through(&mut self, node: NodeId, mut allowance: usize) -> Result<bool, Hitch> {
        self.stand_at(node)?;
        let mut ways = Depths::default();
        loop {
            self.may_go_on()?;
            // The clues are looked at first, so that the targets of one set of clues come one after another.
            let values: Vec<_> = self.machine.deduced_values().collect();
            match values[1..]
                .iter()
                .chain(&values[..1])
                .map(|value| self.machine.told_apart(value))
                .collect()
            {
                Ok(values) => {
                    self.note(values, node)?;
                    allowance -= 1;
                }
                Err(Event::Reveal(reveal)) => ways.fork(&self.machine, reveal),
                Err(Event::CaseSplit(split)) => _ = self.undecided.get_or_insert(*split),
                Err(other) => self.certain::<()>(Err(other)).and(Err(Setback::Halted))?,
            }
            if !ways.take_next(&mut self.machine) {
                return Ok(true);
            }
            if allowance == 0 {
                return Ok(false);
            }
        }
    }

    fn note(&mut self, mut clues: Vec<Plain>, node: NodeId) -> Result<(), Hitch> {
        let Some(target) = clues.pop() else { return Ok(()) };
        match self.seen.get(&clues) {
            None => _ = self.seen.insert(clues, (target, node)),
            Some((usual, _)) if *usual == target => {}
            Some((usual, first)) => {
                let values = |target: &Plain| [std::slice::from_ref(target), &clues].concat();
                return Err(Hitch::Verdict(Deduction::Confused(Confusion([
                    (*first, values(usual)),
                    (node, values(&target)),
                ]))));
            }
        }
        Ok(())
    }
}

/// A depth-first walk through the ways of nested reveals.
#[derive(Default)]
pub(super) struct Depths(Vec<(State, Reveal, usize)>);

impl Depths {
    pub(super) fn fork(&mut self, machine: &Machine, reveal: Reveal) {
        self.0.push((machine.state.clone(), reveal, 0));
    }

    /// Makes the machine take the next way, and gives whether there was one.
    pub(super) fn take_next(&mut self, machine: &mut Machine) -> bool {
        while let Some((state, reveal, taken)) = self.0.last_mut() {
            if *taken < reveal.ways() {
                machine.resume_from(state);
                machine.state.reveal(reveal, *taken);
                *taken += 1;
                return true;
            }
            self.0.pop();
        }
        false
    }
}
