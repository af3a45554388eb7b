//! Boolean clauses, and the SAT solver behind them.

pub(super) use batsat::Lit;
use batsat::{Callbacks, Solver, SolverInterface, SolverOpts, lbool};

use crate::base::fuel::{Exhausted, Fuel, Steps};

pub(super) struct Cnf<'a>(Solver<FuelCheck<'a>>);

/// Charges for each branching step of the solver, and stops it when so much of the fuel is spent.
struct FuelCheck<'a>(&'a Fuel<'a>, Steps);

impl Callbacks for FuelCheck<'_> {
    fn stop(&self) -> bool {
        self.0.spend(64).is_err() || self.0.spent() > self.1
    }
}

impl<'a> Cnf<'a> {
    pub(super) fn new(fuel: &'a Fuel<'a>) -> Self {
        Self(Solver::new(SolverOpts::default(), FuelCheck(fuel, Steps::MAX)))
    }

    pub(super) fn fresh(&mut self) -> Lit {
        Lit::new(self.0.new_var_default(), true)
    }

    pub(super) fn add(&mut self, clause: impl IntoIterator<Item = Lit>) {
        self.0.add_clause_reuse(&mut Vec::from_iter(clause));
    }

    /// The sequential encoding (Sinz, 2005), in which a new variable says "one so far".
    pub(super) fn at_most_one(&mut self, literals: impl IntoIterator<Item = Lit>) {
        literals.into_iter().reduce(|earlier, literal| {
            let so_far = self.fresh();
            self.add([!earlier, !literal]);
            self.add([!earlier, so_far]);
            self.add([!literal, so_far]);
            so_far
        });
    }

    /// Whether the clauses can all hold, if so many steps are enough to tell.
    pub(super) fn solve(&mut self, steps: Steps) -> Result<bool, Exhausted> {
        let meter = self.0.cb_mut();
        meter.1 = meter.0.spent().saturating_add(steps);
        Some(self.0.solve_limited(&[]))
            .filter(|&it| it != lbool::UNDEF)
            .map(|it| it == lbool::TRUE)
            .ok_or(Exhausted)
    }

    /// In the latest model.
    pub(super) fn holds(&self, literal: Lit) -> bool {
        self.0.value_lit(literal) == lbool::TRUE
    }
}
