//! Holding the answer to a `find` against the truth about every candidate.

use itertools::Itertools;

use super::audit::{Agreement, Checked, audit, require};
use super::oracle::Truth;
use crate::outcome::{Solution, Verdict};

pub(super) fn audit_solutions(checked: Checked, truths: &[Truth]) -> Agreement {
    let proof = checked.proof;
    if proof.verdict == Verdict::Error {
        require!(truths.iter().any(Truth::meets_an_error), "no candidate meets an error");
        return Ok(());
    }
    let working = truths.iter().filter(|truth| truth.holds()).collect_vec();
    let verdict = if working.is_empty() { Verdict::Refuted } else { Verdict::Proved };
    require!(proof.verdict == verdict, "the verdict should be {verdict:?}");
    let found = &proof.solutions.as_ref().ok_or("there is no list of solutions")?.found;
    if !truths.iter().flat_map(|truth| &truth.found).any(|text| text.starts_with('[')) {
        let (told, all) = (
            found.iter().map(texts).collect_vec(),
            working.iter().map(|it| &it.found).collect_vec(),
        );
        require!(told.iter().eq(all.iter().copied()), "the solutions are {all:?}, not {told:?}");
        let mut first_failures = truths.iter().filter_map(|truth| truth.failure.as_ref());
        let is_wrong = first_failures
            .any(|(_, ends)| ends.iter().all(|&(verdict, _)| verdict == Verdict::Error));
        require!(!is_wrong, "a candidate meets an error first");
    }
    for stacked in found.iter().flat_map(exchanges) {
        require!(working.iter().any(|truth| truth.found == stacked), "{stacked:?} doesn't work");
    }
    // Twins that lie differently make several candidates of one text. The proof may be of any.
    let Some(first) = found.first().map(texts) else { return Ok(()) };
    let audits =
        working.iter().filter(|truth| truth.found == first).map(|truth| audit(checked, truth));
    audits.reduce(Result::or).unwrap_or(Ok(()))
}

fn texts(solution: &Solution) -> Vec<String> {
    solution.values.iter().map(|(_, text)| text.clone()).collect()
}

/// A solution with the free cards of its last stack in every order.
fn exchanges(solution: &Solution) -> Vec<Vec<String>> {
    let Some(stack) = solution.stacks.last() else { return vec![texts(solution)] };
    let exchanged = |sources: Vec<&usize>| {
        let mut cards = stack.cards.clone();
        stack
            .free
            .iter()
            .zip(sources)
            .for_each(|(place, source)| cards[place - 1] = stack.cards[source - 1]);
        let text = |(name, text): &(String, String)| match *name == stack.name {
            true => format!("[{}]", cards.iter().map(|card| card.as_entry()).join(", ")),
            false => text.clone(),
        };
        solution.values.iter().map(text).collect()
    };
    stack.free.iter().permutations(stack.free.len()).map(exchanged).collect()
}
