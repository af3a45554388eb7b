//! The shortest table that gives a target from its clues.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::machine::Plain;

/// What one performance shows at a `deduce`. A value with an unknown card in it is `None`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Sighting {
    pub(super) target: Option<Plain>,
    pub(super) clues: Vec<Option<Plain>>,
    /// For each clue, whether it is certain to equal the target.
    pub(super) is_target: Vec<bool>,
}

#[derive(Clone, Debug)]
pub(super) struct Table {
    /// The indexes of the clues that matter.
    pub(super) clues: Vec<usize>,
    pub(super) rows: Vec<(Vec<Plain>, Answer)>,
}

#[derive(Clone, Debug)]
pub(super) enum Answer {
    Clue(usize),
    Value(Plain),
}

/// How many sightings may be looked at in trying every set of clues. Past it, clues are dropped one by one.
const EFFORT: usize = 2_000_000;

/// `None` if the clues that are always known don't settle the target.
pub(super) fn shortest(sightings: &[Sighting]) -> Option<Table> {
    let clues = sightings.first()?.clues.len();
    let known: Vec<usize> = (0..clues)
        .filter(|&clue| sightings.iter().all(|sighting| sighting.clues[clue].is_some()))
        .collect();
    let whole = table(sightings, known.clone())?;
    if known.len() < 20 && sightings.len() << known.len() <= EFFORT {
        let tables = known.into_iter().powerset().filter_map(|clues| table(sightings, clues));
        return tables.min_by_key(|table| (table.rows.len(), table.clues.len()));
    }
    Some(known.into_iter().rev().fold(whole, |best, dropped| {
        table(sightings, best.clues.iter().copied().filter(|&clue| clue != dropped).collect())
            .unwrap_or(best)
    }))
}

fn table(sightings: &[Sighting], clues: Vec<usize>) -> Option<Table> {
    let mut rows = BTreeMap::<Vec<&Plain>, (Option<&Plain>, Vec<bool>)>::new();
    for sighting in sightings {
        let values = clues.iter().filter_map(|&clue| sighting.clues[clue].as_ref()).collect();
        let (target, is_target) = rows
            .entry(values)
            .or_insert_with(|| (sighting.target.as_ref(), sighting.is_target.clone()));
        *target = target.filter(|&target| Some(target) == sighting.target.as_ref());
        is_target.iter_mut().zip(&sighting.is_target).for_each(|(always, here)| *always &= here);
        if target.is_none() && !is_target.contains(&true) {
            return None;
        }
    }
    let row = |(values, (target, is_target)): (Vec<&Plain>, (Option<&Plain>, Vec<bool>))| {
        let answer = is_target
            .iter()
            .position(|&is_target| is_target)
            .map(Answer::Clue)
            .or(target.cloned().map(Answer::Value));
        Some((values.into_iter().cloned().collect(), answer?))
    };
    Some(Table { clues, rows: rows.into_iter().map(row).collect::<Option<_>>()? })
}
