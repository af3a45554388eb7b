//! The answers to a script's questions: odds, cribs, rules, witnesses and solutions.

use itertools::Itertools;

use super::columns::titled;
use super::rule_card::RuleCard;
use super::text::{clipped, many, runs, value};
use super::{Ink, Style, one_line, printable};
use crate::diagnostic::{Sources, Span};
use crate::outcome::{
    Crib, CribAnswer, Odds, RuleTable, Solution, Solutions, SoughtStack, Witness,
};

/// The statement that asked, and its line.
fn question(span: Span, sources: &Sources, style: Style) -> String {
    let line = style.paint(Ink::Faint, format_args!("(line {})", sources.line(span)));
    let asked = style.paint(Ink::Strong, one_line(sources.text(span)));
    style.hang("", &format!("{asked} {line}"))
}

pub(super) fn odds(odds: &Odds, sources: &Sources, style: Style) -> String {
    question(odds.span, sources, style) + &super::odds::answer(odds, sources, style)
}

pub(super) fn crib(crib: &Crib, sources: &Sources, style: Style) -> String {
    let answer = |answer: &CribAnswer| match answer {
        CribAnswer::Value(text) => value(text),
        CribAnswer::Clue(clue) => one_line(clue),
    };
    let target = one_line(&crib.target);
    let body = match crib.rows.as_slice() {
        [only] if crib.clues.is_empty() => {
            style.hang("  ", &format!("{target} is always {}", answer(&only.answer)))
        }
        rows => {
            let titles =
                crib.clues.iter().map(|clue| one_line(clue)).chain([String::new(), target]);
            let rows = rows.iter().map(|row| {
                let ending = [style.paint(Ink::Faint, '→'), answer(&row.answer)];
                row.values.iter().map(|clue| value(clue)).chain(ending).collect()
            });
            titled(titles, rows, style)
        }
    };
    question(crib.span, sources, style) + &body
}

pub(super) fn rule(table: &RuleTable, sources: &Sources, style: Style) -> String {
    let RuleCard { clues, targets, rows, subject } = RuleCard::of(table, style.width);
    let body = match rows.as_slice() {
        [(_, only)] if clues.is_empty() => {
            style.hang("  ", &format!("{} is always {}", one_line(&table.name), value(&only[0])))
        }
        _ => {
            let arrow = subject.is_none().then(|| style.paint(Ink::Faint, '→'));
            let line = |values: &[String], between: Option<String>, answers: &[String]| {
                let [values, answers] =
                    [values, answers].map(|it| it.iter().map(|it| one_line(it)));
                values.chain(between).chain(answers).collect_vec()
            };
            let titles = line(&clues, arrow.as_ref().map(|_| String::new()), &targets);
            let rows = rows.iter().map(|(values, answers)| line(values, arrow.clone(), answers));
            titled(titles.into_iter(), rows, style)
        }
    };
    question(table.span, sources, style) + &body
}

pub(super) fn witness(witness: &Witness, sources: &Sources, style: Style) -> String {
    let way = match witness.words.len() {
        0 => "with no choice to make".to_owned(),
        steps => format!(
            "in {}: {}",
            many(steps as u64, "step"),
            witness.words.iter().map(|w| value(w)).join(", ")
        ),
    };
    question(witness.span, sources, style) + &style.hang("  ", &way)
}

pub(super) fn solutions(solutions: &Solutions, are_best: bool, style: Style) -> String {
    let found = solutions.found.as_slice();
    let title = match (found.len(), solutions.complete) {
        (0, _) => return String::new(),
        (1, true) if are_best => "The best solution".to_owned(),
        (1, false) if are_best => "A best solution (others may be as good)".to_owned(),
        (count, true) if are_best => format!("The {count} best solutions, which are equally good"),
        (count, false) if are_best => format!("{count} best solutions (others may be as good)"),
        (1, true) => "The only solution".to_owned(),
        (2, true) => "Both solutions".to_owned(),
        (1, false) => "A solution (there may be others)".to_owned(),
        (count, true) => format!("All {}", many(count as u64, "solution")),
        (count, false) => format!("{} (there may be others)", many(count as u64, "solution")),
    };
    let body = match found {
        [first, _, ..]
            if found
                .iter()
                .all(|other| other.stacks.is_empty() && names(other).eq(names(first))) =>
        {
            folded(found).map_or_else(|| tabulated(found, style), |line| style.hang("  ", &line))
        }
        _ => found.iter().map(|one| solution(one, style)).join("\n"),
    };
    format!("{}\n{body}", style.paint(Ink::Strong, title))
}

/// Says which of several solutions the odds, cribs, rules and witnesses belong to.
pub(super) fn first_solution(solution: &Solution, style: Style) -> String {
    let values = solution.values.iter().map(|(name, text)| format!("{name} = {text}")).join(", ");
    let values = clipped(&one_line(&values), 200);
    style.hang("", &format!("What follows is for the first of them, with {values}."))
}

fn names(solution: &Solution) -> impl Iterator<Item = &str> {
    solution.values.iter().map(|(name, _)| name.as_str())
}

/// "k = 8 to 23", where one number is all that is sought.
pub(super) fn folded(found: &[Solution]) -> Option<String> {
    let name = names(&found[0]).exactly_one().ok()?;
    let numbers: Option<Vec<i64>> =
        found.iter().map(|solution| solution.values[0].1.parse().ok()).collect();
    Some(format!("{} = {}", one_line(name), runs(&numbers?)))
}

fn tabulated(found: &[Solution], style: Style) -> String {
    let rows =
        found.iter().map(|solution| solution.values.iter().map(|(_, text)| value(text)).collect());
    titled(names(&found[0]).map(one_line), rows, style)
}

pub(super) fn solution(solution: &Solution, style: Style) -> String {
    let line = |(name, text): &(String, String)| match solution
        .stacks
        .iter()
        .find(|stack| stack.name == *name)
    {
        Some(sought) => stack(sought, style),
        None => style.hang(&format!("  {} = ", one_line(name)), &printable(text)),
    };
    solution.values.iter().map(line).collect()
}

/// Lines to paste into a script.
fn stack(stack: &SoughtStack, style: Style) -> String {
    let are_bare = stack.cards.iter().all(|card| card.face.is_playing() && card.back.is_none());
    let mut entries = stack.cards.iter().map(|card| printable(&card.as_entry()).into_owned());
    let entries = entries.join(if are_bare { " " } else { ", " });
    let deck = style.hang("  deck [", &format!("{entries}]"));
    let free = stack.free.iter().map(|&place| place as i64).collect_vec();
    if free.len() < 2 {
        return deck;
    }
    deck + &format!("  # Free places, whose cards may be in any order: {}\n", runs(&free))
}
