use crate::base::reductions::Reductions;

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
    /// The engine that reached the verdict, if any did.
    pub(crate) engine: Option<&'static str>,
    /// The reductions that came into play.
    pub(crate) reductions: Reductions,
}

impl std::ops::AddAssign for Stats {
    fn add_assign(&mut self, other: Self) {
        self.states += other.states;
        self.ways += other.ways;
        self.restarts += other.restarts;
        self.samples += other.samples;
        self.engine = self.engine.or(other.engine);
        self.reductions |= other.reductions;
    }
}
