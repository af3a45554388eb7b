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

use super::crib::{self, CribTable, Observation};
use crate::machine::{CaseSplit, Event, Machine, Mode, Plain};
use crate::prove::explore::{Exploration, NodeId, Readings, clues};
use crate::prove::query::{Attempt, Need, Stop};

pub(super) enum Deduction {
    Holds(CribTable),
    Confused(Confusion),
    Undecided(CaseSplit),
}

/// Two performances that look alike: where each stands, with its target and then its clues.
pub(in crate::prove) struct Confusion(pub(in crate::prove) [(NodeId, Vec<Plain>); 2]);

/// Judges a `deduce` from the states that stand at it, of which there is at least one.
pub(super) fn judge(exploration: &Exploration, nodes: &[NodeId]) -> Attempt<Deduction> {
    match without_looking(exploration, nodes)? {
        Some(table) => Ok(Deduction::Holds(table)),
        None => by_looking(exploration, nodes),
    }
}

fn without_looking(exploration: &Exploration, nodes: &[NodeId]) -> Attempt<Option<CribTable>> {
    let Exploration { query, graph, abstraction, fuel, .. } = *exploration;
    let mut machine = query.machine(Mode::Lazy);
    let mut observations = IndexSet::<Observation, FxBuildHasher>::default();
    for &node in nodes {
        abstraction.decode(graph.key(node), &mut machine);
        fuel.spend(machine.laid())?;
        let values = clues::comparable(&machine).into_iter();
        let mut clues: Vec<_> = values.map(|value| certain(value, &machine)).try_collect()?;
        let are_equal = clues::equal_to_target(&machine).into_iter();
        let is_target = are_equal.map(|it| certain(it, &machine)).map_ok(|it| it == Some(true));
        let is_target = is_target.try_collect()?;
        observations.insert(Observation { target: clues.remove(0), clues, is_target });
    }
    Ok(crib::shortest(&Vec::from_iter(observations), query.tuning))
}

/// `None` where the answer depends on unknown cards.
fn certain<T>(answer: ControlFlow<Event, T>, machine: &Machine) -> Attempt<Option<T>> {
    match answer {
        Break(event @ (Event::Refine(_) | Event::Exhausted)) => Err(Stop::at(event, machine)),
        other => Ok(other.continue_value()),
    }
}

fn by_looking(exploration: &Exploration, nodes: &[NodeId]) -> Attempt<Deduction> {
    let Exploration { query, graph, abstraction, fuel, .. } = *exploration;
    let (mut machine, mut undecided) = (query.machine(Mode::Lazy), None);
    // For each list of clues, its target and a state that shows it.
    let mut seen = IndexMap::<Vec<Plain>, (Plain, NodeId), FxBuildHasher>::default();
    let (mut unfinished, mut most) = (nodes.to_vec(), 4_usize);
    while !unfinished.is_empty() {
        for node in std::mem::take(&mut unfinished) {
            abstraction.decode(graph.key(node), &mut machine);
            // With the clues first, the targets of one set of clues come one after another.
            let mut readings = Readings::new(&mut machine, fuel, |it| clues::clues_then_target(it));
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
                    return Ok(Deduction::Confused(Confusion(pair)));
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
    let table = crib::shortest(&observations.collect_vec(), query.tuning);
    table.map(Deduction::Holds).ok_or(Stop::Bug("clues that settle a target make no crib"))
}
