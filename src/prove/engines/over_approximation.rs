//! Over-approximation: a search that allows all real performances and some impossible ones.
//!
//! If none of them fails, the routine is proved. A failure may be an impossible one and means
//! nothing, and neither do odds, cribs or witnesses.
//!
//! One such search draws *with replacement*. Many counting tricks would work with any cards at
//! all, yet their states differ in which cards are left in the shuffled pack. If a card that is
//! looked at stays in the pack, "an ace, then a two" and "a three" both lead to a total of 3 with a
//! full pack, and merge. The price is that five aces can be drawn.
//!
//! Another keeps the cards that a loop has looked at as a bag, and reads that *in any order*. It
//! suits routines that sort cards out, where it matters which cards have passed but not when.

use std::task::Poll;

use fixedbitset::FixedBitSet;

use super::engine::{Engine, Share, Shared, TurnResult};
use crate::abstraction::{Abstraction, Bagging, LoopInvariant, position_in};
use crate::base::reductions::Reductions;
use crate::compile::Instruction;
use crate::outcome::{Proof, Stats, Verdict};
use crate::prove::case::{Case, Inconclusive, Thoroughness, Work};
use crate::prove::claims::{Assessment, coverage};
use crate::prove::explore::{Exploration, Search, Termination};

/// It gives up after so much work, to leave the memory to the exact search.
const MOST_WORK: Work = 50_000_000;
/// A lower limit for bags, which leave few states if they help at all.
const MOST_WORK_WITH_BAGS: Work = 5_000_000;
const PROMISING_WORK_WITH_BAGS: Work = 400_000;

pub(super) struct OverApproximation<'a> {
    name: &'static str,
    case: Case<'a>,
    stage: Stage<'a>,
    stats: Stats,
    /// The statistics of the search before the fallback.
    earlier: Stats,
    /// The abstraction for a second search, if the first gives no proof.
    fallback: Option<Abstraction>,
    /// The reduction that it reports, if the search doesn't.
    reduction: Reductions,
    most_work: Work,
    /// Until it has done so much, it is likelier to finish than a large exact search.
    promising_work: Work,
}

