//! The report of a search for candidates that met an error, was halted or found no solution.

use itertools::Itertools;

use super::candidates::Candidates;
use super::matching::completed;
use super::no_rule::no_rule;
use super::solution::describe;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::machine::halted;
use crate::outcome::{Counterexample, Proof, Verdict};
use crate::prove::case::Case;

/// `None` if there is a solution. `sought` is the first `find`, or else the first `decide`.
pub(super) fn no_answer(candidates: &mut Candidates, case: Case, sought: Span) -> Option<Proof> {
    if let Some(proof) = candidates.error.take() {
        return Some(proof);
    }
    if candidates.is_halted {
        return Some(unfinished(case, sought));
    }
    if !candidates.found.is_empty() {
        return None;
    }
    let mut error = Diagnostic::error(Code::NoSolution, "nothing makes every claim hold")
        .label(sought, "no candidate works")
        .help("widen the search, or ask for less");
    let mut furthest = Proof::new(Verdict::Refuted);
    if let Some((_, plan)) = candidates.furthest.take() {
        let case = Case { plan: &plan, ..case };
        furthest = why_broken(candidates, case);
        // Screening stops at any failure, so only now can it show that an error comes first.
        if !candidates.has_met_a_find || furthest.verdict == Verdict::Error {
            return Some(furthest);
        }
        let values = describe(case).values.into_iter();
        let values = values.map(|(name, value)| format!("{name} = {value}")).join(", ");
        error = error
            .note(format!("the candidate that got furthest is {values}; what broke it follows"));
    }
    let (choices, shortest) = furthest
        .counterexample
        .map_or((Vec::new(), true), |example| (example.choices, example.shortest));
    // The claims can't all hold, but of several each might with a candidate of its own.
    let mut claims = furthest.claims;
    claims.retain(|claim| case.only_claim().is_some() && claim.verdict == Verdict::Refuted);
    Some(Proof {
        diagnostics: [error].into_iter().chain(furthest.diagnostics.into_iter().take(1)).collect(),
        counterexample: Some(Counterexample {
            span: sought,
            choices,
            replay: None,
            look_alikes: None,
            shortest,
        }),
        claims,
        stats: furthest.stats,
        ..Proof::new(Verdict::Refuted)
    })
}

pub(super) fn unfinished(case: Case, sought: Span) -> Proof {
    let label = match case.outline.first_find {
        Some(_) => "not every candidate has been tried",
        None => "the search for a rule hasn't ended",
    };
    let error = halted(case.budget).label(sought, label);
    Proof { diagnostics: vec![error], ..Proof::new(Verdict::Undecided) }
}

fn why_broken(candidates: &mut Candidates, case: Case) -> Proof {
    let complete = Case { plan: &completed(case.plan), ..case };
    let decide = case.outline.first_decide;
    decide
        .and_then(|decide| no_rule(complete, decide, &mut candidates.screener))
        .unwrap_or_else(|| candidates.prove(case))
}
