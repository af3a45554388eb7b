//! Screening a candidate under all rules at once, on a graph in which each decision is a fork.

use std::collections::VecDeque;

use dashu_ratio::RBig;
use itertools::Itertools;

use super::screening::{Screening, under};
use crate::base::budget::Budget;
use crate::base::fuel::Fuel;
use crate::base::tuning::{Mechanisms, Tuning};
use crate::compile::Pc;
use crate::machine::{Mode, Otherwise, Situation};
use crate::outcome::{Proof, Verdict};
use crate::prove::explore::{Exploration, FAILURE, START, Search, Termination, Visits};
use crate::prove::game::{Reading, Solved, decision_at};
use crate::prove::portfolio::Solver;
use crate::prove::query::{Attempt, Goal, Need, Query, Stop};
use crate::prove::witness::{Destination, known_route, way_there};

/// The query's rule has the rows that are settled. If those are not enough, it searches in rounds
/// that grow, and tries a short cut after each. A candidate that can't give the `best` a value of
/// `least` may count as broken.
pub(super) fn screen(
    solver: &mut Solver,
    query: Query,
    least: Option<&RBig>,
    fuel: &Fuel,
) -> Screening {
    let query = Query { goal: Goal::Verdict, is_screening: true, ..query };
    match under(&query.rule.with(Otherwise::Stop), solver, query, fuel) {
        Screening::Needs(Need::Row) => {}
        // The game tells of an error with the decisions that lead to it.
        Screening::Broken { is_error: true, .. } if !query.rule.rows.is_empty() => {}
        screening => return screening,
    }
    let query = Query { rule: &query.rule.with(Otherwise::Fork), ..query };
    let (mut search, began) = (Search::new(query, solver.abstraction.clone()), fuel.spent());
    let mut round = query.tuning.first_game_search;
    let screening = loop {
        let until = fuel.spent().saturating_add(round);
        break match search.advance(until, fuel, |it| read(it, least, solver)) {
            Ok(Some(screening)) => screening,
            Ok(None) if let Some(screening) = glance(&search.unfinished(fuel), solver) => screening,
            // Reading a graph costs about as much as making it.
            Ok(None) => {
                round = round.saturating_mul(4);
                continue;
            }
            // What there is to find may depend on the decisions before it.
            Err(Stop::Needs(need @ Need::Find(_))) => {
                branches(&search.unfinished(fuel)).unwrap_or(Screening::Needs(need))
            }
            Err(stop) => Screening::Stopped(stop.proof(query).into()),
        };
    };
    solver.stats += search.stats();
    solver.stats.of_engine(Mechanisms::EXACT).steps += fuel.spent() - began;
    solver.abstraction = search.abstraction;
    screening
}

/// What a finished search shows.
fn read(
    exploration: &Exploration,
    least: Option<&RBig>,
    solver: &mut Solver,
) -> Attempt<Screening> {
    if exploration.failure.is_some() {
        let screening = meets_a_row_twice(exploration).then(|| branches(exploration)).flatten();
        return screening.map_or_else(|| wrong(exploration), Ok);
    } else if exploration.termination != Termination::Complete {
        return Err(Stop::Exhausted);
    }
    let reading = Reading::of(exploration)?;
    let ceiling = exploration.split.map(|_| reading.ceiling(exploration)).transpose()?.flatten();
    let solved = reading.solve(least.filter(|_| exploration.split.is_none()), exploration.fuel);
    let solved = solved.or_else(|stop| good_enough(exploration).map(Some).ok_or(stop))?;
    Ok(match (solved, exploration.split.cloned()) {
        (None, _) => Screening::Broken { is_error: false, got_to: Pc::MAX },
        (_, Some(split)) => Screening::Needs(Need::Place { split, ceiling }),
        (Some(solved), None) => checked(solved, exploration, solver),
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
        reading.ok()?.solve(None, fuel).ok()?.filter(|it| it.game.is_some())
    })
}

/// What an unfinished search already shows: a row to branch on, or a rule. `None` to go on.
fn glance(exploration: &Exploration, solver: &mut Solver) -> Option<Screening> {
    let reading = Reading::of(exploration).ok()?;
    let is_any_enough = exploration.query.outline.best.is_none() && exploration.split.is_none();
    let rows = first_rows(exploration);
    // With few rules, try each: any engine can check one, but only the exact search makes a game.
    let are_few = !rows.is_empty() && reading.rules() <= exploration.query.tuning.few_rules;
    let bottleneck = reading.bottleneck(rows.iter().map(|(row, _)| row), is_any_enough);
    if let Some(row) = bottleneck.or(are_few.then_some(0)) {
        return Some(Screening::Branches(rows[row].0.clone(), rows[row].1));
    }
    // A rule may stay within what has been explored.
    let solved = is_any_enough.then(|| reading.solve_quickly(exploration.fuel))??;
    Some(checked(solved, exploration, solver))
}

/// A rule needs a check if its game has left some claim out.
fn checked(solved: Solved, exploration: &Exploration, solver: &mut Solver) -> Screening {
    let Exploration { query, fuel, .. } = *exploration;
    match solved.game.is_none().then(|| under(&solved.rule, solver, query, fuel)) {
        None | Some(Screening::Holds(_)) => Screening::Holds(solved),
        Some(broken @ Screening::Broken { .. }) => branches(exploration).unwrap_or(broken),
        Some(Screening::Needs(Need::Place { split, .. })) => {
            Screening::Needs(Need::Place { split, ceiling: solved.value })
        }
        Some(other) => other,
    }
}

fn branches(exploration: &Exploration) -> Option<Screening> {
    first_rows(exploration).into_iter().next().map(|(row, ways)| Screening::Branches(row, ways))
}

/// The open rows that performances come to before any other. No rule avoids them, so none works
/// with a position beyond their lists.
fn first_rows(exploration: &Exploration) -> Vec<(Situation, usize)> {
    let (graph, mut machine) = (exploration.graph, exploration.query.machine(Mode::Lazy));
    let (mut rows, mut is_met) = (Vec::new(), graph.set_of([START]));
    let mut pending = VecDeque::from([START]);
    while let Some(node) = pending.pop_front() {
        match decision_at(exploration, &mut machine, node) {
            Some(row @ (_, 2..)) => rows.push(row),
            _ => pending
                .extend(graph.successors(node).iter().filter(|&&to| !is_met.put(to as usize))),
        }
    }
    rows.into_iter().unique_by(|(row, _)| row.clone()).collect()
}

/// Whether the route to the error may decide one thing in two ways, as no rule does.
fn meets_a_row_twice(exploration: &Exploration) -> bool {
    let mut machine = exploration.query.machine(Mode::Lazy);
    let nodes = exploration.graph.lineage(FAILURE);
    let situations = nodes.filter_map(|node| Some(decision_at(exploration, &mut machine, node)?.0));
    !situations.filter(|it| !exploration.query.rule.rows.contains_key(it)).all_unique()
}

/// The error that the search met, with a note of the choices and decisions that lead to it.
fn wrong(exploration: &Exploration) -> Attempt<Screening> {
    let mut performance = known_route(exploration, FAILURE)?.performance(&Destination::Error)?;
    let mut error = performance.diagnostics.pop().expect("an error says what it is");
    error.notes.extend(way_there(&performance.choices).map(|it| format!("this comes after {it}")));
    Ok(Screening::Stopped(Proof::stopped(Verdict::Error, error).into()))
}
