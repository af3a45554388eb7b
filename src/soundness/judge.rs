//! Checking one script in every way that the prover has, and auditing each result.

use std::panic::{self, AssertUnwindSafe};

use super::audit::{Agreement, audit, audit_answers, audit_refutation, require};
use super::claims::ClaimTruths;
use super::loading::ample_budget;
use super::oracle::Truth;
use super::solutions::audit_solutions;
use crate::abstraction::Abstraction;
use crate::compile::EntryPoint;
use crate::outcome::{Proof, Verdict};
use crate::prove::{self, Options, trials};
use crate::script::Script;

/// What an engine gets when it is tried by itself.
const ENGINE_WORK: u64 = 2_000;

pub(super) struct Judged {
    /// Of an ordinary check.
    pub(super) proof: Proof,
    /// Of the ways that a check goes only when it is large, which that of no script here is.
    pub(super) others: Vec<Proof>,
}

pub(super) fn judge(script: &Script, truths: &[Truth]) -> Result<Judged, String> {
    let audited = || {
        let options = Options { solutions: Some(1000), ..Options::default() };
        let proof = prove::check(script, options, &ample_budget());
        let others = match truths {
            [truth] if truth.found.is_empty() => audit_every_way(script, &proof, truth)?,
            _ => told(&proof, audit_solutions(script, &proof, truths)).map(|()| Vec::new())?,
        };
        Ok(Judged { proof, others })
    };
    panic::catch_unwind(AssertUnwindSafe(audited)).unwrap_or_else(|_| Err("it panics".to_owned()))
}

fn audit_every_way(script: &Script, proof: &Proof, truth: &Truth) -> Result<Vec<Proof>, String> {
    let claims = ClaimTruths::of(script);
    let in_full = |proof: &Proof| told(proof, audit(script, proof, truth).and(claims.audit(proof)));
    in_full(proof)?;
    told(proof, claims.audit_whole(proof))?;

    let abstraction = Abstraction::without_orders(script.program());
    let without_orders = trials::beginning_with(abstraction, script, &ample_budget());
    in_full(&without_orders).map_err(|fault| format!("with orders forgotten, {fault}"))?;

    let mut abstraction = Abstraction::blank();
    abstraction.merges_at = script.outline(EntryPoint::MAIN).loop_heads;
    let merging = trials::beginning_with(abstraction, script, &ample_budget());
    in_full(&merging).map_err(|fault| format!("merging at every loop, {fault}"))?;

    if let Some(shortened) = trials::shortened(script, ENGINE_WORK / 10, &ample_budget()) {
        in_full(&shortened).map_err(|fault| format!("after a sampled failure, {fault}"))?;
    }

    let mut others = trials::each_auxiliary_engine(script, ENGINE_WORK, &ample_budget());
    for proof in &others {
        told(proof, audit_auxiliary_engine(script, proof, truth).and(claims.audit(proof)))?;
    }
    others.push(Proof { verdict: Verdict::Undecided, ..without_orders });
    others.push(Proof { verdict: Verdict::Undecided, ..merging });
    Ok(others)
}

/// It may have no answer, or a failure that is not the first, but it is never wrong.
fn audit_auxiliary_engine(script: &Script, proof: &Proof, truth: &Truth) -> Agreement {
    match proof.verdict {
        Verdict::Proved => {
            require!(truth.holds(), "it proves what is false");
            // An over-approximation may reach a claim that no performance does, and not warn of it.
            audit_answers(script, proof, truth)
        }
        Verdict::Refuted | Verdict::Error => audit_refutation(script, proof, truth),
        _ => Ok(()),
    }
}

fn told(proof: &Proof, agreement: Agreement) -> Agreement {
    let said = proof.diagnostics.first().map_or("", |diagnostic| &diagnostic.message);
    let engine = proof.stats.engine.unwrap_or("no engine");
    agreement.map_err(|fault| format!("{fault} ({} by {engine}: {said})", proof.verdict.name()))
}
