//! What a strategy must do, besides never losing and always getting to the end.

use dashu_ratio::RBig;

use super::arena::{Game, GameNode, START};
use super::mdp::Values;
use crate::base::fuel::Fuel;
use crate::prove::graphs::reachable;
use crate::prove::query::Attempt;

/// What passing each mark is worth. Marks beyond its end are worth nothing.
pub(super) type Rewards = Vec<RBig>;

#[derive(Debug, Default)]
pub(super) struct Goals {
    /// The rewards whose expected sum is to be maximised.
    pub(super) best: Option<Rewards>,
    /// Of each list of marks, some performance must pass one.
    pub(super) reaches: Vec<Vec<usize>>,
    pub(super) constraints: Vec<Constraint>,
}

/// One side of a claim of odds: the expected sum of these rewards must not be negative. For "at
/// least 1/3", each `true` is worth 2/3 and each `false` -1/3.
#[derive(Debug)]
pub(super) struct Constraint {
    pub(super) rewards: Rewards,
    /// The sum must be above zero.
    pub(super) is_strict: bool,
}

impl Constraint {
    pub(super) fn allows(&self, value: &RBig) -> bool {
        if self.is_strict { *value > RBig::ZERO } else { *value >= RBig::ZERO }
    }
}

/// A strategy, with the expected sum of some rewards.
#[derive(Clone, Debug)]
pub(in crate::prove) struct RatedStrategy {
    pub(super) strategy: Vec<Option<usize>>,
    pub(super) value: RBig,
}

impl Goals {
    /// Upper bounds for all the ways of completing a strategy, or `None` if none of them meets the
    /// goals. They are of `best`, or else of the constraint that is nearest to failing. Of a
    /// complete strategy they are exact.
    pub(super) fn bounds(
        &self,
        game: &Game,
        strategy: &[Option<usize>],
        fuel: &Fuel,
    ) -> Attempt<Option<Values>> {
        let mut tightest: Option<Values> = None;
        for constraint in &self.constraints {
            let values = Values::of(game, strategy, &constraint.rewards, fuel)?;
            if !values.at(START).is_some_and(|value| constraint.allows(value)) {
                return Ok(None);
            }
            tightest = tightest.filter(|it| it.at(START) <= values.at(START)).or(Some(values));
        }
        let values = match tightest.filter(|_| self.best.is_none()) {
            Some(values) => values,
            None => Values::of(game, strategy, self.best.as_deref().unwrap_or_default(), fuel)?,
        };
        let is_within_reach = self.reaches.is_empty() || {
            let reached = reachable([START], |node| {
                game.nodes[node].successors_under(strategy).filter(|&to| values.at(to).is_some())
            });
            let passes = |marks: &Vec<usize>| {
                reached
                    .ones()
                    .any(|at| matches!(game.nodes[at], GameNode::Mark(it) if marks.contains(&it)))
            };
            self.reaches.iter().all(passes)
        };
        Ok((is_within_reach && values.at(START).is_some()).then_some(values))
    }

    /// The strategy with its open rows at their first position, if that meets the goals. Without a
    /// `best`, its value is 0.
    pub(super) fn judge(
        &self,
        game: &Game,
        strategy: &[Option<usize>],
        fuel: &Fuel,
    ) -> Attempt<Option<RatedStrategy>> {
        let strategy: Vec<_> = strategy.iter().map(|position| position.or(Some(0))).collect();
        let values = self.bounds(game, &strategy, fuel)?;
        Ok(values.map(|values| {
            let value = values.at(START).filter(|_| self.best.is_some());
            RatedStrategy { strategy, value: value.cloned().unwrap_or_default() }
        }))
    }
}
