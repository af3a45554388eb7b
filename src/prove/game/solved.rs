//! From a strategy that meets a game's goals back to a rule.

use dashu_ratio::RBig;

use super::goals::RatedStrategy;
use super::reading::Reading;
use super::simplifying::simplified;
use super::solving::solve_for;
use crate::base::fuel::Fuel;
use crate::machine::Rule;
use crate::prove::query::Attempt;

#[derive(Default)]
pub(in crate::prove) struct Solved {
    /// Has only the rows that some performance uses.
    pub(in crate::prove) rule: Rule,
    /// Of the script's `best`, if it has one.
    pub(in crate::prove) value: Option<RBig>,
    /// Where the rule was found, if the game's goals say all that the claims do.
    pub(in crate::prove) game: Option<Box<(Reading, RatedStrategy)>>,
}

impl Reading {
    /// Finds the best rule. `None` if none meets the goals, and perhaps if none is worth `least`.
    pub(in crate::prove) fn solve(
        self,
        least: Option<&RBig>,
        fuel: &Fuel,
    ) -> Attempt<Option<Solved>> {
        let least = least.map(|least| least - &self.offset);
        Ok(solve_for(&self.game, &self.goals, least.as_ref(), fuel)?.map(|solution| Solved {
            rule: self.rule(&solution),
            value: self.goals.best.as_ref().map(|_| &solution.value + &self.offset),
            game: self.is_exact.then(|| (self, solution).into()),
        }))
    }

    pub(in crate::prove) fn solve_quickly(self, fuel: &Fuel) -> Option<Solved> {
        fuel.within(self.game.allowance(), |fuel| self.solve(None, fuel)).ok()?
    }

    fn rule(&self, solution: &RatedStrategy) -> Rule {
        let row = |row: usize| Some((self.situations[row].clone(), solution.strategy[row]?));
        let rows = self.used_rows(solution).into_iter().filter_map(row).collect();
        Rule { rows, ..Rule::default() }
    }
}

impl Solved {
    /// Takes a rule that is as good, and easier to learn.
    pub(in crate::prove) fn simplify(&mut self, fuel: &Fuel) -> Attempt<()> {
        if let Some((reading, solution)) = self.game.take().as_deref() {
            self.rule = reading.rule(&simplified(reading, solution, fuel)?);
        }
        Ok(())
    }
}
