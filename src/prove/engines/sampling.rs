//! Random testing. It refutes a routine that often fails, however many states it has.
//!
//! After seven riffles the top card is the ace of hearts about once in 52 times. A search has
//! billions of cuts to get through first, where a hundred random performances will do.

use super::engine::{Engine, Progress, Shared};
use crate::outcome::{Proof, Stats, Verdict};
use crate::prove::case::{Case, Work};
use crate::prove::sample::Probe;

/// Enough for some 50,000 deals of poker. What survives that is seldom broken by a few more.
const URGENT_WORK: Work = 3_000_000;

pub(super) struct Sampling<'a> {
    case: Case<'a>,
    probe: Option<Probe<'a>>,
    is_done: bool,
}

impl<'a> Sampling<'a> {
    pub(super) fn new(case: Case<'a>) -> Self {
        Self { case, probe: None, is_done: false }
    }
}

impl Engine for Sampling<'_> {
    fn name(&self) -> &'static str {
        "sampling"
    }

    fn advance(&mut self, work: Work, shared: &mut Shared) -> Progress {
        if self.is_done {
            return Progress::GivesUp;
        }
        let probe = self.probe.get_or_insert_with(|| Probe::new(self.case));
        self.is_done = !probe.advance(work);
        shared.reached.union_with(probe.visited());
        probe.refutation().map_or(Progress::NeedsMoreWork, Progress::Fails)
    }

    fn stats(&self) -> Stats {
        self.probe.as_ref().map(Probe::stats).unwrap_or_default()
    }

    fn is_urgent(&self) -> bool {
        let mut claims = self.case.outline.claims.keys();
        self.stats().work < URGENT_WORK
            && claims.any(|&claim| self.case.kind_of(claim).is_of_one_performance())
    }

    fn add_partial_results(&self, proof: &mut Proof) {
        if proof.verdict == Verdict::Undecided {
            proof.sample = self.probe.as_ref().and_then(Probe::summary);
        }
    }
}
