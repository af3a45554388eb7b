//! A short cut for routines that would work with any cards at all.
//!
//! Most states of such a routine differ only in which cards are left in the shuffled pack. If a card that is looked
//! at is not taken out of it, they merge. That allows more performances than there are, so it can prove but
//! never refute.

use super::assessment::Assessment;
use super::coverage::coverage;
use super::search::{Ending, Exploration, Thoroughness};
use super::{Case, Setback};
use crate::abstraction::Abstraction;
use crate::outcome::{Proof, Verdict};

/// The short cut is given up after so many ways.
const PATIENCE: u64 = 4_000_000;

/// `None` says nothing about the routine.
pub(crate) fn prove_generously(case: Case) -> Option<Proof> {
    let only_asserts = case
        .outline
        .claims
        .keys()
        .all(|&claim| case.program().claims[claim as usize].kind.is_of_one_performance());
    if !(only_asserts && case.outline.mixes) {
        return None;
    }
    let mut abstraction = Abstraction::blank();
    abstraction.puts_back = true;
    loop {
        match Exploration::of(case, &abstraction, Thoroughness::AnyFailure, |ways| ways < PATIENCE)
        {
            Ok(exploration) => return proof(&exploration),
            Err(Setback::Forgot(refinements)) if !abstraction.is_total() => {
                abstraction.learn(case.program(), refinements)
            }
            Err(_) => return None,
        }
    }
}

fn proof(exploration @ Exploration { case, graph, .. }: &Exploration) -> Option<Proof> {
    // A way out of a cycle might need a card that the pack doesn't have.
    if exploration.ending != Ending::Complete || (case.outline.has_while && graph.has_a_cycle()) {
        return None;
    }
    let Assessment { flaw: None, warnings, .. } = Assessment::of(exploration).ok()? else {
        return None;
    };
    let coverage = coverage(*case, &exploration.visited, &exploration.forks);
    Some(Proof { diagnostics: warnings, coverage, ..Proof::new(Verdict::Proved) })
}
