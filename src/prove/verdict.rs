//! The full check of a routine that has nothing left to find: its verdict, and then what a verdict
//! leaves open. For a proved routine that is its patter, and for a refuted one its other claims.
//! Both get a bounded amount of work.

use rustc_hash::FxHashMap;

use super::claims::may_recur;
use super::portfolio::Solver;
use super::query::{Goal, Query, Stop};
use super::sample::Sampler;
use super::slices::Slice;
use crate::base::fuel::Fuel;
use crate::compile::ClaimId;
use crate::outcome::{Odds, Proof, Scope, Stats, Verdict};
use crate::perform::Random;

impl Solver {
    pub(super) fn check(&mut self, query: Query, fuel: &Fuel) -> Proof {
        let before = fuel.spent();
        let mut proof = self.proof(query, fuel);
        note_pooling(query, &mut proof);
        let engine = self.stats.engine;
        let mut own = Self::new(query);
        fuel.within(query.tuning.afterwards + (fuel.spent() - before) / 4, |fuel| {
            match proof.verdict {
                Verdict::Proved => own.cover_patter(query, &mut proof, fuel),
                Verdict::Refuted => own.judge_other_claims(query, &mut proof, fuel),
                _ => {}
            }
        });
        self.stats = Stats { engine, ..self.stats + own.stats };
        proof
    }

    fn proof(&mut self, query: Query, fuel: &Fuel) -> Proof {
        let open = |_| Stop::Bug("a solution leaves something open").proof(query);
        self.solve(query, fuel).map_or_else(open, |(proof, _)| proof)
    }

    fn cover_patter(&mut self, query: Query, proof: &mut Proof, fuel: &Fuel) {
        let mut all = query.outline.instructions.iter();
        if !all.any(|&(pc, _)| query.program().may_be_failing_patter(pc)) {
            return;
        }
        let patter = self.proof(Slice::of_patter(query).query(query, query.goal), fuel);
        match patter.verdict {
            Verdict::Proved => {}
            Verdict::Undecided => proof.coverage.patter_was_sampled = true,
            _ => *proof = proof.clone().overturned_by(patter),
        }
    }

    /// A claim is judged as if it were the script's only one. So those that have no verdict yet are
    /// checked in a slice without the false one, and again if that finds another one false.
    fn judge_other_claims(&mut self, query: Query, proof: &mut Proof, fuel: &Fuel) {
        // With no claim to blame, it is a move or a loop that fails, and would in any slice.
        let mut is_a_claims_fault = proof.claims.iter().any(|it| it.verdict == Verdict::Refuted);
        while is_a_claims_fault {
            let judged = verdicts_by_claim(proof);
            let is_open = |claim| !judged.contains_key(&claim) && !query.is_question(claim);
            if !query.claims().any(is_open) {
                return;
            }
            fuel.charge(query.tuning.steps_to_slice * query.program().code.len() as u64);
            let mut rest =
                self.proof(Slice::of_claims(query, is_open).query(query, Goal::Verdict), fuel);
            rest.claims.retain(|it| is_open(it.claim));
            is_a_claims_fault = rest.claims.iter().any(|it| it.verdict == Verdict::Refuted);
            proof.coverage.ran_out_of_work = rest.verdict == Verdict::Undecided;
            proof.claims.append(&mut rest.claims);
        }
    }
}

/// A graph shows only how often an `odds` is passed on average. So a few random performances are
/// asked whether one passes it twice.
fn note_pooling(query: Query, proof: &mut Proof) {
    let may_pool =
        |&claim: &ClaimId| query.scope_of(claim) == Scope::Overall && may_recur(query, claim);
    if query.outline.claims.keys().any(may_pool) {
        let mut sampler = Sampler::new(query, Random::seeded(0));
        sampler.machine.fuel().allow(query.tuning.pooling);
        while sampler.perform().is_some() && !sampler.is_deterministic() {}
        for Odds { span, pooling, .. } in sampler.record.estimates(query) {
            let own = proof.odds.iter_mut().filter(|it| it.span == span && it.pooling.is_none());
            own.for_each(|it| it.pooling.clone_from(&pooling));
        }
    }
}

/// Makes a proof list each claim once, in the script's order.
pub(super) fn list_every_claim(query: Query, proof: &mut Proof) {
    let judged = verdicts_by_claim(proof);
    let verdict = |claim| match proof.verdict {
        Verdict::Proved => Verdict::Proved,
        Verdict::Error => Verdict::Undecided,
        _ => judged.get(&claim).copied().unwrap_or(Verdict::Undecided),
    };
    proof.claims = query.claims().map(|claim| query.verdict_on(claim, verdict(claim))).collect();
}

fn verdicts_by_claim(proof: &Proof) -> FxHashMap<ClaimId, Verdict> {
    proof.claims.iter().map(|own| (own.claim, own.verdict)).collect()
}
