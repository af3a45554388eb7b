//! The verdict on a candidate, without the work of explaining it.

use dashu_ratio::RBig;

use crate::base::fuel::Fuel;
use crate::compile::Pc;
use crate::machine::{Otherwise, Rule, Situation};
use crate::outcome::{Mean, Odds, Proof, Verdict};
use crate::prove::game::Solved;
use crate::prove::portfolio::Solver;
use crate::prove::query::{Need, Query};

pub(super) enum Screening {
    Holds(Solved),
    /// Some claim or move fails. `got_to` is the instruction of the routine's body at the failure.
    Broken {
        is_error: bool,
        got_to: Pc,
    },
    /// The candidate leaves something open that matters.
    Needs(Need),
    /// A row that has no position yet, and that some performance reaches under every rule. Each of
    /// so many positions is to be tried in a candidate of its own.
    Branches(Situation, usize),
    /// The search can't go on: it is undecided, or has met an error.
    Stopped(Box<Proof>),
}

pub(super) fn under(rule: &Rule, solver: &mut Solver, query: Query, fuel: &Fuel) -> Screening {
    let (proof, failed_at) = match solver.solve(Query { rule, ..query }, fuel) {
        Ok(ruling) => ruling,
        Err(need) => return Screening::Needs(need),
    };
    let best = query.outline.best.map(|best| query.outline.claims[&best].1);
    let value = proof.odds.iter().rfind(|it| Some(it.span) == best).map(value_of);
    match (proof.verdict, failed_at) {
        (Verdict::Undecided, _) | (Verdict::Error, None) => Screening::Stopped(proof.into()),
        (Verdict::Proved, _) => {
            Screening::Holds(Solved { rule: rule.with(Otherwise::First), value, game: None })
        }
        (verdict, _) => Screening::Broken {
            is_error: verdict == Verdict::Error,
            got_to: failed_at.unwrap_or(Pc::MAX),
        },
    }
}

fn value_of(best: &Odds) -> RBig {
    match (&best.mean, best.outcomes.iter().find(|(outcome, _)| outcome == "true")) {
        (Some(Mean::Exact(mean)), _) => mean.clone(),
        (_, hit) => hit.map(|(_, chance)| chance.ratio()).unwrap_or_default(),
    }
}
