//! What an engine is.

use crate::abstraction::Abstraction;
use crate::base::fuel::{Fuel, Steps};
use crate::outcome::{Proof, Stats};
use crate::prove::explore::Visits;
use crate::prove::query::Attempt;
use crate::prove::witness::Refutation;

/// A way of deciding a query, which can be paused and resumed.
pub(in crate::prove) trait Engine {
    /// After an `Err` it gets no more turns.
    fn advance(&mut self, turn: Turn) -> Attempt<TurnEnd>;

    /// All that it has done so far.
    fn stats(&self) -> Stats;

    /// False while it only repeats what the exact search does.
    fn is_promising(&self) -> bool {
        true
    }

    /// What some real performance is known to come to.
    fn confirmed(&self) -> Visits {
        Visits::default()
    }

    /// What it has learned to remember, if that may serve a similar query.
    fn abstraction(&self) -> Option<&Abstraction> {
        None
    }

    /// Adds what it can tell to a proof that is refuted or undecided.
    fn annotate(&self, _proof: &mut Proof) {}
}

#[derive(Clone, Copy)]
pub(in crate::prove) struct Turn<'t> {
    pub(in crate::prove) fuel: &'t Fuel<'t>,
    /// The engine should pause soon after so much of the fuel is spent.
    pub(in crate::prove) until: Steps,
    /// The first failure that any engine has found so far.
    pub(in crate::prove) known: Option<&'t Refutation>,
}

impl Turn<'_> {
    pub(super) fn left(self) -> Steps {
        self.until.saturating_sub(self.fuel.spent()).min(self.fuel.left())
    }
}

pub(in crate::prove) enum TurnEnd {
    Pending,
    Decided(Box<Findings>),
    Fails(Box<Refutation>),
}

/// No single performance fails, and this answers all that the query asks. Its verdict may still be
/// `Refuted`, as when claimed odds are false.
pub(in crate::prove) struct Findings {
    pub(in crate::prove) proof: Proof,
    pub(in crate::prove) visits: Visits,
    /// The visits may include some that no real performance makes.
    pub(in crate::prove) is_approximate: bool,
}

impl TurnEnd {
    pub(super) fn decided(proof: Proof, visits: Visits) -> Self {
        Self::Decided(Findings { proof, visits, is_approximate: false }.into())
    }
}
