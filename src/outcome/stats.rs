use std::ops::{Add, AddAssign};

use crate::base::fuel::Steps;
use crate::base::tuning::Mechanisms;

/// What a check did on the way to its verdict. No figure depends on the number of threads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stats {
    /// The states that were stored, by all engines and across restarts.
    pub(crate) states: u64,
    /// The ways that were followed from one state to the next.
    pub(crate) ways: u64,
    /// How often a search began again, to remember something that it had forgotten.
    pub(crate) restarts: u64,
    /// The random performances that were given to their end.
    pub(crate) samples: u64,
    /// The engine that reached the verdict. Empty if none did.
    pub(crate) engine: Mechanisms,
    /// The reductions that came into play.
    pub(crate) reductions: Mechanisms,
    /// For each of [`Mechanisms::ENGINES`].
    pub(crate) engines: [EngineStats; Mechanisms::ENGINES.len()],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct EngineStats {
    pub(crate) steps: Steps,
    /// Why it gave up, or did not suit.
    pub(crate) reason: Option<&'static str>,
}

impl Stats {
    pub(crate) fn of_engine(&mut self, engine: Mechanisms) -> &mut EngineStats {
        let index = Mechanisms::ENGINES.iter().position(|&it| it == engine);
        &mut self.engines[index.expect("it is an engine")]
    }

    /// Each engine with its name.
    pub(crate) fn by_engine(&self) -> impl Iterator<Item = (String, EngineStats)> {
        Mechanisms::ENGINES.into_iter().flat_map(Mechanisms::names).zip(self.engines)
    }
}

/// The first engine to have reached a verdict keeps the credit.
impl AddAssign for Stats {
    fn add_assign(&mut self, other: Self) {
        self.states += other.states;
        self.ways += other.ways;
        self.restarts += other.restarts;
        self.samples += other.samples;
        self.reductions |= other.reductions;
        if self.engine.is_empty() {
            self.engine = other.engine;
        }
        for (own, other) in self.engines.iter_mut().zip(other.engines) {
            own.steps += other.steps;
            own.reason = own.reason.or(other.reason);
        }
    }
}

impl Add for Stats {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}
