//! Whether equal clues always go with equal targets.
//!
//! Unknown cards mean nothing from one state to another. So a crib is first sought among the clues
//! that are known, with "the target is this clue" as a possible answer. Failing that, the unknown
//! cards are looked at, a few ways of each state at first, since two performances that look alike
//! are usually soon found.

use std::ops::ControlFlow::{self, Break};

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::crib::{Observation, crib};
use crate::compile::ClaimId;
use crate::machine::{CaseSplit, Event, Machine, Mode, Plain};
use crate::outcome::Crib;
use crate::prove::explore::{Exploration, NodeId, clues, readings};
use crate::prove::query::{Attempt, Need, Stop};

pub(super) enum Deduction {
    Holds(Crib),
    Confused(Confusion),
    Undecided(CaseSplit),
}

/// Two performances that look alike: where each stands, with its target and then its clues.
pub(in crate::prove) type Confusion = [(NodeId, Vec<Plain>); 2];

/// Judges a `deduce` from the states that stand at it, of which there is at least one.
pub(super) fn judge(
    exploration: &Exploration,
    claim: ClaimId,
    nodes: &[NodeId],
) -> Attempt<Deduction> {
    let mut machine = exploration.query.machine(Mode::Lazy);
    let mut observations = IndexSet::<Observation, FxBuildHasher>::default();
    for &node in nodes {
        exploration.stand_at(node, &mut machine);
        exploration.fuel.spend(machine.laid())?;
        observations.insert(without_looking(&machine)?);
    }
    let crib = crib(&Vec::from_iter(observations), exploration.query, claim);
    crib.map_or_else(|| by_looking(exploration, claim, nodes), |it| Ok(Deduction::Holds(it)))
}

fn without_looking(machine: &Machine) -> Attempt<Observation> {
    let values = machine.deduced_values().collect_vec();
    let mut clues: Vec<_> =
        values.iter().map(|it| certain(machine.told_apart(it), machine)).try_collect()?;
    let are_equal = values[1..].iter().map(|it| certain(machine.are_equal(values[0], it), machine));
    let is_target = are_equal.map_ok(|it| it == Some(true)).try_collect()?;
    Ok(Observation { target: clues.remove(0), clues, is_target })
}

/// `None` where the answer depends on unknown cards.
fn certain<T>(answer: ControlFlow<Event, T>, machine: &Machine) -> Attempt<Option<T>> {
    match answer {
        Break(event @ (Event::Refine(_) | Event::Exhausted)) => Err(Stop::at(event, machine)),
        other => Ok(other.continue_value()),
    }
}

fn by_looking(exploration: &Exploration, claim: ClaimId, nodes: &[NodeId]) -> Attempt<Deduction> {
    let Exploration { query, fuel, .. } = *exploration;
    let (mut machine, mut undecided) = (query.machine(Mode::Lazy), None);
    // For each list of clues, its target and a state that shows it.
    let mut seen = IndexMap::<Vec<Plain>, (Plain, NodeId), FxBuildHasher>::default();
    let (mut unfinished, mut most) = (nodes.to_vec(), 4_usize);
    while !unfinished.is_empty() {
        for node in std::mem::take(&mut unfinished) {
            exploration.stand_at(node, &mut machine);
            // With the clues first, the targets of one set of clues come one after another.
            let mut readings = readings(&mut machine, fuel, |it| clues::clues_then_target(it));
            for reading in readings.by_ref().take(most) {
                let mut clues = match reading {
                    Err(Stop::Needs(Need::Place { split, .. })) => {
                        undecided.get_or_insert(split);
                        continue;
                    }
                    other => other?,
                };
                let target = clues.pop().expect("a `deduce` has a target");
                let (usual, first) = seen.entry(clues.clone()).or_insert((target.clone(), node));
                if *usual != target {
                    let values = |target: &Plain| [std::slice::from_ref(target), &clues].concat();
                    let pair = [(*first, values(usual)), (node, values(&target))];
                    return Ok(Deduction::Confused(pair));
                }
            }
            unfinished.extend(readings.next().map(|_| node));
        }
        most = most.saturating_mul(32);
    }
    if let Some(split) = undecided {
        return Ok(Deduction::Undecided(split));
    }
    let observations = seen.into_iter().map(|(clues, (target, _))| Observation {
        is_target: clues.iter().map(|clue| *clue == target).collect(),
        clues: clues.into_iter().map(Some).collect(),
        target: Some(target),
    });
    let table = crib(&observations.collect_vec(), query, claim);
    table.map(Deduction::Holds).ok_or(Stop::Bug("clues that settle a target make no crib"))
}
