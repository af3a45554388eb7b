//! Growing the graph breadth first, by the number of choices that lead to a state.
//!
//! Threads follow batches of ways, while one of them adds the results of earlier batches in the
//! order in which those were made. So the graph is the same for any number of threads.

use std::collections::VecDeque;

use super::batch::{Batch, Pause, Sightings, Successors, Target};
use super::graph::{Graph, NodeId, RewardEdge, START};
use super::queue::{Priority, Queue};
use super::worker::WorkerPool;
use crate::abstraction::Abstraction;
use crate::base::fuel::{Fuel, Steps};
use crate::compile::ClaimId;

use crate::prove::parallel;

/// In one expansion the search grows by an eighth, within these numbers of ways.
const EXPANSION: (u64, u64) = (4096, 1 << 20);
const WAYS_IN_A_BATCH: (u64, u64) = (64, 1024);
const BATCHES_UNDER_WAY: usize = 32;

/// A graph, with the states whose ways are yet to be followed.
#[derive(Default)]
pub(super) struct Frontier {
    pub(super) graph: Graph,
    pub(super) queue: Queue,
    pub(super) sightings: Sightings,
    /// The states that stand at a `deduce`.
    pub(super) deductions: Vec<(ClaimId, NodeId)>,
    /// The ways that have been handed out, as the queue estimates them.
    pub(super) ways_taken: u64,
    /// Those of them whose edges are in the graph.
    ways_added: u64,
    spare_batches: Vec<Batch>,
}

impl Frontier {
    pub(super) fn new() -> Self {
        let mut frontier = Self { graph: Graph::new(), ..Self::default() };
        frontier.queue.push(START, 0, Pause::Other);
        frontier
    }

    /// Follows some of the ways that come first. What a batch finds has no earlier priority,
    /// so the next batch needn't wait for it. It ends early after about `most` steps.
    pub(super) fn expand(
        &mut self,
        first: Priority,
        most: Steps,
        fuel: &Fuel,
        pool: &WorkerPool,
        abstraction: &Abstraction,
    ) {
        let growth = (self.ways_taken / 8).clamp(EXPANSION.0, EXPANSION.1);
        let enough = self.ways_taken + growth;
        let batch_size = (growth / 64).clamp(WAYS_IN_A_BATCH.0, WAYS_IN_A_BATCH.1);
        let (mut under_way, before) = (VecDeque::new(), self.sightings.steps);
        // It starts slowly, since the ways that come next may be far costlier than those so far.
        let mut room = 2;
        parallel::scope(|spawner| {
            loop {
                let work = self.sightings.steps;
                let each = work.div_ceil(self.ways_added.max(1));
                let expected = (under_way.len() as u64 * batch_size).saturating_mul(each);
                let wants_more = self.ways_taken < enough
                    && work - before + expected < most
                    && self.queue.first() == Some(first)
                    && fuel.left() > 0
                    && !self.sightings.is_cut_short();
                let mut followed = if wants_more && under_way.len() < room {
                    let mut batch = self.spare_batches.pop().unwrap_or_default();
                    self.queue.fill(&mut batch, batch_size, &self.graph, pool.query.tuning);
                    batch.allowance = fuel.left();
                    self.ways_taken += batch.ways;
                    if !under_way.is_empty() || self.queue.first() == Some(first) {
                        under_way.push_back(spawner.spawn(move || pool.follow(batch, abstraction)));
                        continue;
                    }
                    pool.follow(batch, abstraction)
                } else if let Some(oldest) = under_way.pop_front() {
                    oldest.wait()
                } else {
                    return;
                };
                let states_before = self.graph.len();
                fuel.charge(followed.successors.sightings.steps);
                self.queue.take_back(&mut followed, first);
                self.add(&mut followed);
                pool.query.budget.advance(self.graph.len() - states_before);
                self.spare_batches.push(followed);
                room = BATCHES_UNDER_WAY.min(room + 1);
            }
        });
    }

    fn add(&mut self, batch: &mut Batch) {
        self.add_edges(&mut batch.successors);
        self.ways_added += batch.ways;
        if self.sightings.halted_at.is_none() {
            batch.tasks.iter().for_each(|(task, _)| self.graph.leave(task.node, task.left));
        }
    }

    fn add_edges(&mut self, Successors { edges, keys, sightings }: &mut Successors) {
        self.sightings.absorb(sightings);
        let mut unread = keys.as_slice();
        for edges in edges.chunks(Graph::WARMED_AT_ONCE) {
            self.graph.warm(edges.iter().filter_map(|edge| edge.target.hash()));
            for edge in edges {
                let (node, pause) = match edge.target {
                    Target::Terminal(node) => (node, None),
                    Target::Milestone(ref milestone) => (self.graph.milestone(milestone), None),
                    Target::State { length, hash, pause } => {
                        let key = unread.split_off(..length).unwrap_or_default();
                        let node = self.graph.find(key, hash).unwrap_or_else(|| {
                            let node = self.graph.add_state(key, hash, pause.fewest_choices());
                            if let Pause::Deduce(claim) = pause {
                                self.deductions.push((claim, node));
                            }
                            self.sightings.stats.states += 1;
                            node
                        });
                        (node, Some(pause))
                    }
                };
                self.graph.add_edge(edge.from, node, edge.chance.as_ref());
                for (index, &reward) in edge.rewards.iter().enumerate() {
                    let rewarded =
                        |chance| RewardEdge { from: edge.from, to: (node, index), chance, reward };
                    self.graph.rewards.extend(edge.chance.clone().map(rewarded));
                }
                if let (true, Some(pause)) = (self.graph.reach(node, edge.from, edge.depth), pause)
                {
                    self.queue.push(node, edge.depth, pause);
                }
            }
        }
        edges.clear();
        keys.clear();
    }
}
