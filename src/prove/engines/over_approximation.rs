//! Over-approximation: a search that allows all real performances and some impossible ones.
//!
//! If none of them fails, the routine is proved. A failure may be an impossible one and means
//! nothing, and neither do odds, cribs or witnesses.
//!
//! One such search draws *with replacement*. Many counting tricks would work with any cards at
//! all, yet their states differ in which cards are left in the shuffled pack. If a card that is
//! looked at stays in the pack, "an ace, then a two" and "a three" both lead to a total of 3 with a
//! full pack, and merge. The price is that five aces can be drawn.

use std::task::Poll;

use fixedbitset::FixedBitSet;

use super::engine::{Engine, Progress, Shared};
use crate::abstraction::Abstraction;
use crate::base::reductions::Reductions;
use crate::outcome::{Proof, Stats, Verdict};
use crate::prove::case::{Case, Inconclusive, Thoroughness, Work};
use crate::prove::claims::{Assessment, coverage};
use crate::prove::explore::{Exploration, Search, Termination};

/// It gives up after so much work, to leave the memory to the exact search.
const MOST_WORK: Work = 50_000_000;

pub(super) struct OverApproximation<'a> {
    name: &'static str,
    case: Case<'a>,
    stage: Stage<'a>,
    stats: Stats,
}

enum Stage<'a> {
    /// With what makes the abstraction to begin with, if the engine suits the case.
    Unbegun(fn(Case) -> Option<Abstraction>),
    Searching(Box<Search<'a>>),
    /// With the instructions that the search visited.
    Proved(Box<Proof>, FixedBitSet),
    GivenUp,
}

impl<'a> OverApproximation<'a> {
    pub(super) fn new(
        name: &'static str,
        case: Case<'a>,
        abstraction: fn(Case) -> Option<Abstraction>,
    ) -> Self {
        let case = Case { thoroughness: Thoroughness::Verdict, ..case };
        Self { name, case, stage: Stage::Unbegun(abstraction), stats: Stats::default() }
    }

    pub(super) fn with_replacement(case: Case<'a>) -> Self {
        Self::new("replacement", case, |case| {
            let mut abstraction = Abstraction::blank();
            abstraction.puts_back = true;
            let suits = case.outline.shuffles && case.reductions.contains(Reductions::REPLACEMENT);
            suits.then_some(abstraction)
        })
    }
}

impl Engine for OverApproximation<'_> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn advance(&mut self, work: Work, shared: &mut Shared) -> Progress {
        let (case, claims) = (self.case, &self.case.outline.claims);
        if let Stage::Unbegun(abstraction) = self.stage {
            let only_asserts =
                claims.keys().all(|&claim| case.kind_of(claim).is_of_one_performance());
            let Some(abstraction) = abstraction(case).filter(|_| only_asserts) else {
                return Progress::GivesUp;
            };
            self.stage = Stage::Searching(Search::new(case, abstraction).into());
        }
        if let Stage::Searching(search) = &mut self.stage {
            let result = search.advance(work, proof);
            self.stats = search.stats();
            match result {
                Poll::Pending if self.stats.work < MOST_WORK => {}
                Poll::Pending | Poll::Ready(None) => {
                    self.stage = Stage::GivenUp;
                    return Progress::GivesUp;
                }
                Poll::Ready(Some(proof)) => {
                    self.stage = Stage::Proved(proof.into(), search.visited());
                }
            }
        }
        let Stage::Proved(proof, visited) = &self.stage else { return Progress::NeedsMoreWork };
        let waits = shared.awaits_a_warning(case, visited);
        if waits { Progress::NeedsMoreWork } else { Progress::Holds((**proof).clone()) }
    }

    fn stats(&self) -> Stats {
        self.stats
    }

    /// One that doesn't suit a routine mostly meets a failure early.
    fn is_favourite(&self) -> bool {
        matches!(self.stage, Stage::Searching(_))
    }
}

fn proof(exploration: &Exploration) -> Result<Proof, Inconclusive> {
    let Exploration { case, graph, termination, .. } = *exploration;
    // A way out of a cycle might need a card that the pack doesn't have.
    if termination != Termination::Complete || (case.outline.has_while && graph.has_a_cycle()) {
        return Err(Inconclusive::Halted);
    }
    let Assessment { violation: None, warnings, .. } = Assessment::of(exploration)? else {
        return Err(Inconclusive::Halted);
    };
    let coverage = coverage(case, &exploration.visited, &exploration.forks);
    Ok(Proof { diagnostics: warnings, coverage, ..Proof::new(Verdict::Proved) })
}
