//! Random testing. It refutes a routine that often fails, however many states it has.
//!
//! After seven riffles the top card is the ace of hearts about once in 52 times. A search has
//! billions of cuts to get through first, where a hundred random performances will do.

use super::engine::{Engine, Share, Shared, TurnResult};
use crate::outcome::{Proof, Stats, Verdict};
use crate::prove::case::{Case, Work};
use crate::prove::sample::Probe;

/// Enough for some 30,000 deals of poker. What survives that is seldom broken by a few more.
const PROMISING_WORK: Work = 1_500_000;
/// Most false claims fail within so many performances.
const URGENT_SAMPLES: u64 = 8000;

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

    fn advance(&mut self, work: Work, shared: &mut Shared) -> TurnResult {
        if self.is_done {
            return TurnResult::GivesUp;
        }
        let probe = self.probe.get_or_insert_with(|| Probe::new(self.case));
        self.is_done = !probe.advance(work);
        shared.reached.union_with(probe.visited());
        probe.refutation().map_or(TurnResult::NeedsMoreWork, TurnResult::Fails)
    }

    fn stats(&self) -> Stats {
        self.probe.as_ref().map(Probe::stats).unwrap_or_default()
    }

    fn share(&self) -> Share {
        let mut claims = self.case.outline.claims.keys();
        let is_promising = self.stats().work < PROMISING_WORK
            && claims.any(|&claim| self.case.kind_of(claim).is_of_one_performance());
        match is_promising {
            true if self.stats().samples < URGENT_SAMPLES => Share::Large,
            true => Share::Usual,
            false => Share::Small,
        }
    }

    fn add_partial_results(&self, proof: &mut Proof) {
        if proof.verdict == Verdict::Undecided {
            proof.sample = self.probe.as_ref().and_then(Probe::summary);
        }
    }
}
