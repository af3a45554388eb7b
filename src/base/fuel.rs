//! The one meter of work.
//!
//! Work is counted and never timed, so that a check does the same on every machine and with any
//! number of threads. Only the [`Budget`] knows the clock.

use std::cell::Cell;

use super::budget::Budget;
use super::tuning::Mechanisms;

/// An amount of work. One step takes about as long as one instruction.
pub(crate) type Steps = u64;

/// The budget is shared among threads, so it is consulted only this often.
const STEPS_BETWEEN_POLLS: Steps = 1024;

/// The budget is spent, or the work has passed its own limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Exhausted;

#[derive(Debug)]
pub(crate) struct Fuel<'a> {
    budget: &'a Budget,
    spent: Cell<Steps>,
    limit: Cell<Steps>,
    /// How much of what is spent the budget has been told of.
    reported: Cell<Steps>,
    next_poll: Cell<Steps>,
    /// The mechanisms that the work has used.
    used: Cell<Mechanisms>,
}

impl<'a> Fuel<'a> {
    /// As much as the budget allows.
    pub(crate) fn new(budget: &'a Budget) -> Self {
        let zero = || Cell::new(0);
        let limit = Cell::new(Steps::MAX);
        Self {
            budget,
            spent: zero(),
            limit,
            reported: zero(),
            next_poll: zero(),
            used: Cell::default(),
        }
    }

    pub(crate) fn budget(&self) -> &'a Budget {
        self.budget
    }

    pub(crate) fn spent(&self) -> Steps {
        self.spent.get()
    }

    pub(crate) fn left(&self) -> Steps {
        self.limit.get().saturating_sub(self.spent())
    }

    /// Whether a mechanism is among those allowed. If so, it counts as used.
    #[inline]
    pub(crate) fn uses(&self, mechanism: Mechanisms, allowed: Mechanisms) -> bool {
        self.used.update(|used| used | mechanism & allowed);
        allowed.contains(mechanism)
    }

    pub(crate) fn used(&self) -> Mechanisms {
        self.used.get()
    }

    /// From now on, allows only so many more steps.
    pub(crate) fn allow(&self, steps: Steps) {
        self.limit.set(self.spent().saturating_add(steps));
        self.next_poll.set(self.spent());
    }

    /// Counts work that is about to be done.
    #[inline]
    pub(crate) fn spend(&self, steps: usize) -> Result<(), Exhausted> {
        let spent = self.spent().saturating_add(steps as Steps);
        self.spent.set(spent);
        if spent < self.next_poll.get() { Ok(()) } else { self.check() }
    }

    /// Counts work that another meter has already reported to the budget.
    pub(crate) fn charge(&self, steps: Steps) {
        self.spent.update(|spent| spent.saturating_add(steps));
        self.reported.update(|reported| reported.saturating_add(steps));
    }

    #[cold]
    pub(crate) fn check(&self) -> Result<(), Exhausted> {
        let (spent, limit) = (self.spent(), self.limit.get());
        let unreported = spent.saturating_sub(self.reported.replace(spent));
        if self.budget.spend(unreported as usize).is_some() || spent > limit {
            self.next_poll.set(0);
            return Err(Exhausted);
        }
        self.next_poll.set(limit.min(spent.saturating_add(STEPS_BETWEEN_POLLS)));
        Ok(())
    }

    /// Does some work with no more than so many of the steps that are left.
    pub(crate) fn within<T>(&self, steps: Steps, work: impl FnOnce(&Self) -> T) -> T {
        let (share, steps) = (Self::new(self.budget), steps.min(self.left()));
        share.allow(steps);
        let result = work(&share);
        // How far past its limit the work ran may depend on the order of a hash table.
        self.charge(share.spent().min(steps));
        self.used.update(|used| used | share.used());
        result
    }

    /// Does work whose result is cached. Each thread has its own cache, so counting that work
    /// would make the total depend on the threads.
    pub(crate) fn uncounted<T>(&self, work: impl FnOnce() -> T) -> T {
        let (spent, limit) = (self.spent(), self.limit.replace(Steps::MAX));
        let result = work();
        self.spent.set(spent);
        self.limit.set(limit);
        self.next_poll.set(0);
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::budget::Reason;

    #[test]
    fn a_share_stops_at_its_own_limit_and_is_charged_to_the_whole() {
        let budget = Budget::default();
        let fuel = Fuel::new(&budget);
        let rounds =
            fuel.within(100, |share| (0..).take_while(|_| share.spend(10).is_ok()).count());
        assert_eq!((rounds, fuel.spent(), fuel.check()), (10, 100, Ok(())));
    }

    #[test]
    fn a_spent_budget_is_noticed_soon_and_for_good() {
        let budget = Budget::default();
        let fuel = Fuel::new(&budget);
        assert_eq!(fuel.spend(1), Ok(()));
        budget.exhaust(Reason::Interrupted);
        let rounds = (0..).take_while(|_| fuel.spend(1).is_ok()).count() as Steps;
        assert!(rounds <= STEPS_BETWEEN_POLLS);
        assert_eq!(fuel.spend(0), Err(Exhausted));
    }
}
