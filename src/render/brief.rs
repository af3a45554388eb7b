//! What a check found, in few enough words to stand at the end of a line.

use itertools::Itertools;

use super::choices::{in_words, mix_in_words};
use super::figures::{Figures, Measure};
use super::mean::mean_in_words;
use super::rule_card::side_by_side;
use super::text::{clipped, many};
use super::{Style, findings, one_line, percentage};
use crate::diagnostic::{Sources, Span};
use crate::outcome::{Chance, Choice, ChoiceKind, LookAlikes, Odds, Proof, Solution};

const LONGEST: usize = 100;

/// "shuffle, n = 16, cut 3".
pub(crate) fn choices(choices: &[Choice]) -> String {
    let words = choices.iter().map(|choice| match choice.kind {
        ChoiceKind::Shuffle | ChoiceKind::Riffle => mix_in_words(choice),
        _ => in_words(choice),
    });
    some_of(words, ", ")
}

pub(crate) fn look_alikes(alike: &LookAlikes) -> String {
    let [one, other] = alike.pair.each_ref().map(|performance| one_line(&performance.target));
    clipped(&format!("{one} and {other} give the same clues"), LONGEST)
}

/// The odds, the crib, the rule or the witness for one statement, in brief and in full.
pub(crate) fn answer(
    proof: &Proof,
    span: Span,
    sources: &Sources,
    style: Style,
) -> Option<(String, String)> {
    let mut all_odds = proof.odds.iter().chain(proof.sample.iter().flat_map(|it| &it.odds));
    if let Some(found) = all_odds.find(|odds| odds.span == span) {
        let pooled = if found.pooling.is_some() { ", pooling several visits" } else { "" };
        Some((odds(found)? + pooled, findings::odds(found, sources, style)))
    } else if let Some(crib) = proof.cribs.iter().find(|crib| crib.span == span) {
        let rows = many(crib.rows.len() as u64, "row");
        Some((format!("a crib of {rows}"), findings::crib(crib, sources, style)))
    } else if let Some(rule) = proof.rules.iter().find(|rule| rule.span == span) {
        let rows = many(rule.rows.len() as u64, "case");
        let card = side_by_side(&proof.rules).into_iter().find(|card| card.contains(&rule))?;
        Some((format!("a rule for {rows}"), findings::rules(&card, sources, style)))
    } else {
        let witness = proof.witnesses.iter().find(|witness| witness.span == span)?;
        let way = match witness.words.len() {
            0 => "with no choice to make".to_owned(),
            _ => some_of(witness.words.iter().cloned(), ", "),
        };
        Some((way, findings::witness(witness, sources, style)))
    }
}

/// What `find` has found, in brief and in full.
pub(crate) fn solutions(proof: &Proof, style: Style) -> Option<(String, String)> {
    let solutions = proof.solutions.as_ref().filter(|solutions| !solutions.found.is_empty())?;
    let values =
        |one: &Solution| one.values.iter().map(|(name, it)| format!("{name} = {it}")).join(", ");
    let words = findings::folded(&solutions.found).map_or_else(
        || some_of(solutions.found.iter().map(values), "; "),
        |it| clipped(&it, LONGEST),
    );
    Some((words, findings::solutions(solutions, proof.is_optimal, style)))
}

fn odds(odds: &Odds) -> Option<String> {
    Some(match (&odds.table, odds.chance_of_truth()) {
        _ if odds.outcomes.is_empty() && odds.mean.is_none() => return None,
        (Some(table), _) => match Figures::of(odds, table) {
            Figures { measure: Measure::Outcomes, .. } => {
                format!("a table of {}", many(table.rows.len() as u64, "row"))
            }
            figures => some_of(
                figures.entries.iter().map(|(place, figure)| {
                    format!("{}: {}", figures.values_at(place).join(", "), figure.rounded)
                }),
                "; ",
            ),
        },
        _ if odds.is_average => clipped(&mean_in_words(odds.mean.as_ref()?), LONGEST),
        (_, Some(truth)) => chance(&truth),
        _ => some_of(
            odds.outcomes.iter().map(|(it, share)| format!("{it}: {}", chance(share))),
            ", ",
        ),
    })
}

fn chance(chance: &Chance) -> String {
    const LONGEST_FRACTION: usize = 20;
    let share = percentage(chance);
    match chance {
        Chance::Exact(fraction) => match fraction.to_string() {
            fraction if fraction.len() <= LONGEST_FRACTION => format!("{fraction} ({share})"),
            _ => share,
        },
        Chance::Sampled { .. } => format!("about {share} in a sample"),
    }
}

fn some_of(items: impl Iterator<Item = String>, joint: &str) -> String {
    clipped(&one_line(&items.take(LONGEST).join(joint)), LONGEST)
}
