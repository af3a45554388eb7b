//! Holding the verdict on each claim against the listing of a script that has no other claim.

use super::audit::{Agreement, require};
use super::loading::try_to_load;
use super::oracle::{Allowance, Truth, truths};
use crate::compile::{ClaimKind, EntryPoint};
use crate::diagnostic::{FileId, Span};
use crate::outcome::{Proof, Verdict};
use crate::script::Script;

pub(super) struct ClaimTruths {
    /// With no claim at all, every move can be done and every loop can end.
    moves_hold: bool,
    /// For each claim, in the script's order, unless it has too many performances.
    alone: Vec<(Span, Option<Truth>)>,
}

impl ClaimTruths {
    /// Of a script without `find`.
    pub(super) fn of(script: &Script) -> Self {
        let claims = script.outline(EntryPoint::MAIN).claims;
        let keeping = |kept: Option<Span>| {
            let mut text = script.sources()[FileId::SCRIPT].text().to_owned();
            for &(_, span) in claims.values().filter(|&&(_, span)| Some(span) != kept) {
                text.replace_range(span.bytes(), &" ".repeat(span.bytes().len()));
            }
            let mut truths = truths(&try_to_load(&text).ok()?, Allowance(30_000))?;
            truths.pop().filter(|truth| truth.found.is_empty())
        };
        let judged = claims.iter().filter(|(claim, _)| {
            let kind = &script.program().claims[**claim as usize].kind;
            !matches!(kind, ClaimKind::Odds { claim: None, .. })
        });
        Self {
            moves_hold: keeping(None).is_some_and(|truth| truth.holds()),
            alone: judged.map(|(_, &(_, span))| (span, keeping(Some(span)))).collect(),
        }
    }

    /// No verdict may be wrong.
    pub(super) fn audit(&self, proof: &Proof) -> Agreement {
        let listed = proof.claims.iter().map(|claim| claim.span);
        require!(listed.eq(self.alone.iter().map(|(span, _)| *span)), "other claims are listed");
        for (claim, truth) in self.paired(proof) {
            let is_right = match claim {
                Verdict::Proved => truth.holds() || !truth.witnesses.is_empty(),
                Verdict::Refuted => !truth.holds(),
                _ => true,
            };
            require!(is_right, "a claim is wrongly {} in {:?}", claim.name(), proof.claims);
        }
        Ok(())
    }

    /// A whole check must also judge each claim, unless it says that it stopped short.
    pub(super) fn audit_whole(&self, proof: &Proof) -> Agreement {
        let is_to_be_judged = |truth: &Truth| self.moves_hold && !truth.meets_an_error();
        let all_are = self.alone.iter().all(|(_, it)| it.as_ref().is_some_and(is_to_be_judged));
        let has_a_false_claim = self.paired(proof).any(|(claim, _)| claim == Verdict::Refuted);
        if all_are && has_a_false_claim && proof.is_complete() {
            let is_open = self.paired(proof).any(|(claim, _)| claim == Verdict::Undecided);
            require!(!is_open, "a claim is left undecided in {:?}", proof.claims);
        }
        self.audit(proof)
    }

    fn paired<'a>(&'a self, proof: &'a Proof) -> impl Iterator<Item = (Verdict, &'a Truth)> {
        let pairs = proof.claims.iter().zip(&self.alone);
        pairs.filter_map(|(claim, (_, truth))| Some((claim.verdict, truth.as_ref()?)))
    }
}
