//! The engine: it makes the diagram, and then takes turns at counting on it and at sampling it for
//! a failure, with growing allowances.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use super::importance_sampling::ImportanceSampler;
use super::mdd::Mdd;
use super::model_counting::ModelCount;
use super::unfolding::{FAILURE, Mark, Unfolded, Unfolding};
use super::{ordering, realizing};
use crate::base::fuel::{Fuel, Steps};
use crate::compile::{ClaimId, ClaimKind};
use crate::machine::{Fork, Pick, Plain, Ways};
use crate::outcome::Stats;
use crate::prove::claims::Assessment;
use crate::prove::engines::engine::{Engine, Turn, TurnEnd};
use crate::prove::explore::Visits;
use crate::prove::query::{Attempt, Query, require};

pub(in crate::prove) struct DiagramEngine<'a> {
    query: Query<'a>,
    unfolding: Unfolding<'a>,
    unfolding_steps: Steps,
    solving: Option<Solving>,
}

struct Solving {
    unfolded: Unfolded,
    reduced: Mdd,
    /// Present if any sequence of draws fails, even an impossible one.
    sampler: Option<ImportanceSampler>,
    /// The count has shown that a real shuffle fails.
    is_false: bool,
    /// The diagram to count on, with a count for each order of its layers that is worth a try.
    counts: Option<(Mdd, Vec<Count>)>,
    allowance: Steps,
}

enum Count {
    /// With the rank of each layer.
    Unbegun(Vec<usize>),
    Begun(Box<ModelCount>),
}

impl<'a> DiagramEngine<'a> {
    pub(in crate::prove) fn new(query: Query<'a>) -> Attempt<Self> {
        require(query.outline.shuffles, "nothing is shuffled")?;
        require(query.claims_are(ClaimKind::is_countable), "it can't judge `deduce` or `reach`")?;
        require(query.plan.iter().all(Pick::is_complete), "a stack is still open")?;
        Ok(Self { query, unfolding: Unfolding::new(query), unfolding_steps: 0, solving: None })
    }
}

impl Engine for DiagramEngine<'_> {
    fn advance(&mut self, turn: Turn) -> Attempt<TurnEnd> {
        if self.solving.is_none() {
            let before = turn.fuel.spent();
            self.solving = self.unfolding.advance(turn)?.map(|it| Solving::new(it, self.query));
            self.unfolding_steps += turn.fuel.spent() - before;
            require(
                self.unfolding_steps < self.query.tuning.unfolding,
                "the diagram is too large",
            )?;
        }
        while let Some(solving) = self.solving.as_mut().filter(|_| turn.left() > 0) {
            if let Some(end) = solving.attempt(self.query, turn.fuel)? {
                return Ok(end);
            }
        }
        Ok(TurnEnd::Pending)
    }

    fn stats(&self) -> Stats {
        self.unfolding.stats
    }
}

impl Solving {
    fn new(unfolded: Unfolded, Query { tuning, .. }: Query) -> Self {
        let mut reduced = unfolded.mdd.clone();
        reduced.reduce();
        let may_fail = reduced.layers.last().is_some_and(|last| last.edges.contains(&FAILURE));
        let sampler = may_fail.then(|| ImportanceSampler::new(reduced.clone(), FAILURE));
        let allowance =
            (32 * reduced.edges() as Steps).clamp(tuning.first_attempt, tuning.last_attempt);
        Self { unfolded, reduced, sampler, is_false: false, counts: None, allowance }
    }

    /// A task that can't pause starts afresh, which costs little since the allowance doubles.
    fn attempt(&mut self, query: Query, fuel: &Fuel) -> Attempt<Option<TurnEnd>> {
        fuel.check()?;
        let (allowance, last) = (self.allowance, query.tuning.last_attempt);
        self.allowance = 2 * allowance.min(last);
        // Past the last allowance, only a count that keeps its progress is worth going on with.
        if allowance >= 2 * last {
            let mut counts = self.counts.take().filter(|_| !self.is_false).unwrap_or_default();
            counts.1.retain(|it| matches!(it, Count::Begun(it) if it.is_under_way()));
            require(!counts.1.is_empty(), "the count is too large")?;
            self.counts = Some(counts);
        }
        if !self.is_false
            && let Some(chances) = self.chances(query, allowance.min(last), fuel)
        {
            if chances[FAILURE as usize].is_zero() {
                return self.decided(query, &chances).map(Some);
            }
            self.is_false = true;
        }
        let sampler = self.sampler.as_mut().filter(|_| allowance < 2 * last || self.is_false);
        let Some(Ok(classes)) = sampler.map(|it| fuel.within(allowance, |fuel| it.find(fuel)))
        else {
            return Ok(None);
        };
        let refutation = realizing::refutation(query, &self.unfolded.picks(&classes))?;
        Ok(Some(TurnEnd::Fails(refutation.into())))
    }

    /// `None` if no count gets through in this attempt.
    fn chances(&mut self, query: Query, allowance: Steps, fuel: &Fuel) -> Option<Vec<RBig>> {
        if self.counts.is_none() {
            let mut mdd = self.reduced.clone();
            let orders = fuel.within(allowance, |fuel| {
                ordering::sort_whole_urns(&mut mdd, fuel)?;
                mdd.drop_idle_layers();
                ordering::orders(&mdd, fuel)
            });
            self.counts = Some((mdd, orders.ok()?.into_iter().map(Count::Unbegun).collect()));
        }
        let ((mdd, counts), widest) = (self.counts.as_mut()?, query.tuning.most_weights);
        counts
            .iter_mut()
            .find_map(|it| fuel.within(allowance, |fuel| it.advance(mdd, widest, fuel)).ok())
    }

    /// An outcome with chance 0 comes only of impossible draws, so its marks are ignored.
    fn decided(&self, query: Query, chances: &[RBig]) -> Attempt<TurnEnd> {
        let mut visits = Visits::default();
        let mut passes = BTreeMap::<ClaimId, BTreeMap<Plain, RBig>>::new();
        let outcomes = self.unfolded.histories.iter().zip(chances);
        for (marks, chance) in outcomes.filter(|(_, chance)| !chance.is_zero()) {
            for mark in marks {
                match *mark {
                    Mark::Visited(pc) => visits.instructions.grow_and_insert(pc as usize),
                    Mark::Chose(pc, kind, ways) => {
                        visits.note_fork(pc, Fork { kind, ways: Ways::Even(ways) })
                    }
                    Mark::Odds(claim, ref value) => {
                        *passes.entry(claim).or_default().entry(value.clone()).or_default() +=
                            chance
                    }
                }
            }
        }
        Ok(TurnEnd::decided(Assessment::of_passes(query, &visits, &passes)?, visits))
    }
}

impl Count {
    fn advance(&mut self, mdd: &Mdd, widest: usize, fuel: &Fuel) -> Attempt<Vec<RBig>> {
        match self {
            Self::Begun(count) => count.advance(fuel),
            Self::Unbegun(ranks) => {
                let reordered = ordering::reordered(mdd, ranks.clone(), fuel)?;
                *self = Self::Begun(ModelCount::new(reordered, widest, fuel)?.into());
                self.advance(mdd, widest, fuel)
            }
        }
    }
}
