//! Growing the graph breadth first, by the number of choices that lead to a state.
//!
//! Threads follow batches of ways, while one of them adds the results of earlier batches in the
//! order in which those were made. So the graph is the same for any number of threads.

use std::collections::VecDeque;

use super::batch::{Batch, Pause, Successors, Tally, Target};
use super::graph::{Graph, NodeId, START};
use super::queue::{Priority, Queue};
use super::worker::WorkerPool;
use crate::abstraction::Abstraction;
use crate::compile::ClaimId;
use crate::prove::case::Work;
use crate::prove::parallel;

/// In one stretch the search grows by an eighth, within these numbers of ways.
const STRETCH: (u64, u64) = (4096, 1 << 20);
const WAYS_IN_A_BATCH: (u64, u64) = (64, 1024);
const BATCHES_UNDER_WAY: usize = 32;

/// A graph, with the states whose ways are yet to be followed.
pub(super) struct Frontier {
    pub(super) graph: Graph,
    pub(super) queue: Queue,
    pub(super) tally: Tally,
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
        let (mut queue, tally, deductions, spare_batches): (Queue, _, _, _) = Default::default();
        queue.push(START, 0, Pause::Other);
        Self {
            graph: Graph::new(),
            queue,
            tally,
            deductions,
            ways_taken: 0,
            ways_added: 0,
            spare_batches,
        }
    }

    /// Follows a stretch of the ways that come first. What a batch finds has no earlier priority,
    /// so the next batch needn't wait for it. The stretch ends early after about `most` work.
    pub(super) fn expand(
        &mut self,
        first: Priority,
        most: Work,
        pool: &WorkerPool,
        abstraction: &Abstraction,
    ) {
        let stretch = (self.ways_taken / 8).clamp(STRETCH.0, STRETCH.1);
        let enough = self.ways_taken + stretch;
        let batch_size = (stretch / 64).clamp(WAYS_IN_A_BATCH.0, WAYS_IN_A_BATCH.1);
        let (mut under_way, work_before) = (VecDeque::new(), self.tally.stats.work);
        parallel::scope(|spawner| {
            loop {
                let work = self.tally.stats.work;
                let expected =
                    under_way.len() as u64 * batch_size * work.div_ceil(self.ways_added.max(1));
                let wants_more = self.ways_taken < enough
                    && work - work_before + expected < most
                    && self.queue.first() == Some(first)
                    && !self.tally.is_cut_short();
                let mut followed = if wants_more && under_way.len() < BATCHES_UNDER_WAY {
                    let mut batch = self.spare_batches.pop().unwrap_or_default();
                    self.queue.fill(&mut batch, batch_size, &self.graph);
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
                self.add(&mut followed);
                pool.case.budget.advance(self.graph.len() - states_before);
                self.spare_batches.push(followed);
            }
        });
    }

    fn add(&mut self, batch: &mut Batch) {
        self.add_edges(&mut batch.successors);
        self.ways_added += batch.ways;
        if self.tally.halted_at.is_none() {
            batch.tasks.iter().for_each(|(task, _)| self.graph.leave(task.node, task.left));
        }
    }

    fn add_edges(&mut self, Successors { edges, keys, tally }: &mut Successors) {
        self.tally.absorb(tally);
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
                            self.tally.stats.states += 1;
                            node
                        });
                        (node, Some(pause))
                    }
                };
                self.graph.add_edge(edge.from, node, edge.chance.as_ref());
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
