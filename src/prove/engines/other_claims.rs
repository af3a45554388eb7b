//! A verdict for each claim, where the routine as a whole is not proved.
//!
//! A claim is judged as if it were the script's only one. A search that has found one claim false
//! has stopped there, and shows nothing of the others. So they are searched again in a slice
//! without it, and again if that finds another one false. This is a nicety and gets little work.
//! If it runs out, or a move can't be done, the rest stay undecided.

use std::task::Poll;

use rustc_hash::FxHashMap;

use crate::abstraction::Abstraction;
use crate::compile::ClaimId;
use crate::outcome::{ClaimVerdict, Proof, Verdict};
use crate::prove::case::{Case, Inconclusive, Thoroughness, Work};
use crate::prove::claims::{Assessment, Slice};
use crate::prove::explore::{Exploration, Search};

/// The other claims get this much work, and a quarter of what the refutation took.
const LEAST_WORK: Work = 100_000;

/// Judges the claims of a refuted routine that have no verdict yet.
pub(super) fn judge_other_claims(case: Case, proof: &mut Proof) {
    // With no claim to blame, it is a move or a loop that fails, and would in any slice.
    if !proof.claims.iter().any(|claim| claim.verdict == Verdict::Refuted) {
        return;
    }
    let case = Case { thoroughness: Thoroughness::Verdict, is_optional: true, ..case };
    let enough = proof.stats.work + LEAST_WORK + proof.stats.work / 4;
    loop {
        let judged = verdicts_by_claim(proof);
        let is_open = |claim| !judged.contains_key(&claim) && !case.is_question(claim);
        if !case.outline.claims.keys().copied().any(is_open) {
            return;
        }
        proof.stats.work += Slice::cost(case);
        let work = enough.saturating_sub(proof.stats.work);
        let Some(slice) = (work > 0).then(|| Slice::of(case, is_open)).flatten() else { break };
        let mut search = Search::new(slice.case(case), Abstraction::blank());
        let result = search.advance(work, verdicts);
        proof.stats = proof.stats + search.stats();
        let Poll::Ready(Some(mut verdicts)) = result else { break };
        verdicts.retain(|verdict| is_open(verdict.claim));
        if verdicts.is_empty() {
            return;
        }
        proof.claims.append(&mut verdicts);
    }
    proof.coverage.ran_out_of_work = true;
}

fn verdicts(exploration: &Exploration) -> Result<Vec<ClaimVerdict>, Inconclusive> {
    let case = exploration.case;
    let Some(site) = exploration.failure else { return Ok(Assessment::of(exploration)?.verdicts) };
    let verdict = if site.is_error { Verdict::Undecided } else { Verdict::Refuted };
    Ok(Vec::from_iter(case.claim_at(&site.position).map(|claim| case.verdict_on(claim, verdict))))
}

/// Makes a proof list each claim once, in the script's order.
pub(in crate::prove) fn list_every_claim(case: Case, mut proof: Proof) -> Proof {
    let judged = verdicts_by_claim(&proof);
    let verdict = |claim| match proof.verdict {
        Verdict::Proved => Verdict::Proved,
        Verdict::Error => Verdict::Undecided,
        _ => judged.get(&claim).copied().unwrap_or(Verdict::Undecided),
    };
    let claims = case.outline.claims.keys().copied().filter(|&claim| !case.is_question(claim));
    proof.claims = claims.map(|claim| case.verdict_on(claim, verdict(claim))).collect();
    proof
}

fn verdicts_by_claim(proof: &Proof) -> FxHashMap<ClaimId, Verdict> {
    proof.claims.iter().map(|own| (own.claim, own.verdict)).collect()
}
