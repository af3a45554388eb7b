//! Screening a candidate under all rules at once, on a graph in which each decision is a fork.

use std::collections::VecDeque;

use dashu_ratio::RBig;
use itertools::Itertools;

use super::screened::{OpenRow, Screening, Success};
use crate::machine::Mode;
use crate::outcome::ChoiceKind;
use crate::prove::case::Inconclusive;
use crate::prove::explore::{Exploration, FAILURE, START, Stepper, Termination};
use crate::prove::game::{Reading, Solved, decision_at};
use crate::prove::witness::performance_with_error;

pub(super) enum Proposal {
    Final(Screening),
    /// A rule from a game that left some claim out, so it needs a check. If that breaks it, there
    /// is this row to branch on.
    Unchecked(Success, Option<OpenRow>),
}

/// What a finished search shows. A rule whose `best` is below `least` may count as broken.
pub(super) fn read(
    exploration: &Exploration,
    least: Option<&RBig>,
) -> Result<Proposal, Inconclusive> {
    let branches = || first_rows(exploration).into_iter().next().map(Screening::Branches);
    if let Some(wanted) = exploration.wanted {
        // What there is to find may depend on the decisions before it.
        return Ok(Proposal::Final(branches().unwrap_or(Screening::Wants(wanted.clone()))));
    }
    if exploration.failure.is_some() {
        let screening = meets_a_row_twice(exploration).then(branches).flatten();
        return screening.map_or_else(|| wrong(exploration), Ok).map(Proposal::Final);
    }
    if exploration.termination != Termination::Complete {
        return Err(Inconclusive::Halted);
    }
    let reading = Reading::of(exploration)?;
    let ceiling = exploration.split.map(|_| reading.ceiling(exploration)).transpose()?.flatten();
    let solved =
        reading.solve(least.filter(|_| exploration.split.is_none()), exploration.case.budget)?;
    Ok(match (solved, exploration.split.cloned()) {
        (None, _) => Proposal::Final(Screening::BROKEN),
        (_, Some(split)) => Proposal::Final(Screening::Undecided { split, ceiling }),
        (Some(solved), None) => proposal(solved, exploration),
    })
}

/// What an unfinished search already shows: a row to branch on, or a rule. `None` to go on.
pub(super) fn glance(exploration: &Exploration) -> Option<Proposal> {
    let reading = exploration.wanted.is_none().then(|| Reading::of(exploration))?.ok()?;
    let is_any_enough = exploration.case.outline.best.is_none() && exploration.split.is_none();
    let rows = first_rows(exploration);
    if let Some(row) = reading.bottleneck(rows.iter().map(|row| &row.situation), is_any_enough) {
        return Some(Proposal::Final(Screening::Branches(rows[row].clone())));
    }
    // A rule may stay within what has been explored.
    let solved = is_any_enough.then(|| reading.solve_quickly(exploration.case.budget))??;
    Some(proposal(solved, exploration))
}

fn proposal(solved: Solved, exploration: &Exploration) -> Proposal {
    let success = Success { rule: solved.rule(), value: solved.value(), game: None };
    match solved.is_exact() {
        true => Proposal::Final(Screening::Holds(Success { game: Some(solved.into()), ..success })),
        false => Proposal::Unchecked(success, first_rows(exploration).into_iter().next()),
    }
}

/// The open rows that performances come to before any other. No rule avoids them, so none works
/// with a position beyond their lists.
fn first_rows(exploration: &Exploration) -> Vec<OpenRow> {
    let (graph, mut stepper) = (exploration.graph, Stepper::new(exploration.case, Mode::Lazy));
    let (mut rows, mut is_met) = (Vec::new(), graph.set_of([START]));
    let mut pending = VecDeque::from([START]);
    while let Some(node) = pending.pop_front() {
        match decision_at(exploration, &mut stepper, node) {
            Some((situation, positions @ 2..)) => rows.push(OpenRow { situation, positions }),
            _ => pending
                .extend(graph.successors(node).iter().filter(|&&to| !is_met.put(to as usize))),
        }
    }
    rows.into_iter().unique_by(|row| row.situation.clone()).collect()
}

/// Whether the way to the error may decide one thing in two ways, as no rule does.
fn meets_a_row_twice(exploration: &Exploration) -> bool {
    let mut stepper = Stepper::new(exploration.case, Mode::Lazy);
    let nodes = exploration.graph.lineage(FAILURE);
    let situations = nodes.filter_map(|node| Some(decision_at(exploration, &mut stepper, node)?.0));
    !situations.filter(|it| !exploration.case.rule.rows.contains_key(it)).all_unique()
}

/// The error that the search met, with a note of the choices and decisions that lead to it.
fn wrong(exploration: &Exploration) -> Result<Screening, Inconclusive> {
    const MOST_TOLD: usize = 20;
    let mut performance = performance_with_error(exploration)?;
    let error = performance.diagnostics.pop().ok_or(Inconclusive::Halted)?;
    let choices = performance.choices.iter();
    let told = choices.filter(|it| !matches!(it.kind, ChoiceKind::Shuffle | ChoiceKind::Riffle));
    let told = told.take(MOST_TOLD).map(|it| format!("{} = {}", it.name, it.value)).join(", ");
    Ok(Screening::Wrong(if told.is_empty() {
        error
    } else {
        error.note(format!("this comes after {told}"))
    }))
}
