//! The exact search, which can decide any case if it is given enough work.

use std::task::Poll;

use super::engine::{Engine, Shared, TurnResult};
use crate::abstraction::Abstraction;
use crate::outcome::{Proof, Stats, Verdict};
use crate::prove::case::{Case, Inconclusive, Work};
use crate::prove::explore::{Exploration, Search, Termination};
use crate::prove::witness::{Refutation, earlier_failure, explain, undecided};

/// Until it has done so much, it pays no heed to a failure that another engine has found. Its own
/// counterexample is easier to follow, since it disturbs the pack no more than it must.
const UNAIDED_WORK: Work = 100_000;

pub(super) struct Exact<'a> {
    search: Search<'a>,
    pub(super) unaided_work: Work,
}

impl<'a> Exact<'a> {
    pub(super) fn new(case: Case<'a>, abstraction: Abstraction) -> Self {
        Self { search: Search::new(case, abstraction), unaided_work: UNAIDED_WORK }
    }

    /// The answer when no engine is to go on: the earliest failure known, or else undecided.
    pub(super) fn last_word(&self, shared: &Shared) -> Proof {
        let exploration = self.search.abandoned();
        match &shared.refutation {
            Some(known) => earlier_failure(&exploration, known)
                .map_or_else(|_| known.proof.clone(), |first| first.proof),
            None => undecided(&exploration),
        }
    }
}

impl Engine for Exact<'_> {
    fn name(&self) -> &'static str {
        "exact"
    }

    fn advance(&mut self, work: Work, shared: &mut Shared) -> TurnResult {
        let known = shared.refutation.as_ref().filter(|_| self.stats().work >= self.unaided_work);
        if let Some(options) = known.and_then(|known| known.options.as_ref()) {
            self.search.bound_by_failure(options.len() as u32);
        }
        let progress = match self.search.advance(work, |exploration| conclude(exploration, known)) {
            Poll::Pending => TurnResult::NeedsMoreWork,
            Poll::Ready(progress) => progress.unwrap_or(TurnResult::GivesUp),
        };
        shared.reached.union_with(&self.search.visited());
        progress
    }

    fn stats(&self) -> Stats {
        self.search.stats()
    }
}

/// The result of a search that has stopped. `known` is a failure that another engine has found.
fn conclude(
    exploration: &Exploration,
    known: Option<&Refutation>,
) -> Result<TurnResult, Inconclusive> {
    let is_no_longer = |known: &&Refutation| {
        let length = known.options.as_ref().map(|options| options.len() as u32);
        length.is_some_and(|length| exploration.failure_depth().is_none_or(|own| length <= own))
    };
    match known.filter(is_no_longer) {
        Some(known)
            if matches!(exploration.termination, Termination::Failure | Termination::Halted) =>
        {
            earlier_failure(exploration, known).map(TurnResult::Fails)
        }
        _ => explain(exploration).map(|(proof, options)| match proof.verdict {
            Verdict::Proved => TurnResult::Holds(proof),
            _ => TurnResult::Fails(Refutation { proof, options }),
        }),
    }
}
