//! From the chance of each outcome to the proof, where no performance fails.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use fixedbitset::FixedBitSet;

use super::unfolding::{Mark, Unfolded};
use crate::compile::ClaimId;
use crate::machine::Plain;
use crate::outcome::{Proof, Verdict};
use crate::prove::case::Case;
use crate::prove::claims::{Assessment, Distribution, Violation, coverage, normalise};
use crate::prove::explore::Forks;
use crate::prove::witness::refuted;

/// Each value with how often a performance is expected to pass it.
type Passes<'a> = BTreeMap<&'a Plain, RBig>;

/// An outcome with chance 0 comes only of impossible draws, so its marks are ignored.
pub(super) fn proof(case: Case, unfolded: &Unfolded, chances: &[RBig]) -> Proof {
    let mut visited = FixedBitSet::with_capacity(case.program().code.len());
    let (mut forks, mut passes) = (Forks::default(), BTreeMap::<ClaimId, Passes>::new());
    for (marks, chance) in unfolded.histories.iter().zip(chances) {
        for mark in marks.iter().filter(|_| !chance.is_zero()) {
            match *mark {
                Mark::Visited(pc) => visited.insert(pc as usize),
                Mark::Chose(pc, ways) => {
                    let kind = unfolded.choice_kinds[&pc];
                    let (_, usual) = forks.entry(pc).or_insert((kind, Some(ways)));
                    *usual = usual.filter(|&usual| usual == ways);
                }
                Mark::Odds(claim, ref value) => {
                    *passes.entry(claim).or_default().entry(value).or_default() += chance
                }
            }
        }
    }
    let distribution = |(claim, passes): (ClaimId, Passes)| {
        let mut distribution: Distribution =
            passes.into_iter().map(|(value, passes)| (value.clone(), passes)).collect();
        normalise(&mut distribution);
        (claim, distribution)
    };
    let distributions = passes.into_iter().map(distribution).collect();
    let Assessment { violation, verdicts, odds, warnings, .. } =
        Assessment::of_distributions(case, &visited, &distributions);
    let mut proof = match violation {
        Some(Violation::Untrue(error)) => refuted(error, Vec::new(), None),
        _ => Proof::new(Verdict::Proved),
    };
    proof.counterexample.iter_mut().for_each(|example| example.shortest = true);
    proof.diagnostics.extend(warnings);
    Proof { coverage: coverage(case, &visited, &forks), claims: verdicts, odds, ..proof }
}
