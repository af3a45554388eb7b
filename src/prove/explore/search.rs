//! The search with its refinement loop, which can be paused and resumed.
//!
//! It serves the exact check, the over-approximations and the screening of `find`'s candidates.
//! They differ only in the abstraction that they begin with, and in how they read the graph.

use std::mem;
use std::task::Poll;

use fixedbitset::FixedBitSet;

use super::exploration::{Exploration, Termination};
use super::frontier::Frontier;
use super::graph::{FAILURE, Milestone};
use super::log::InstructionLog;
use super::merging::MergeAdvisor;
use super::worker::WorkerPool;
use crate::abstraction::Abstraction;
use crate::compile::ClaimId;
use crate::outcome::Stats;
use crate::prove::case::{Case, Inconclusive, Thoroughness, Work};

/// A choice that is too wide to finish is searched this far for a failure.
const WAYS_BEFORE_GIVING_UP: u64 = 10_000_000;
const SHORTEST_STRETCH: Work = 8192;

pub(in crate::prove) struct Search<'a> {
    case: Case<'a>,
    abstraction: Abstraction,
    pool: WorkerPool<'a>,
    frontier: Frontier,
    advisor: MergeAdvisor,
    /// How many heads the abstraction merged at when the search began.
    given_heads: usize,
    /// The number of choices of a failure that was found in some other way.
    known_failure: Option<u32>,
    /// No failure has fewer choices than this. A restart doesn't undo that.
    safe_depth: u32,
    /// Of the attempts before the last restart.
    earlier: Stats,
}

impl<'a> Search<'a> {
    pub(in crate::prove) fn new(case: Case<'a>, abstraction: Abstraction) -> Self {
        Self {
            case,
            given_heads: abstraction.merges_at.len(),
            abstraction,
            pool: WorkerPool::new(case),
            frontier: Frontier::new(),
            advisor: MergeAdvisor::new(),
            known_failure: None,
            safe_depth: 0,
            earlier: Stats::default(),
        }
    }

    /// Does about so much work. Once the search has ended, `read` makes the result of its graph.
    /// Reading may ask for a refinement too, and is then tried again on the next graph. The result
    /// is `None` if reading was halted.
    pub(in crate::prove) fn advance<T>(
        &mut self,
        work: Work,
        mut read: impl FnMut(&Exploration) -> Result<T, Inconclusive>,
    ) -> Poll<Option<T>> {
        let enough = self.stats().work.saturating_add(work);
        loop {
            let refinements = match (self.termination(), self.frontier.queue.first()) {
                (Some(termination), _) => match read(&self.exploration(termination)) {
                    Ok(result) => return Poll::Ready(Some(result)),
                    Err(Inconclusive::Halted) => return Poll::Ready(None),
                    Err(Inconclusive::Refine(refinements)) => refinements,
                },
                (None, Some(first)) if self.stats().work < enough => {
                    if let Some(head) =
                        self.advisor.advise(self.case, &self.abstraction, &self.frontier)
                    {
                        self.abstraction.merges_at.push(head);
                        self.restart();
                        continue;
                    }
                    // The main search goes by its own history, so that no counterexample depends
                    // on how the work was shared out.
                    let most = match self.case.thoroughness {
                        Thoroughness::ShortestFailure => {
                            SHORTEST_STRETCH.max(self.stats().work / 4)
                        }
                        _ => enough - self.stats().work,
                    };
                    self.frontier.expand(first, most, &self.pool, &self.abstraction);
                    mem::take(&mut self.frontier.tally.refinements)
                }
                (None, _) => return Poll::Pending,
            };
            if refinements.is_empty() {
                self.note_safe_depth();
            } else if self.abstraction.is_total() {
                return Poll::Ready(None);
            } else {
                self.abstraction.learn(self.case.program(), refinements);
                // States that were alike may now differ, so the advice is sought again.
                self.abstraction.merges_at.truncate(self.given_heads);
                self.restart();
            }
        }
    }