enum Stage<'a> {
    /// Its function gives the first abstraction, or `None` if the engine doesn't suit the case.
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
        Self {
            name,
            case,
            stage: Stage::Unbegun(abstraction),
            stats: Stats::default(),
            earlier: Stats::default(),
            fallback: None,
            reduction: Reductions::empty(),
            most_work: MOST_WORK,
            promising_work: MOST_WORK,
        }
    }

    pub(super) fn in_any_order(case: Case<'a>) -> Self {
        let engine = Self::new("any-order", case, |case| {
            let suits = case.outline.mixes
                && has_a_loop(case)
                && case.reductions.contains(Reductions::ANY_ORDER);
            suits
                .then(|| Abstraction::with_bags(Bagging { passed_cards: true, invariants: vec![] }))
        });
        // Where it finds nothing to put in a bag, it only repeats the exact search.
        let (reduction, most_work) = (Reductions::ANY_ORDER, MOST_WORK_WITH_BAGS);
        let promising_work = if case.outline.shuffles { PROMISING_WORK_WITH_BAGS } else { 0 };
        Self { reduction, most_work, promising_work, ..engine }
    }

    /// The case must have [`only_asserts`].
    pub(super) fn with_invariants(
        name: &'static str,
        case: Case<'a>,
        invariants: Vec<LoopInvariant>,
    ) -> Self {
        let engine = Self::new(name, case, |_| None);
        let passed_cards = case.reductions.contains(Reductions::ANY_ORDER);
        let with_bags = |passed_cards| {
            Abstraction::with_bags(Bagging { passed_cards, invariants: invariants.clone() })
        };
        Self {
            stage: Stage::Searching(Search::new(engine.case, with_bags(passed_cards)).into()),
            fallback: passed_cards.then(|| with_bags(false)),
            reduction: Reductions::LOOP_INVARIANTS,
            most_work: MOST_WORK_WITH_BAGS,
            ..engine
        }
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

    fn advance(&mut self, work: Work, shared: &mut Shared) -> TurnResult {
        let case = self.case;
        if let Stage::Unbegun(abstraction) = self.stage {
            let Some(abstraction) = abstraction(case).filter(|_| only_asserts(case)) else {
                return TurnResult::GivesUp;
            };
            self.stage = Stage::Searching(Search::new(case, abstraction).into());
        }
        let enough = self.stats.work.saturating_add(work);
        while let Stage::Searching(search) = &mut self.stage {
            let result = search.advance(enough.saturating_sub(self.stats.work), proof);
            self.stats = self.earlier + search.stats();
            self.stats.reductions |= self.reduction;
            match result {
                Poll::Pending if self.stats.work < self.most_work => break,
                Poll::Ready(None) if let Some(abstraction) = self.fallback.take() => {
                    self.earlier = self.stats;
                    self.stage = Stage::Searching(Search::new(case, abstraction).into());
                }
                Poll::Pending | Poll::Ready(None) => {
                    self.stage = Stage::GivenUp;
                    return TurnResult::GivesUp;
                }
                Poll::Ready(Some(proof)) => {
                    self.stage = Stage::Proved(proof.into(), search.visited());
                }
            }
        }
        let Stage::Proved(proof, visited) = &self.stage else { return TurnResult::NeedsMoreWork };
        let waits = shared.awaits_a_warning(case, visited);
        if waits { TurnResult::NeedsMoreWork } else { TurnResult::Holds((**proof).clone()) }
    }

    fn stats(&self) -> Stats {
        self.stats
    }

    /// One that doesn't suit a routine mostly meets a failure early.
    fn share(&self) -> Share {
        // Until a card is looked at, it only repeats the exact search.
        let has_begun = self.stats.ways > 0;
        if has_begun && self.stats.reveals == 0 && self.reduction != Reductions::LOOP_INVARIANTS {
            return Share::Small;
        }
        let is_promising = self.stats.work < self.promising_work;
        Share::most_if(is_promising && matches!(self.stage, Stage::Searching(_)))
    }
}

/// Whether an over-approximation can answer all that the case asks.
pub(super) fn only_asserts(case: Case) -> bool {
    case.outline.claims.keys().all(|&claim| case.kind_of(claim).is_of_one_performance())
}

pub(super) fn has_a_loop(case: Case) -> bool {
    let is_in_a_loop = |&(pc, _): &_| case.program().loops_around(pc).next().is_some();
    case.outline.instructions.iter().any(is_in_a_loop)
}

/// An instruction that needs several reveals may find the first forgotten again before the second,
/// and so never be done. What lies beyond it would go unchecked. Such a cycle, unlike a real one,
/// passes no `repeat any`.
fn may_stall(&Exploration { case, graph, .. }: &Exploration) -> bool {
    let is_head = |pc| matches!(case.program().instruction(pc), Instruction::Again { .. });
    let is_other_state =
        |key: &[u8]| !key.is_empty() && !position_in(key).last().is_some_and(is_head);
    let others = graph.set_of(graph.nodes().filter(|&node| is_other_state(graph.key(node))));
    let is_a_cycle =
        |nodes: &Vec<_>| nodes.len() > 1 || graph.successors(nodes[0]).contains(&nodes[0]);
    graph.components(&others).iter().any(is_a_cycle)
}

fn proof(exploration: &Exploration) -> Result<Proof, Inconclusive> {
    let Exploration { case, graph, termination, .. } = *exploration;
    // A way out of a cycle might need a card that the pack doesn't have.
    if termination != Termination::Complete || (case.outline.has_while && graph.has_a_cycle()) {
        return Err(Inconclusive::Halted);
    }
    if exploration.abstraction.has_bags() && may_stall(exploration) {
        return Err(Inconclusive::Halted);
    }
    let Assessment { violation: None, warnings, .. } = Assessment::of(exploration)? else {
        return Err(Inconclusive::Halted);
    };
    let coverage = coverage(case, &exploration.visited, &exploration.forks);
    Ok(Proof { diagnostics: warnings, coverage, ..Proof::new(Verdict::Proved) })
}
