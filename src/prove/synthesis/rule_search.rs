//! Screening a candidate under all rules at once, on a graph in which each decision is a fork.

use std::collections::VecDeque;

use dashu_ratio::RBig;
use itertools::Itertools;

use super::screened::{OpenRow, Screening, Success};
use crate::base::budget::Budget;
use crate::base::fuel::Fuel;
use crate::base::tuning::{Mechanisms, Tuning};
use crate::machine::{Mode, Otherwise};
use crate::outcome::{Proof, Verdict};
use crate::prove::explore::{Exploration, FAILURE, START, Search, Stepper, Termination, Visits};
use crate::prove::game::{Reading, Solved, decision_at};
use crate::prove::portfolio::Solver;
use crate::prove::query::Need;
use crate::prove::query::{Attempt, Query, Stop};
use crate::prove::witness::{performance_with_error, way_there};

pub(super) enum Proposal {
    Final(Screening),
    /// A rule from a game that left some claim out, so it needs a check. If that breaks it, there
    /// is this row to branch on.
    Unchecked(Success, Option<OpenRow>),
}

/// Searches in rounds that grow, and tries a short cut after each.
pub(super) fn search(
    solver: &mut Solver,
    query: Query,
    least: Option<&RBig>,
    fuel: &Fuel,
) -> Proposal {
    let query = Query { rule: &query.rule.with(Otherwise::Fork), ..query };
    let (mut search, began) = (Search::new(query, solver.abstraction.clone()), fuel.spent());
    let mut round = query.tuning.first_game_search;
    let proposal = loop {
        match search.advance(fuel.spent().saturating_add(round), fuel, |it| read(it, least)) {
            Ok(None) if let Some(proposal) = glance(&search.unfinished(fuel)) => break proposal,
            // Reading a graph costs about as much as making it.
            Ok(None) => round = round.saturating_mul(4),
            Ok(Some(proposal)) => break proposal,
            Err(stop) => break Proposal::Final(Screening::Stopped(stop.proof(query).into())),
        }
    };
    solver.stats += search.stats();
    solver.stats.of_engine(Mechanisms::EXACT).steps += fuel.spent() - began;
    solver.abstraction = search.abstraction;
    proposal
}

/// What a finished search shows. A rule whose `best` is below `least` may count as broken.
fn read(exploration: &Exploration, least: Option<&RBig>) -> Attempt<Proposal> {
    let branches = || first_rows(exploration).into_iter().next().map(Screening::Branches);
    if let Some(wanted) = exploration.wanted {
        // What there is to find may depend on the decisions before it.
        return Ok(Proposal::Final(
            branches().unwrap_or(Screening::Needs(Need::Find(wanted.clone()))),
        ));
    }
    if exploration.failure.is_some() {
        let screening = meets_a_row_twice(exploration).then(branches).flatten();
        return screening.map_or_else(|| wrong(exploration), Ok).map(Proposal::Final);
    }
    if exploration.termination != Termination::Complete {
        return Err(Stop::Exhausted);
    }
    let reading = Reading::of(exploration)?;
    let ceiling = exploration.split.map(|_| reading.ceiling(exploration)).transpose()?.flatten();
    let solved = reading.solve(least.filter(|_| exploration.split.is_none()), exploration.fuel);
    let solved = solved.or_else(|stop| good_enough(exploration).map(Some).ok_or(stop))?;
    Ok(match (solved, exploration.split.cloned()) {
        (None, _) => Proposal::Final(Screening::BROKEN),
        (_, Some(split)) => Proposal::Final(Screening::Needs(Need::Place { split, ceiling })),
        (Some(solved), None) => proposal(solved, exploration),
    })
}

/// When the time is up, a good rule that is found with little more work.
fn good_enough(exploration: &Exploration) -> Option<Solved> {
    let query = exploration.query;
    query.budget.exhausted().and(query.outline.best).filter(|_| exploration.split.is_none())?;
    let query = Query {
        tuning: &Tuning { branching: 0, ..*query.tuning },
        budget: &Budget::default(),
        ..query
    };
    Fuel::new(query.budget).within(query.tuning.overdraft, |fuel| {
        let reading =
            Reading::of(&Exploration { query, fuel, visits: Visits::default(), ..*exploration });
        reading.ok()?.solve(None, fuel).ok()?.filter(Solved::is_exact)
    })
}

/// What an unfinished search already shows: a row to branch on, or a rule. `None` to go on.
fn glance(exploration: &Exploration) -> Option<Proposal> {
    let reading = exploration.wanted.is_none().then(|| Reading::of(exploration))?.ok()?;
    let is_any_enough = exploration.query.outline.best.is_none() && exploration.split.is_none();
    let rows = first_rows(exploration);
    // With few rules, try each: any engine can check one, but only the exact search makes a game.
    let are_few = !rows.is_empty() && reading.rules() <= exploration.query.tuning.few_rules;
    let bottleneck = reading.bottleneck(rows.iter().map(|row| &row.situation), is_any_enough);
    if let Some(row) = bottleneck.or(are_few.then_some(0)) {
        return Some(Proposal::Final(Screening::Branches(rows[row].clone())));
    }
    // A rule may stay within what has been explored.
    let solved = is_any_enough.then(|| reading.solve_quickly(exploration.fuel))??;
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
    let (graph, mut stepper) = (exploration.graph, Stepper::new(exploration.query, Mode::Lazy));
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

/// Whether the route to the error may decide one thing in two ways, as no rule does.
fn meets_a_row_twice(exploration: &Exploration) -> bool {
    let mut stepper = Stepper::new(exploration.query, Mode::Lazy);
    let nodes = exploration.graph.lineage(FAILURE);
    let situations = nodes.filter_map(|node| Some(decision_at(exploration, &mut stepper, node)?.0));
    !situations.filter(|it| !exploration.query.rule.rows.contains_key(it)).all_unique()
}

/// The error that the search met, with a note of the choices and decisions that lead to it.
fn wrong(exploration: &Exploration) -> Attempt<Screening> {
    let mut performance = performance_with_error(exploration)?;
    let mut error = performance.diagnostics.pop().expect("an error says what it is");
    error.notes.extend(way_there(&performance.choices).map(|it| format!("this comes after {it}")));
    Ok(Screening::Stopped(Proof::stopped(Verdict::Error, error).into()))
}
