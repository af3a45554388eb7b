//! For the soundness test: runs on any script the engines and paths that a check takes only on a
//! large one.

use super::claim_by_claim::SliceStore;
use super::engine::{Engine, Shared, TurnResult};
use super::exact::Exact;
use super::other_claims::list_every_claim;
use super::portfolio::{all_auxiliary_engines, decide};
use super::sampling::Sampling;
use crate::abstraction::Abstraction;
use crate::base::budget::Budget;
use crate::compile::EntryPoint;
use crate::outcome::{Proof, Verdict};
use crate::prove::case::{Case, Work};
use crate::script::Script;

/// What each auxiliary engine makes of a script by itself, with so much work: its proof, or else an
/// undecided one with its partial results.
pub(crate) fn each_auxiliary_engine(script: &Script, work: Work, budget: &Budget) -> Vec<Proof> {
    let (outline, slices) = (script.outline(EntryPoint::MAIN), SliceStore::default());
    let case = Case::new(script, EntryPoint::MAIN, &outline, budget);
    let proofs = all_auxiliary_engines(case, &slices).into_iter().map(|mut engine| {
        // Sampling uses all that it gets on a true script.
        let work = if engine.name() == "sampling" { work / 8 } else { work };
        let mut proof = match engine.advance(work, &mut Shared::default()) {
            TurnResult::Holds(proof) => proof,
            TurnResult::Fails(refutation) => refutation.proof,
            TurnResult::NeedsMoreWork | TurnResult::GivesUp => Proof::new(Verdict::Undecided),
        };
        if proof.verdict != Verdict::Proved {
            engine.add_partial_results(&mut proof);
        }
        proof.stats = engine.stats();
        proof.stats.engine = Some(engine.name());
        list_every_claim(case, proof)
    });
    proofs.collect()
}

/// A whole check, whose exact search begins with this abstraction.
pub(crate) fn beginning_with(abstraction: Abstraction, script: &Script, budget: &Budget) -> Proof {
    let outline = script.outline(EntryPoint::MAIN);
    let case = Case::new(script, EntryPoint::MAIN, &outline, budget);
    list_every_claim(case, decide(case, abstraction))
}

/// The exact search alone, when it heeds from the start a failure that sampling has found.
pub(crate) fn shortened(script: &Script, work: Work, budget: &Budget) -> Option<Proof> {
    let outline = script.outline(EntryPoint::MAIN);
    let (case, mut shared) =
        (Case::new(script, EntryPoint::MAIN, &outline, budget), Shared::default());
    let TurnResult::Fails(found) = Sampling::new(case).advance(work, &mut shared) else {
        return None;
    };
    shared.refutation = Some(found);
    let mut exact = Exact::new(case, Abstraction::blank());
    exact.unaided_work = 0;
    let proof = match exact.advance(Work::MAX, &mut shared) {
        TurnResult::Holds(proof) => proof,
        TurnResult::Fails(refutation) => refutation.proof,
        TurnResult::NeedsMoreWork | TurnResult::GivesUp => Proof::new(Verdict::Undecided),
    };
    Some(list_every_claim(case, proof))
}
