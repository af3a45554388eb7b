//! The shortest table that gives a target from its clues.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::base::tuning::Tuning;
use crate::compile::ClaimId;
use crate::machine::Plain;
use crate::outcome::{Crib, CribAnswer, CribRow};
use crate::prove::query::Query;

/// What one performance shows at a `deduce`. A value with an unknown card in it is `None`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Observation {
    pub(super) target: Option<Plain>,
    pub(super) clues: Vec<Option<Plain>>,
    /// For each clue, whether it is certain to equal the target.
    pub(super) is_target: Vec<bool>,
}

/// By the values of some clues: the target if it never varies, and which clues always equal it.
type Rows<'a> = BTreeMap<Vec<&'a Plain>, (Option<&'a Plain>, Vec<bool>)>;

/// `None` if the clues that are always known don't settle the target.
pub(super) fn crib(observations: &[Observation], query: Query, claim: ClaimId) -> Option<Crib> {
    let ((clues, rows), written) = (shortest(observations, query.tuning)?, query.deduced(claim));
    // A clue is named where the target has no one value, or where every row picks a clue that the
    // table doesn't show. Any other clue equals the target by accident: "3 → first" hides a 3.
    let unshown =
        |is_target: &[bool]| is_target.iter().positions(|&it| it).find(|it| !clues.contains(it));
    let picks_a_clue = rows.values().all(|(_, is_target)| unshown(is_target).is_some());
    let row = |(values, (target, is_target)): (Vec<&Plain>, (Option<&Plain>, Vec<bool>))| {
        let clue = unshown(&is_target).or_else(|| is_target.iter().position(|&it| it));
        let answer = match target {
            Some(target) if !picks_a_clue => CribAnswer::Value(target.to_string()),
            _ => CribAnswer::Clue(written[1 + clue?].clone()),
        };
        Some(CribRow { values: values.iter().map(ToString::to_string).collect(), answer })
    };
    let rows = rows.into_iter().map(row).collect::<Option<_>>()?;
    let clues = clues.iter().map(|clue| written[1 + clue].clone()).collect();
    Some(Crib { span: query.outline.claims[&claim].1, target: written[0].clone(), clues, rows })
}

/// The indexes of the clues that matter, and their rows. If there are too many sets of clues
/// to try, they are dropped one by one.
fn shortest<'a>(
    observations: &'a [Observation],
    tuning: &Tuning,
) -> Option<(Vec<usize>, Rows<'a>)> {
    let clues = observations.first()?.clues.len();
    let known: Vec<usize> = (0..clues)
        .filter(|&clue| observations.iter().all(|observation| observation.clues[clue].is_some()))
        .collect();
    let whole = table(observations, known.clone())?;
    if known.len() < 20 && observations.len() << known.len() <= tuning.crib_observations {
        let tables = known.into_iter().powerset().filter_map(|clues| table(observations, clues));
        return tables.min_by_key(|(clues, rows)| (rows.len(), clues.len()));
    }
    Some(known.into_iter().rev().fold(whole, |best, dropped| {
        table(observations, best.0.iter().copied().filter(|&clue| clue != dropped).collect())
            .unwrap_or(best)
    }))
}

fn table(observations: &[Observation], clues: Vec<usize>) -> Option<(Vec<usize>, Rows<'_>)> {
    let mut rows = Rows::new();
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
    Some((clues, rows))
}
