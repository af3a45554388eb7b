//! The engine: it makes the diagram, and then takes turns at counting on it and at sampling it for
//! a failure, with growing allowances.

use std::task::Poll;

use dashu_ratio::RBig;

use super::counting::Counter;
use super::hunt::Hunt;
use super::mdd::{Mdd, Meter};
use super::unfolding::{FAILURE, Unfolded, Unfolding};
use super::{ordering, realizing, verdict};
use crate::base::reductions::Reductions;
use crate::compile::ClaimKind;
use crate::outcome::Stats;
use crate::prove::case::{Case, STEPS_PER_WORK, Work};
use crate::prove::engines::engine::{Engine, Share, Shared, TurnResult};

/// It gives up on a diagram that takes more work than this to make.
const MOST_UNFOLDING: Work = 20_000_000;
/// The least and the most work that one attempt to count or to hunt is allowed.
const ALLOWANCE: (Work, Work) = (1 << 9, 1 << 21);

pub(super) struct DiagramEngine<'a> {
    case: Case<'a>,
    stage: Stage<'a>,
    stats: Stats,
}

enum Stage<'a> {
    Unbegun,
    Unfolding(Box<Unfolding<'a>>),
    Solving(Box<Solving>),
    Over,
}

struct Solving {
    unfolded: Unfolded,
    reduced: Mdd,
    /// Present if any sequence of draws fails, even an impossible one.
    hunt: Option<Hunt>,
    /// The count has shown that a real shuffle fails.
    is_false: bool,
    /// The diagram to count on, with a count for each order of its layers that is worth a try.
    counts: Option<(Mdd, Vec<Count>)>,
    allowance: Work,
}

enum Count {
    /// With the rank of each layer.
    Unbegun(Vec<usize>),
    Begun(Box<Counter>),
}

impl<'a> DiagramEngine<'a> {
    pub(super) fn new(case: Case<'a>) -> Self {
        Self { case, stage: Stage::Unbegun, stats: Stats::default() }
    }

    fn suits(&self) -> bool {
        let case = self.case;
        let is_countable = |&claim| match case.kind_of(claim) {
            ClaimKind::Odds { .. } => true,
            kind => kind.is_of_one_performance(),
        };
        case.outline.shuffles
            && case.plan.is_empty()
            && case.reductions.contains(Reductions::DIAGRAMS)
            && case.outline.claims.keys().all(is_countable)
    }

    /// `None` if there is more to do.
    fn step(&mut self, work: Work) -> Option<TurnResult> {
        let suits = matches!(self.stage, Stage::Unbegun) && self.suits();
        match &mut self.stage {
            Stage::Unbegun if suits => {
                self.stage = Stage::Unfolding(Unfolding::new(self.case).into())
            }
            Stage::Unfolding(unfolding) if self.stats.work < MOST_UNFOLDING => {
                let result = unfolding.advance(work.min(MOST_UNFOLDING));
                self.stats = unfolding.stats;
                match result {
                    Poll::Pending => {}
                    Poll::Ready(None) => return Some(TurnResult::GivesUp),
                    Poll::Ready(Some(unfolded)) => {
                        self.stats.reductions |= Reductions::DIAGRAMS;
                        self.stage = Stage::Solving(Solving::new(unfolded).into());
                    }
                }
            }
            Stage::Solving(solving) if solving.has_hope() => {
                return solving.attempt(self.case, &mut self.stats.work);
            }
            _ => return Some(TurnResult::GivesUp),
        }
        None
    }
}

impl Engine for DiagramEngine<'_> {
    fn name(&self) -> &'static str {
        "diagram"
    }

    fn advance(&mut self, work: Work, _: &mut Shared) -> TurnResult {
        let enough = self.stats.work.saturating_add(work);
        while self.stats.work <= enough {
            if let Some(progress) = self.step(enough - self.stats.work) {
                self.stage = Stage::Over;
                return progress;
            }
        }
        TurnResult::NeedsMoreWork
    }

    fn stats(&self) -> Stats {
        self.stats
    }

    /// A script that doesn't suit mostly shows it in its first few draws.
    fn share(&self) -> Share {
        Share::most_if(matches!(self.stage, Stage::Unfolding(_) | Stage::Solving(_)))
    }
}

