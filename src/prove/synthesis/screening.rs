//! The verdict on a candidate, without the work of explaining it.

use dashu_ratio::RBig;

use super::rule_search::{self, Proposal};
use super::screened::{Screening, Success};
use crate::base::fuel::Fuel;
use crate::compile::Pc;
use crate::machine::{Otherwise, Rule};
use crate::outcome::{Mean, Odds, Verdict};
use crate::prove::portfolio::{Ruling, Solver};
use crate::prove::query::{Goal, Need, Query};

/// The query's rule has the rows that are settled. A candidate that can't give the `best` a value
/// of `least` may count as broken.
pub(super) fn screen(
    solver: &mut Solver,
    query: Query,
    least: Option<&RBig>,
    fuel: &Fuel,
) -> Screening {
    let query = Query { goal: Goal::Verdict, is_screening: true, ..query };
    match under(&query.rule.with(Otherwise::Stop), solver, query, fuel) {
        // The game tells of an error with the decisions that lead to it.
        Some(Screening::Broken { is_error: true, .. }) if !query.rule.rows.is_empty() => {}
        Some(screening) => return screening,
        None => {}
    }
    match rule_search::search(solver, query, least, fuel) {
        Proposal::Final(screening) => screening,
        Proposal::Unchecked(success, next) => {
            match (under(&success.rule, solver, query, fuel), next) {
                (Some(Screening::Holds(_)), _) => Screening::Holds(success),
                (Some(Screening::Broken { .. }), Some(row)) => Screening::Branches(row),
                (Some(Screening::Needs(Need::Place { split, .. })), _) => {
                    Screening::Needs(Need::Place { split, ceiling: success.value })
                }
                (other, _) => other.expect("a closed rule misses no row"),
            }
        }
    }
}

/// `None` if some performance needs another row.
fn under(rule: &Rule, solver: &mut Solver, query: Query, fuel: &Fuel) -> Option<Screening> {
    let Ruling { proof, failed_at } = match solver.solve(Query { rule, ..query }, fuel) {
        Ok(ruling) => ruling,
        Err(Need::Row) => return None,
        Err(need) => return Some(Screening::Needs(need)),
    };
    let best = query
        .outline
        .best
        .and_then(|best| proof.odds.iter().rfind(|it| it.span == query.outline.claims[&best].1));
    Some(match (proof.verdict, failed_at) {
        (Verdict::Undecided, _) | (Verdict::Error, None) => Screening::Stopped(proof.into()),
        (Verdict::Proved, _) => Screening::Holds(Success {
            rule: rule.with(Otherwise::First),
            value: best.map(value_of),
            game: None,
        }),
        (verdict, _) => Screening::Broken {
            is_error: verdict == Verdict::Error,
            got_to: failed_at.unwrap_or(Pc::MAX),
        },
    })
}

fn value_of(best: &Odds) -> RBig {
    match (&best.mean, best.outcomes.iter().find(|(outcome, _)| outcome == "true")) {
        (Some(Mean::Exact(mean)), _) => mean.clone(),
        (_, hit) => hit.map(|(_, chance)| chance.ratio()).unwrap_or_default(),
    }
}
