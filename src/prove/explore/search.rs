//! The search with its refinement loop, which can be paused and resumed.
//!
//! It serves the exact check, the over-approximations and the game of a `decide`. They differ only
//! in the abstraction that they begin with, and in how they read the graph.

use std::mem;

use itertools::Itertools;

use super::exploration::{Exploration, Termination};
use super::frontier::Frontier;
use super::graph::{END, FAILURE, Milestone, NodeId};
use super::merging::Merging;
use super::visits::Visits;
use super::worker::WorkerPool;
use crate::abstraction::{Abstraction, call_stack_in};
use crate::base::fuel::{Fuel, Steps};
use crate::base::tuning::Mechanisms;
use crate::compile::{ClaimId, Pc};
use crate::diagnostic::Span;
use crate::machine::Refinement;
use crate::outcome::Stats;
use crate::prove::query::{Attempt, Goal, Query, Stop, require};
use crate::symbolic::Loss;

pub(in crate::prove) struct Search<'a> {
    query: Query<'a>,
    /// What has been learned, which is a good start for a search of a similar query.
    pub(in crate::prove) abstraction: Abstraction,
    /// It ends once each `reach` has its witness.
    pub(in crate::prove) stops_at_witnesses: bool,
    /// The number of choices of a failure that was found in some other way. The search ends as soon
    /// as no failure can have fewer.
    pub(in crate::prove) known_failure: Option<u32>,
    /// No failure has fewer choices than this. A restart doesn't undo that.
    pub(in crate::prove) safe_depth: u32,
    pool: WorkerPool<'a>,
    frontier: Frontier,
    merging: Merging,
    /// Of the attempts before the last restart.
    earlier: Stats,
}

impl<'a> Search<'a> {
    pub(in crate::prove) fn new(query: Query<'a>, mut abstraction: Abstraction) -> Self {
        abstraction.merges = false;
        Self {
            query,
            abstraction,
            stops_at_witnesses: query.is_a_search(),
            known_failure: None,
            safe_depth: 0,
            pool: WorkerPool::new(query),
            frontier: Frontier::new(),
            merging: Merging::Untried,
            earlier: Stats::default(),
        }
    }

    /// Goes on until so much of the fuel is spent. If the search ends before that, `read` makes the
    /// result of its graph. Reading may ask for a refinement too, and is then tried again on the
    /// next graph.
    pub(in crate::prove) fn advance<T>(
        &mut self,
        until: Steps,
        fuel: &Fuel,
        mut read: impl FnMut(&Exploration) -> Attempt<T>,
    ) -> Attempt<Option<T>> {
        loop {
            if let Some(need) = self.frontier.sightings.need.take() {
                return Err(Stop::Needs(need));
            }
            match (self.termination(fuel)?, self.frontier.queue.first()) {
                (Some(termination), _) => match read(&self.exploration(termination, fuel)) {
                    Err(Stop::Refine(refinements)) => self.refine(refinements)?,
                    result => return result.map(Some),
                },
                (None, Some(first)) if fuel.spent() < until => {
                    if let Some(merging) = self.merging.change(self.query, &self.frontier) {
                        (self.merging, self.abstraction.merges) = (merging, merging == Merging::On);
                        self.restart();
                        continue;
                    }
                    let Self { abstraction, frontier, .. } = self;
                    frontier.expand(first, until - fuel.spent(), fuel, &self.pool, abstraction);
                    match mem::take(&mut frontier.sightings.refinements) {
                        none if none.is_empty() => self.note_safe_depth(),
                        refinements => self.refine(refinements)?,
                    }
                }
                (None, _) => return Ok(None),
            }
        }
    }

    /// The same, for as long as the fuel lasts.
    pub(in crate::prove) fn finish<T>(
        &mut self,
        fuel: &Fuel,
        read: impl FnMut(&Exploration) -> Attempt<T>,
    ) -> Attempt<T> {
        self.advance(Steps::MAX, fuel, read)?.ok_or(Stop::Exhausted)
    }

    pub(in crate::prove) fn stats(&self) -> Stats {
        self.earlier + self.frontier.sightings.stats
    }

    /// Since the last restart.
    pub(in crate::prove) fn visits(&self) -> Visits {
        self.pool.visits()
    }

    /// The graph as it stands.
    pub(in crate::prove) fn unfinished<'e>(&'e self, fuel: &'e Fuel) -> Exploration<'e> {
        self.exploration(Termination::Halted, fuel)
    }

