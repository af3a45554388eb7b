//! What `check` tells, apart from its diagnostics.

use itertools::Itertools;

use super::choices::{choices, look_alikes};
use super::rule_card::side_by_side;
use super::{Ink, Style, findings, printable, verdict_sentence};
use crate::diagnostic::Sources;
use crate::outcome::{Odds, Proof, Verdict};

/// The answers to the script's questions, then the verdict with the choices that led to it.
pub(crate) fn proof(proof: &Proof, sources: &Sources, style: Style) -> String {
    let odds = proof.odds_and_estimates().into_iter().filter(|odds| is_wanted(odds, proof));
    let odds = odds.map(|odds| (odds.span, findings::odds(odds, sources, style)));
    let cribs = proof.cribs.iter().map(|crib| (crib.span, findings::crib(crib, sources, style)));
    let witnesses = proof
        .witnesses
        .iter()
        .map(|witness| (witness.span, findings::witness(witness, sources, style)));
    let rules = side_by_side(&proof.rules).into_iter();
    let rules = rules.map(|rules| (rules[0].span, findings::rules(&rules, sources, style)));
    let answers = odds
        .chain(rules)
        .chain(cribs)
        .chain(witnesses)
        .sorted_by_key(|(span, _)| *span)
        .map(|(_, text)| text);
    let solutions = proof
        .solutions
        .iter()
        .map(|solutions| findings::solutions(solutions, proof.is_optimal, style));
    let mut answers = answers.peekable();
    let of_several =
        proof.solutions.as_ref().filter(|it| it.found.len() > 1 && answers.peek().is_some());
    let lead = of_several.map(|solutions| findings::first_solution(&solutions.found[0], style));
    solutions
        .chain(lead)
        .chain(answers)
        .chain([verdict(proof, sources, style)])
        .filter(|part| !part.is_empty())
        .join("\n")
}

/// An estimate that nobody has asked for is told only if it is short.
fn is_wanted(odds: &Odds, proof: &Proof) -> bool {
    const MOST_LINES: usize = 60;
    let rows = odds.table.as_ref().map_or(1, |table| table.rows.len());
    let outcomes = if odds.is_average { 1 } else { odds.outcomes.len() };
    proof.verdict == Verdict::Sampled || !odds.is_sampled() || rows.max(outcomes) <= MOST_LINES
}

fn verdict(proof: &Proof, sources: &Sources, style: Style) -> String {
    let way_there = proof.counterexample.as_ref().map(|example| match &example.look_alikes {
        Some(alike) => look_alikes(alike, sources, style),
        None => choices(&example.choices, sources, style),
    });
    let way_there = way_there.unwrap_or_default();
    if proof.verdict == Verdict::Error {
        return if way_there.is_empty() {
            way_there
        } else {
            format!("These choices lead to the error.\n{way_there}")
        };
    }
    let sentence = verdict_sentence(proof, sources);
    let (word, rest) = sentence.split_at(sentence.find(':').unwrap_or(0));
    let may_be_shorter = proof.counterexample.as_ref().is_some_and(|example| !example.shortest);
    let caveat = if may_be_shorter { "It may also go wrong after fewer choices.\n" } else { "" };
    style.hang("", &(style.paint(Ink::of(proof.verdict), word) + rest)) + &way_there + caveat
}

/// How to watch each performance that the proof speaks of. `command` makes a command line of a
/// replay token.
pub(crate) fn replays(
    proof: &Proof,
    sources: &Sources,
    command: impl Fn(&str) -> String,
    style: Style,
) -> String {
    let offer = |what: &str, token: &str| {
        format!("To replay {what}:\n  {}\n", style.paint(Ink::Accent, printable(&command(token))))
    };
    let mut text = String::new();
    if let Some(example) = &proof.counterexample {
        text.extend(example.replay.as_ref().map(|token| offer("it", token)));
        let pair = example.look_alikes.iter().flat_map(|alike| &alike.pair);
        for (what, one) in ["the one", "the other"].into_iter().zip(pair) {
            text.extend(one.replay.as_ref().map(|token| offer(what, token)));
        }
    }
    for witness in &proof.witnesses {
        text += &offer(&format!("the way to line {}", sources.line(witness.span)), &witness.replay);
    }
    if text.is_empty() { text } else { format!("\n{text}Add --trace to see each step.\n") }
}
