//! The answers to a script's questions: odds, cribs, rules, witnesses and solutions.

use itertools::Itertools;
use textwrap::core::display_width;

use super::columns::titled;
use super::rule_card::RuleCard;
use super::text::{clipped, many, runs, value};
use super::{Ink, Style, one_line, printable};
use crate::diagnostic::{Sources, Span};
use crate::outcome::{Crib, Odds, RuleTable, Solution, Solutions, SoughtStack, Witness};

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
    question(crib.span, sources, style) + &card(&RuleCard::of_crib(crib), style)
}

/// Of rules that stand side by side.
pub(super) fn rules(rules: &[&RuleTable], sources: &Sources, style: Style) -> String {
    let statements = rules.iter().map(|rule| rule.span).dedup();
    let statements = statements.map(|span| question(span, sources, style)).join("");
    statements + &card(&RuleCard::of(rules, style.width), style)
}

fn card(RuleCard { clues, targets, rows, hopeless, subject }: &RuleCard, style: Style) -> String {
    /// Room for a row for each card of two packs.
    const MOST_LINES: usize = 120;
    let on_one_line = |text: &String| value(&text.lines().map(str::trim).join(" "));
    if let ([], [(_, answers)]) = (&clues[..], &rows[..]) {
        let always = |(name, it)| format!("{} is always {}", on_one_line(name), on_one_line(it));
        return targets.iter().zip(answers).map(|it| style.hang("  ", &always(it))).collect();
    }
    let arrow = subject.is_none().then(|| style.paint(Ink::Faint, '→'));
    let line = |values: &[String], between: Option<String>, answers: &[String]| {
        let [values, answers] = [values, answers].map(|it| it.iter().map(on_one_line));
        values.chain(between).chain(answers).collect_vec()
    };
    let titles = line(clues, arrow.as_ref().map(|_| String::new()), targets);
    let mut height = 0;
    let lines = rows.iter().map(|(values, answers)| line(values, arrow.clone(), answers));
    let lines = lines.take_while_inclusive(|line| {
        height += line
            .iter()
            .map(|cell| display_width(cell))
            .sum::<usize>()
            .div_ceil(style.width.max(1))
            .max(1);
        height < MOST_LINES
    });
    let mut lines = lines.collect_vec();
    let (left_out, hopeful) = (rows.len() - lines.len(), rows.len() - hopeless);
    if (1..lines.len()).contains(&hopeful) {
        lines.insert(hopeful, vec![String::new()]);
    }
    let mut text = titled(titles.into_iter(), lines.into_iter(), style);
    if left_out > 0 {
        let more = many(left_out as u64, "more row");
        let note =
            format!("… and {more}, too many to learn. `patter check --json` lists them all.");
        text += &style.hang("  ", &style.paint(Ink::Faint, note));
    }
    text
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
