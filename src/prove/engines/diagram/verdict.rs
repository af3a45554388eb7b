//! From the chance of each outcome to the proof, where no performance fails.

use std::collections::BTreeMap;

use dashu_int::UBig;
use dashu_ratio::RBig;
use fixedbitset::FixedBitSet;

use super::unfolding::{Mark, Unfolded};
use crate::compile::{ClaimId, ClaimKind};
use crate::diagnostic::{Code, Diagnostic, Severity, Span};
use crate::machine::Plain;
use crate::outcome::{Chance, Counterexample, Proof, Verdict};
use crate::prove::case::Case;
use crate::prove::claims::{answer, by_text, coverage};
use crate::prove::explore::Forks;
use crate::syntax::tree::{OddsClaim, Relation};

/// Each value with how often a performance is expected to pass it.
type Passes<'a> = BTreeMap<&'a Plain, RBig>;

/// Only the outcomes that real shuffles have count for anything.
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
    let mut proof =
        Proof { coverage: coverage(case, &visited, &forks), ..Proof::new(Verdict::Proved) };
    for (&id, &(pc, span)) in &case.outline.claims {
        let is_reached = visited.contains(pc as usize);
        let remark = match case.kind_of(id) {
            kind @ ClaimKind::Odds { claim, given, .. } => {
                let passes = passes.remove(&id).unwrap_or_default();
                let total = passes.values().fold(RBig::ZERO, |total, passes| total + passes);
                let outcomes = by_text(passes.iter().map(|(&value, it)| (value, it / &total)));
                let outcomes = outcomes.into_iter().map(|(text, it)| (text, Chance::Exact(it)));
                proof.odds.push(answer(kind, span, passes.keys().copied(), outcomes.collect()));
                let never = || never(span, given.is_some() && is_reached);
                let truths = passes.get(&Plain::Bool(true)).cloned().unwrap_or_default();
                match (claim, passes.is_empty()) {
                    (Some(claim), false) => judge(claim, &(truths / total), span),
                    (Some(_), true) => Some(Diagnostic {
                        code: Code::WrongOdds,
                        severity: Severity::Error,
                        ..never()
                    }),
                    (None, is_empty) => is_empty.then(never),
                }
            }
            _ => (!is_reached).then(|| never(span, false)),
        };
        let is_false = remark.as_ref().is_some_and(|remark| remark.severity == Severity::Error);
        let verdict = if is_false { Verdict::Refuted } else { Verdict::Proved };
        proof.claims.push(case.verdict_on(id, verdict));
        match remark {
            Some(error) if is_false => refute(&mut proof, error, span),
            warning => proof.diagnostics.extend(warning),
        }
    }
    proof
}

/// The first false claim in the script is the one that is told.
fn refute(proof: &mut Proof, error: Diagnostic, span: Span) {
    if proof.counterexample.is_none() {
        let (choices, replay, look_alikes) = Default::default();
        proof.counterexample =
            Some(Counterexample { span, choices, replay, look_alikes, shortest: true });
        proof.verdict = Verdict::Refuted;
        proof.diagnostics.insert(0, error);
    }
}

fn never(span: Span, is_for_want_of_given: bool) -> Diagnostic {
    if is_for_want_of_given {
        return Diagnostic::warning(Code::NeverReached, "what is `given` never holds")
            .label(span, "so there are no odds")
            .help("look at the condition after `given`");
    }
    Diagnostic::warning(Code::NeverReached, "this claim is never reached")
        .label(span, "no performance gets here")
        .help("look at the conditions and loops around it")
}

/// The error, if the claim is false.
fn judge(claim: &OddsClaim, chance: &RBig, statement: Span) -> Option<Diagnostic> {
    let claimed = RBig::from_parts(claim.numerator.clone(), claim.denominator.clone());
    let half_a_step = RBig::from_parts(1.into(), &claim.denominator * UBig::from(2u8));
    let holds = match claim.relation {
        Relation::Is => *chance == claimed,
        Relation::AtLeast => *chance >= claimed,
        Relation::AtMost => *chance <= claimed,
        Relation::About => (&claimed - &half_a_step..&claimed + &half_a_step).contains(chance),
    };
    (!holds).then(|| {
        let percentage = format!("{:.4}", (chance * RBig::from(100u8)).to_f64().value());
        let percentage = percentage.trim_end_matches('0').trim_end_matches('.');
        let message = format!("the chance is {chance}, or about {percentage}%");
        Diagnostic::error(Code::WrongOdds, message)
            .label(statement, "this claims another")
            .help(format!("if the routine is right, claim `is {chance}` or `about {percentage}%`"))
    })
}
