//! How much work a solver may do.

use std::cell::Cell;

use crate::base::budget::Budget;
use crate::prove::case::Inconclusive;

/// The result of work that may be halted.
pub(super) type Metered<T> = Result<T, Inconclusive>;

/// The check's budget, and a limit of its own for work that may be abandoned. The unit is about one
/// edge of a game.
pub(super) struct Effort<'a> {
    budget: &'a Budget,
    left: Cell<usize>,
}

impl<'a> Effort<'a> {
    pub(super) fn unlimited(budget: &'a Budget) -> Self {
        Self { budget, left: usize::MAX.into() }
    }

    pub(super) fn spend(&self, units: usize) -> Metered<()> {
        let left = self.left.get().checked_sub(units);
        self.left.set(left.unwrap_or(0));
        left.filter(|_| self.budget.spend(units).is_none()).map(drop).ok_or(Inconclusive::Halted)
    }

    /// Tries something within so many units, and gives `None` if it takes more. Only the count
    /// may end it so, since an answer must not depend on the clock.
    pub(super) fn attempt<T>(
        &self,
        units: usize,
        work: impl FnOnce(&Self) -> Metered<T>,
    ) -> Metered<Option<T>> {
        let units = units.min(self.left.get());
        let share = Self { budget: self.budget, left: units.into() };
        let result = work(&share).ok();
        self.spend(units - share.left.get()).map(|()| result)
    }
}
