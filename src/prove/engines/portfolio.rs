//! Which engines there are, and in which order they have their turns.

use super::claim_by_claim::{ClaimByClaim, SliceStore};
use super::engine::Engine;
use super::lazy_sizes::LazySizes;
use super::other_claims::judge_other_claims;
use super::over_approximation::OverApproximation;
use super::sampling::Sampling;
use super::schedule::Schedule;
use super::{both_ends, diagram, loop_invariant};
use crate::abstraction::Abstraction;
use crate::outcome::{Proof, Verdict};
use crate::prove::case::{Case, Work};

/// The engines that run beside the exact search, on a routine and on each of its slices (copies
/// that skip some of its claims).
fn auxiliary_engines<'a>(case: Case<'a>) -> Vec<Box<dyn Engine + 'a>> {
    vec![
        // The first has a short turn before the exact search begins.
        Box::new(Sampling::new(case)),
        loop_invariant::engine(case),
        both_ends::engine(case),
        diagram::engine(case),
        Box::new(LazySizes::new(case)),
        Box::new(OverApproximation::with_replacement(case)),
        Box::new(OverApproximation::in_any_order(case)),
    ]
}

/// Those, and the one that runs them all on slices.
pub(super) fn all_auxiliary_engines<'a>(
    case: Case<'a>,
    slices: &'a SliceStore,
) -> Vec<Box<dyn Engine + 'a>> {
    let on_a_slice = |slice| Schedule::new(slice, Abstraction::blank(), auxiliary_engines(slice));
    let mut engines = auxiliary_engines(case);
    engines.push(Box::new(ClaimByClaim::new(case, slices, on_a_slice)));
    engines
}

/// Checks a case whose plan is complete. The exact search begins with the given abstraction.
pub(in crate::prove) fn decide(case: Case, abstraction: Abstraction) -> Proof {
    let slices = SliceStore::default();
    let mut schedule = Schedule::new(case, abstraction, all_auxiliary_engines(case, &slices));
    let mut proof = loop {
        if let Some((proof, _)) = schedule.next_round(Work::MAX) {
            break proof;
        }
    };
    drop(schedule);
    if proof.verdict == Verdict::Refuted {
        judge_other_claims(case, &mut proof);
    }
    proof
}