    /// Lets the search end as soon as no failure can have fewer choices than this one.
    pub(in crate::prove) fn bound_by_failure(&mut self, choices: u32) {
        self.known_failure = Some(choices);
    }

    pub(in crate::prove) fn stats(&self) -> Stats {
        self.earlier + self.frontier.tally.stats
    }

    /// The claims, mixes and `deck` statements that have been run since the last restart.
    pub(in crate::prove) fn visited(&self) -> FixedBitSet {
        self.pool.visited()
    }

    /// Of the time since the last restart. It is empty unless the case is optional.
    pub(in crate::prove) fn log(&self) -> InstructionLog {
        self.pool.log()
    }

    /// What has been learned, which is a good start for a search of a like case.
    pub(in crate::prove) fn into_abstraction(self) -> Abstraction {
        self.abstraction
    }

    /// The graph as it stands, for a search that is not to go on.
    pub(in crate::prove) fn abandoned(&self) -> Exploration<'_> {
        self.exploration(Termination::Halted)
    }

    fn restart(&mut self) {
        self.earlier = self.stats();
        self.earlier.restarts += 1;
        (self.pool, self.frontier) = (WorkerPool::new(self.case), Frontier::new());
        self.advisor = MergeAdvisor::new();
    }

    /// The fewest choices of anything that is still to be found. `None` if nothing is.
    fn floor(&self) -> Option<u32> {
        self.frontier.queue.first().map(|first| first.floor)
    }

    fn note_safe_depth(&mut self) {
        // A stretch that was halted has dropped ways that the queue no longer holds.
        if self.frontier.tally.halted_at.is_none() {
            let bounds = [self.floor(), self.frontier.graph.depth(FAILURE)];
            let depth = bounds.into_iter().flatten().min().unwrap_or(u32::MAX);
            self.safe_depth = self.safe_depth.max(depth);
        }
    }

    fn termination(&self) -> Option<Termination> {
        let (Frontier { graph, queue, tally, ways_taken, .. }, floor) =
            (&self.frontier, self.floor());
        if tally.halted_at.is_some()
            || !graph.has_room()
            || (*ways_taken > WAYS_BEFORE_GIVING_UP && queue.is_hopeless())
            || (self.case.budget.exhausted().is_some() && floor.is_some())
        {
            return Some(Termination::Halted);
        }
        let is_shortest = |depth: u32| floor.is_none_or(|floor| depth <= floor);
        let will_do =
            |depth| self.case.thoroughness != Thoroughness::ShortestFailure || is_shortest(depth);
        let is_witnessed = |&claim: &ClaimId| {
            let witness = graph.milestones.get(&Milestone::Reach(claim));
            witness.and_then(|&node| graph.depth(node)).is_some_and(is_shortest)
        };
        let own_failure = graph.depth(FAILURE);
        if own_failure.into_iter().chain(self.known_failure).any(will_do) {
            Some(Termination::Failure)
        } else if floor.is_none() {
            Some(Termination::Complete)
        } else {
            (own_failure.is_none()
                && self.case.stops_at_witnesses
                && self.case.outline.claims.keys().all(is_witnessed))
            .then_some(Termination::Witnessed)
        }
    }

    fn exploration(&self, termination: Termination) -> Exploration<'_> {
        let Frontier { graph, tally, deductions, .. } = &self.frontier;
        Exploration {
            case: Case { merges_at: &self.abstraction.merges_at, ..self.case },
            abstraction: &self.abstraction,
            graph,
            termination,
            safe_depth: self.safe_depth,
            failure: tally.failure.as_ref(),
            wanted: tally.wanted.as_ref(),
            split: tally.split.as_ref().map(|(_, split)| split),
            halted_at: tally.halted_at.as_deref(),
            deductions,
            visited: self.pool.visited(),
            forks: self.pool.forks(),
        }
    }
}