impl Solving {
    fn new(unfolded: Unfolded) -> Self {
        let mut reduced = unfolded.mdd.clone();
        reduced.reduce();
        let may_fail = reduced.layers.last().is_some_and(|last| last.edges.contains(&FAILURE));
        let hunt = may_fail.then(|| Hunt::new(reduced.clone(), FAILURE));
        let allowance =
            (reduced.edges() as Work).next_power_of_two().clamp(ALLOWANCE.0, ALLOWANCE.1);
        Self { unfolded, reduced, hunt, is_false: false, counts: None, allowance }
    }

    /// Past the largest allowance, only a count that keeps its progress is worth going on with.
    fn has_hope(&self) -> bool {
        let mut counts = self.counts.iter().flat_map(|(_, counts)| counts);
        self.allowance <= ALLOWANCE.1 || !self.is_false && counts.any(Count::is_under_way)
    }

    /// A task that can't pause starts afresh, which costs little since the allowance doubles.
    fn attempt(&mut self, case: Case, work: &mut Work) -> Option<TurnResult> {
        let is_late = self.allowance > ALLOWANCE.1;
        if is_late {
            self.counts.iter_mut().for_each(|(_, counts)| counts.retain(Count::is_under_way));
        }
        let mut tally = Tally { case, allowance: self.allowance.min(ALLOWANCE.1), work };
        self.allowance = 2 * tally.allowance;
        if case.budget.exhausted().is_some() {
            return Some(TurnResult::GivesUp);
        }
        if !self.is_false
            && let Some(chances) = self.chances(&mut tally)
        {
            if chances[FAILURE as usize].is_zero() {
                // Even if some claimed odds are false, there is no earlier failure to look for.
                return Some(TurnResult::Holds(verdict::proof(case, &self.unfolded, &chances)));
            }
            self.is_false = true;
        }
        // The hunt is over by then, unless the count has just shown that there is a failure.
        let hunt = self.hunt.as_mut().filter(|_| !is_late || self.is_false)?;
        let classes = tally.metered(|meter| hunt.find(meter))?;
        let refutation = realizing::refutation(case, &self.unfolded.picks(&classes));
        Some(refutation.map_or(TurnResult::GivesUp, TurnResult::Fails))
    }

    fn chances(&mut self, tally: &mut Tally) -> Option<Vec<RBig>> {
        if self.counts.is_none() {
            let mut mdd = self.reduced.clone();
            let orders = tally.metered(|meter| {
                ordering::sort_whole_urns(&mut mdd, meter)?;
                mdd.drop_idle_layers();
                ordering::orders(&mdd, meter)
            })?;
            self.counts = Some((mdd, orders.into_iter().map(Count::Unbegun).collect()));
        }
        let (mdd, counts) = self.counts.as_mut()?;
        counts.iter_mut().find_map(|count| tally.metered(|meter| count.advance(mdd, meter)))
    }
}

impl Count {
    fn advance(&mut self, mdd: &Mdd, meter: &mut Meter) -> Option<Vec<RBig>> {
        match self {
            Self::Begun(counter) => counter.advance(meter),
            Self::Unbegun(ranks) => {
                let reordered = ordering::reordered(mdd, ranks.clone(), meter)?;
                *self = Self::Begun(Counter::new(reordered, meter)?.into());
                self.advance(mdd, meter)
            }
        }
    }

    fn is_under_way(&self) -> bool {
        matches!(self, Self::Begun(counter) if counter.is_under_way())
    }
}

/// Gives each task of an attempt the same allowance, and adds up what they use.
struct Tally<'a> {
    case: Case<'a>,
    allowance: Work,
    work: &'a mut Work,
}

impl Tally<'_> {
    fn metered<T>(&mut self, task: impl FnOnce(&mut Meter) -> Option<T>) -> Option<T> {
        self.case.spend(1).ok()?;
        let mut meter = Meter::allowing(self.allowance);
        let result = task(&mut meter);
        // Where in a hash table a task was when it ran out must not show in the total.
        let used = if meter.work() > self.allowance { self.allowance } else { meter.work() };
        *self.work += used;
        _ = self.case.spend((used * STEPS_PER_WORK) as usize);
        result
    }
}
