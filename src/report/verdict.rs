//! The sentence that says what a check showed, of which performances, and from what start.

use itertools::Itertools;

use super::one_line;
use super::text::{clipped, grouped, many};
use crate::diagnostic::{Sources, listed};
use crate::outcome::{ChoiceKind, Coverage, Covered, Proof, Verdict};

/// It opens with the verdict and a colon.
pub(crate) fn verdict_sentence(proof: &Proof, sources: &Sources) -> String {
    let coverage = &proof.coverage;
    match proof.verdict {
        Verdict::Proved | Verdict::Passed => format!("Proved: {}.", proved(proof, sources)),
        Verdict::Sampled => format!(
            "Sampled: nothing went wrong in {}, {}. One that was not tried may still fail.",
            many(coverage.samples.unwrap_or(0), "random performance"),
            start(coverage, sources)
        ),
        Verdict::Refuted | Verdict::Failed => format!("Refuted: {}.", refuted(proof, sources)),
        Verdict::Error => "Error: the script has a mistake, so nothing was settled.".to_owned(),
        Verdict::Undecided => "Undecided: the check stopped before it had an answer.".to_owned(),
    }
}

fn proved(proof: &Proof, sources: &Sources) -> String {
    let coverage = &proof.coverage;
    let start = start(coverage, sources);
    if coverage.stopped_at_witnesses {
        let goals = if proof.witnesses.len() == 1 { "the goal" } else { "each goal" };
        return format!("{goals} can be reached {start}. This is a search, so it looked no further");
    }
    let given = match proof.solutions.as_ref().map_or(0, |solutions| solutions.found.len()) {
        0 => "",
        1 => "with this solution, ",
        _ => "with each of these solutions, ",
    };
    let claims = match coverage.claims {
        0 => "every move can be done".to_owned(),
        1 => "the claim holds".to_owned(),
        2 => "both claims hold".to_owned(),
        count => format!("all {} claims hold", grouped(count as u64)),
    };
    let caveat = if coverage.claims == 0 && proof.odds.is_empty() { ". No claim was put to the test" } else { "" };
    format!("{given}{claims} {}{start}{caveat}", covered(&coverage.choices))
}

fn refuted(proof: &Proof, sources: &Sources) -> String {
    let start = start(&proof.coverage, sources);
    let Some(example) = &proof.counterexample else { return format!("the routine goes wrong, {start}") };
    let line = sources.line(example.span);
    if example.look_alikes.is_some() {
        format!("at line {line}, two performances give the same clues and different answers")
    } else if example.choices.is_empty() {
        format!("the routine goes wrong at line {line}, {start}")
    } else {
        let these = if example.choices.len() == 1 { "this choice" } else { "these choices" };
        format!("the routine goes wrong at line {line} after {these}")
    }
}

fn start(coverage: &Coverage, sources: &Sources) -> String {
    let mixed = coverage.choices.iter().any(|choice| matches!(choice.kind, ChoiceKind::Shuffle | ChoiceKind::Riffle));
    let deck = match coverage.start {
        Some(span) => format!("`{}`", clipped(&one_line(sources.text(span)), 40)),
        None => "a new deck".to_owned(),
    };
    format!("from {deck}{}", if mixed { "" } else { ", unshuffled" })
}

/// "for every shuffle and each of 15 values of n, ".
fn covered(choices: &[Covered]) -> String {
    const MOST: usize = 6;
    let mut phrases = choices.iter().map(phrase).unique().collect_vec();
    if phrases.len() > MOST {
        phrases.splice(MOST - 1.., ["every other choice".to_owned()]);
    }
    if phrases.is_empty() { String::new() } else { format!("for {}, ", listed(phrases, "and")) }
}

fn phrase(choice: &Covered) -> String {
    let name = one_line(&choice.name);
    match (choice.kind, choice.ways) {
        (ChoiceKind::Choose, Some(1)) => format!("the one value of {name}"),
        (ChoiceKind::Choose, Some(2)) => format!("both values of {name}"),
        (ChoiceKind::Choose, Some(ways)) => format!("each of {} values of {name}", grouped(ways)),
        (ChoiceKind::Choose, None) => format!("every value of {name}"),
        (ChoiceKind::Either, _) => "every branch of `either`".to_owned(),
        (ChoiceKind::Repeat, _) => "any number of rounds".to_owned(),
        (ChoiceKind::Cut, _) => "every cut".to_owned(),
        (ChoiceKind::Put, _) => "every place to put cards in".to_owned(),
        (ChoiceKind::Pickup, _) => "every order of pickup".to_owned(),
        (ChoiceKind::Shuffle, _) => "every shuffle".to_owned(),
        (ChoiceKind::Riffle, _) => "every riffle".to_owned(),
    }
}
