//! The report of a search for candidates that met an error, was halted or found no solution.

use itertools::Itertools;

use super::candidates::Candidates;
use super::no_rule::no_rule;
use super::solution::describe;
use crate::base::fuel::Fuel;
use crate::compile::ClaimId;
use crate::diagnostic::{Code, Diagnostic, Label, Span};
use crate::outcome::{Counterexample, Proof, Verdict};
use crate::prove::query::{Query, Stop};
use crate::prove::slices::Slice;
use crate::prove::stacks::completed;

/// `None` if there is a solution. `sought` is the first `find`, or else the first `decide`.
pub(super) fn no_answer(candidates: &mut Candidates, query: Query, sought: Span) -> Option<Proof> {
    if let Some(mut proof) = candidates.stopped.take() {
        if proof.verdict == Verdict::Undecided {
            let label = match query.outline.first_find {
                Some(_) => "not every candidate has been tried",
                None => "the search for a rule hasn't ended",
            };
            proof = Stop::Exhausted.proof(query);
            proof.diagnostics[0].labels.push(Label { span: sought, text: label.to_owned() });
        }
        return Some(proof);
    }
    if !candidates.found.is_empty() {
        return None;
    }
    let conflict = candidates.has_met_a_stack.then(|| conflict(query, candidates.fuel));
    let conflict = conflict.flatten().unwrap_or_default();
    let spans = conflict.iter().map(|claim| query.outline.claims[claim].1).collect_vec();
    let label =
        if spans.len() > 1 { "this conflicts with the rest" } else { "no stack can do this" };
    let help = if spans.is_empty() {
        "widen the search, or ask for less"
    } else {
        "ask less of a marked claim"
    };
    let error = Diagnostic::error(Code::NoSolution, "nothing makes every claim hold");
    let error = error.label(sought, "no candidate works").help(help);
    let mut error = spans.iter().fold(error, |error, &span| error.label(span, label));
    let mut furthest = Proof::new(Verdict::Refuted);
    if let [only] = conflict[..] {
        furthest.claims.push(query.verdict_on(only, Verdict::Refuted));
    }
    if let Some((_, plan)) = candidates.furthest.take() {
        let query = Query { plan: &plan, ..query };
        furthest = why_broken(candidates, query);
        // Screening stops at any failure, so only now can it show that an error comes first.
        if !candidates.has_met_a_find || furthest.verdict == Verdict::Error {
            return Some(furthest);
        }
        let values = describe(query).values.into_iter();
        let values = values.map(|(name, value)| format!("{name} = {value}")).join(", ");
        error = error
            .note(format!("the candidate that got furthest is {values}; what broke it follows"));
    }
    let (choices, shortest) = furthest
        .counterexample
        .map_or((Vec::new(), true), |example| (example.choices, example.shortest));
    // The claims can't all hold, but of several each might with a candidate of its own.
    let mut claims = furthest.claims;
    claims.retain(|claim| query.only_claim().is_some() && claim.verdict == Verdict::Refuted);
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
        conflict: spans,
        ..Proof::new(Verdict::Refuted)
    })
}

/// Leaves out one claim after another, for as long as there is still no solution. `None` if that
/// takes too long.
fn conflict(query: Query, fuel: &Fuel) -> Option<Vec<ClaimId>> {
    let mut needed = query.claims().collect_vec();
    fuel.within(query.tuning.conflict + 10 * fuel.spent(), |fuel| {
        for spare in query.claims() {
            let slice = Slice::of_claims(query, |claim| claim != spare && needed.contains(&claim));
            let search = Candidates::search(slice.query(query, query.goal), Some(1), fuel);
            match (search.found.is_empty(), search.stopped) {
                (true, None) => needed.retain(|&claim| claim != spare),
                (true, Some(_)) => return None,
                (false, _) => {}
            }
        }
        Some(needed)
    })
}

fn why_broken(candidates: &mut Candidates, query: Query) -> Proof {
    let complete = Query { plan: &completed(query.plan), ..query };
    let decide = query.outline.first_decide;
    decide
        .and_then(|decide| no_rule(complete, decide, &mut candidates.solver, candidates.fuel))
        .unwrap_or_else(|| candidates.prove(query))
}
