//! A game with a strategy that meets its goals.

use dashu_ratio::RBig;

use super::goals::RatedStrategy;
use super::reading::Reading;
use super::simplifying::simplified;
use super::solving::{attempt, solve_for};
use crate::base::fuel::Fuel;
use crate::machine::Rule;
use crate::prove::query::Attempt;

pub(in crate::prove) struct Solved {
    reading: Reading,
    solution: RatedStrategy,
}

impl Reading {
    /// Finds the best strategy. `None` if none meets the goals, and perhaps if none is worth
    /// `least`.
    pub(in crate::prove) fn solve(
        self,
        least: Option<&RBig>,
        fuel: &Fuel,
    ) -> Attempt<Option<Solved>> {
        let least = least.map(|least| least - &self.offset);
        let solution = solve_for(&self.game, &self.goals, least.as_ref(), fuel)?;
        Ok(solution.map(|solution| Solved { reading: self, solution }))
    }

    /// Gives up after a few passes over the game.
    pub(in crate::prove) fn solve_quickly(self, fuel: &Fuel) -> Option<Solved> {
        let solve = |fuel: &Fuel| solve_for(&self.game, &self.goals, None, fuel);
        let solution = attempt(&self.game, 1, fuel, solve).ok().flatten().flatten()?;
        Some(Solved { reading: self, solution })
    }
}

impl Solved {
    /// The rows that some performance uses.
    pub(in crate::prove) fn rule(&self) -> Rule {
        let Self { reading, solution } = self;
        let row = |row: usize| Some((reading.situations[row].clone(), solution.strategy[row]?));
        Rule {
            rows: reading.used_rows(solution).into_iter().filter_map(row).collect(),
            ..Rule::default()
        }
    }

    /// The value of the script's `best`, if it has one.
    pub(in crate::prove) fn value(&self) -> Option<RBig> {
        self.reading.goals.best.as_ref().map(|_| &self.solution.value + &self.reading.offset)
    }

    /// Whether the game's goals say all that the claims do. If not, the rule may break a claim.
    pub(in crate::prove) fn is_exact(&self) -> bool {
        self.reading.is_exact
    }

    /// With a strategy that is as good, and easier to learn.
    pub(in crate::prove) fn simplified(self, fuel: &Fuel) -> Attempt<Self> {
        let solution = simplified(&self.reading, &self.solution, fuel)?;
        Ok(Self { solution, ..self })
    }
}