    /// The statement where most of the latest states stand, and what to say of it.
    pub(in crate::prove) fn busiest_statement(&self) -> Option<(Span, &'static str)> {
        const LATEST: usize = 20_000;
        const MANY: usize = 100;
        let (graph, script) = (&self.frontier.graph, self.query.script);
        let keys = graph.nodes().rev().map(|node| graph.key(node)).filter(|key| !key.is_empty());
        let counts = keys.take(LATEST).map(|key| script.own_statement(call_stack_in(key))).counts();
        let busiest = counts.into_iter().max_by_key(|&(span, count)| (count, span));
        if let Some((span, _)) = busiest.filter(|&(_, count)| count >= MANY || graph.len() < MANY) {
            return Some((span, "the states multiply here"));
        }
        let halted = self.frontier.sightings.halted_at.as_ref();
        let halted = halted.map(|at| script.own_statement(at.iter().copied()));
        Some((halted.or(busiest.map(|(span, _)| span))?, "it had got this far"))
    }

    fn refine(&mut self, mut refinements: Vec<(Refinement, Pc)>) -> Attempt<()> {
        let Self { abstraction, query, .. } = self;
        let counted = |(it, _): &mut (Refinement, _)| matches!(it, Refinement::Counter(_));
        let is_granted = refinements
            .extract_if(.., counted)
            .all(|(it, _)| abstraction.learn_of(it, query.tuning));
        require(is_granted, "it needs all of a count")?;
        if !refinements.is_empty() {
            let is_lost = refinements.iter().any(|(it, _)| *it == Refinement::Pile(Loss::FOR_GOOD));
            require(!is_lost, "it needs more of a heap than its size")?;
            require(!abstraction.is_total(), "it needs what no state can keep")?;
            abstraction.learn(query.program(), query.tuning, refinements);
            self.earlier.reductions |= Mechanisms::FORGETTING;
        }
        self.restart();
        Ok(())
    }

    fn restart(&mut self) {
        self.earlier = self.stats();
        self.earlier.restarts += 1;
        (self.pool, self.frontier) = (WorkerPool::new(self.query), Frontier::new());
    }

    /// The fewest choices of anything that is still to be found. `None` if nothing is.
    fn floor(&self) -> Option<u32> {
        self.frontier.queue.first().map(|first| first.floor)
    }

    fn note_safe_depth(&mut self) {
        // An expansion that was halted has dropped ways that the queue no longer holds.
        if !self.frontier.sightings.is_cut_short() {
            let bounds = [self.floor(), self.frontier.graph.depth(FAILURE)];
            let depth = bounds.into_iter().flatten().min().unwrap_or(u32::MAX);
            self.safe_depth = self.safe_depth.max(depth);
        }
    }

    fn termination(&self, fuel: &Fuel) -> Attempt<Option<Termination>> {
        let Frontier { graph, queue, sightings, .. } = &self.frontier;
        let (Query { tuning, goal, outline, .. }, floor) = (self.query, self.floor());
        let own_failure = graph.depth(FAILURE);
        let is_hopeless = !graph.has_room()
            || sightings.stats.ways > tuning.ways_before_giving_up
                && queue.next_ways() > tuning.hopeless_ways;
        require(!is_hopeless || own_failure.is_some(), "a choice has too many ways")?;
        let is_out_of_fuel = floor.is_some() && (fuel.left() == 0 || fuel.check().is_err());
        if is_hopeless || is_out_of_fuel || sightings.halted_at.is_some() {
            return Ok(Some(Termination::Halted));
        }
        let is_shortest = |depth: u32| floor.is_none_or(|floor| depth <= floor);
        let will_do = |depth| goal != Goal::ShortestFailure || is_shortest(depth);
        let is_met = |node: NodeId| graph.depth(node).is_some_and(is_shortest);
        let has_a_witness = |&claim: &ClaimId| {
            graph.milestones.get(&Milestone::Reach(claim)).is_some_and(|&node| is_met(node))
        };
        Ok(if own_failure.into_iter().chain(self.known_failure).any(will_do) {
            Some(Termination::Failure)
        } else if floor.is_none() {
            Some(Termination::Complete)
        } else {
            let is_witnessed = goal == Goal::Ending && is_met(END)
                || self.stops_at_witnesses && outline.claims.keys().all(has_a_witness);
            (own_failure.is_none() && is_witnessed).then_some(Termination::Witnessed)
        })
    }

    fn exploration<'e>(&'e self, termination: Termination, fuel: &'e Fuel) -> Exploration<'e> {
        let Frontier { graph, sightings, .. } = &self.frontier;
        Exploration {
            query: self.query,
            fuel,
            abstraction: &self.abstraction,
            graph,
            termination,
            failure: sightings.failure.as_ref(),
            split: sightings.split.as_ref(),
            visits: self.visits(),
        }
    }
}
