use std::ops::Add;

use crate::base::reductions::Reductions;

/// What a check did on the way to its verdict. No figure depends on the number of threads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stats {
    /// The states that were stored, by all engines and across restarts.
    pub(crate) states: u64,
    /// The ways that were followed from one state to the next.
    pub(crate) ways: u64,
    /// Those of the ways that found something out about an unknown card.
    pub(crate) reveals: u64,
    /// How often a search began again, to remember something that it had forgotten.
    pub(crate) restarts: u64,
    /// The random performances that were given to their end.
    pub(crate) samples: u64,
    /// All of that in the unit by which engines share it.
    pub(crate) work: u64,
    /// The engine that reached the verdict, if any did.
    pub(crate) engine: Option<&'static str>,
    /// The reductions that came into play.
    pub(crate) reductions: Reductions,
}

impl Add for Stats {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            states: self.states + other.states,
            ways: self.ways + other.ways,
            reveals: self.reveals + other.reveals,
            restarts: self.restarts + other.restarts,
            samples: self.samples + other.samples,
            work: self.work + other.work,
            engine: self.engine.or(other.engine),
            reductions: self.reductions | other.reductions,
        }
    }
}
