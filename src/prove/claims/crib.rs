//! The shortest table that gives a target from its clues.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::base::tuning::Tuning;
use crate::machine::Plain;

/// What one performance shows at a `deduce`. A value with an unknown card in it is `None`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Observation {
    pub(super) target: Option<Plain>,
    pub(super) clues: Vec<Option<Plain>>,
    /// For each clue, whether it is certain to equal the target.
    pub(super) is_target: Vec<bool>,
}

#[derive(Clone, Debug)]
pub(super) struct CribTable {
    /// The indexes of the clues that matter.
    pub(super) clues: Vec<usize>,
    pub(super) rows: Vec<(Vec<Plain>, RowAnswer)>,
}

#[derive(Clone, Debug)]
pub(super) enum RowAnswer {
    Clue(usize),
    Value(Plain),
}

/// `None` if the clues that are always known don't settle the target. If there are too many sets of
/// clues to try, they are dropped one by one.
pub(super) fn shortest(observations: &[Observation], tuning: &Tuning) -> Option<CribTable> {
    let clues = observations.first()?.clues.len();
    let known: Vec<usize> = (0..clues)
        .filter(|&clue| observations.iter().all(|observation| observation.clues[clue].is_some()))
        .collect();
    let whole = table(observations, known.clone())?;
    if known.len() < 20 && observations.len() << known.len() <= tuning.crib_observations {
        let tables = known.into_iter().powerset().filter_map(|clues| table(observations, clues));
        return tables.min_by_key(|table| (table.rows.len(), table.clues.len()));
    }
    Some(known.into_iter().rev().fold(whole, |best, dropped| {
        table(observations, best.clues.iter().copied().filter(|&clue| clue != dropped).collect())
            .unwrap_or(best)
    }))
}

fn table(observations: &[Observation], clues: Vec<usize>) -> Option<CribTable> {
    let mut rows = BTreeMap::<Vec<&Plain>, (Option<&Plain>, Vec<bool>)>::new();
    for observation in observations {
        let values = clues.iter().filter_map(|&clue| observation.clues[clue].as_ref()).collect();
        let (target, is_target) = rows
            .entry(values)
            .or_insert_with(|| (observation.target.as_ref(), observation.is_target.clone()));
        *target = target.filter(|&target| Some(target) == observation.target.as_ref());
        is_target.iter_mut().zip(&observation.is_target).for_each(|(always, here)| *always &= here);
        if target.is_none() && !is_target.contains(&true) {
            return None;
        }
    }
    // A clue is named where the target has no one value, or where every row picks a clue that the
    // table doesn't show. Any other clue equals the target by accident: "3 → first" hides a 3.
    let unshown = |is_target: &[bool]| {
        is_target.iter().enumerate().position(|(clue, &is_it)| is_it && !clues.contains(&clue))
    };
    let picks_a_clue = rows.values().all(|(_, is_target)| unshown(is_target).is_some());
    let row = |(values, (target, is_target)): (Vec<&Plain>, (Option<&Plain>, Vec<bool>))| {
        let answer = match target {
            Some(target) if !picks_a_clue => Some(RowAnswer::Value(target.clone())),
            _ => unshown(&is_target)
                .or_else(|| is_target.iter().position(|&is_it| is_it))
                .map(RowAnswer::Clue),
        };
        Some((values.into_iter().cloned().collect(), answer?))
    };
    let rows = rows.into_iter().map(row).collect::<Option<_>>()?;
    Some(CribTable { clues, rows })
}
