//! Growing the graph breadth first, by the number of choices that lead to a state.
//!
//! Threads follow a few batches of ways at once. Their results are then added in the order of the
//! batches, so the graph is the same for any number of threads.

use std::iter;

use super::graph::{Graph, KeyHash, NodeId, RewardEdge, START};
use super::queue::{Priority, Queue, Task};
use super::successors::{Pause, Sightings, Successors, Target};
use super::worker::WorkerPool;
use crate::abstraction::Abstraction;
use crate::base::fuel::{Fuel, Steps};
use crate::prove::parallel;

const WAYS_IN_A_BATCH: u64 = 256;
const MOST_BATCHES: u64 = 32;

/// A graph, with the states whose ways are yet to be followed.
#[derive(Default)]
pub(super) struct Frontier {
    pub(super) graph: Graph,
    pub(super) queue: Queue,
    pub(super) sightings: Sightings,
    /// How often a way has come to the head of a long loop in a new state, and in a known one.
    pub(super) at_heads: [u64; 2],
    /// The priority of the last expansion, and how many batches the next may have there.
    pace: (Priority, u64),
}

impl Frontier {
    pub(super) fn new() -> Self {
        let mut frontier = Self { graph: Graph::new(), ..Self::default() };
        frontier.queue.push(START, 0, Pause::Other);
        frontier
    }

    /// Follows some of the ways that come first, for about `most` steps.
    pub(super) fn expand(
        &mut self,
        first: Priority,
        most: Steps,
        fuel: &Fuel,
        pool: &WorkerPool,
        abstraction: &Abstraction,
    ) {
        // It starts slowly, since the ways that come next may be far costlier than those so far.
        let wanted = if self.pace.0 == first { self.pace.1.clamp(1, MOST_BATCHES) } else { 1 };
        let Self { graph, queue, sightings, .. } = self;
        let next = || queue.take(first, WAYS_IN_A_BATCH, graph, pool.query.tuning);
        let batches = Vec::from_iter(iter::from_fn(next).take(wanted as usize));
        let (allowance, steps, states) = (fuel.left(), sightings.steps, graph.len());
        let follow = |tasks| pool.follow(tasks, graph, abstraction, allowance);
        let mut postponed = Vec::new();
        for (successors, done, undone) in parallel::map(batches, follow) {
            self.add(successors, &done);
            postponed.extend(undone);
        }
        postponed.into_iter().rev().for_each(|task| self.queue.put_back(task, first));
        let steps = self.sightings.steps - steps;
        self.pace = (first, (wanted.saturating_mul(most) / steps.max(1)).min(2 * wanted));
        fuel.charge(steps);
        pool.query.budget.advance(self.graph.len() - states);
    }

    fn add(&mut self, Successors { edges, keys, sightings }: Successors, done: &[Task]) {
        self.sightings.absorb(sightings);
        for edge in edges {
            let (node, pause) = match edge.target {
                Target::Terminal(node) => (node, None),
                Target::Milestone(ref milestone) => (self.graph.milestone(milestone), None),
                Target::State { ref key, hash, pause } => {
                    (self.node_of(&keys[key.clone()], hash, pause), Some(pause))
                }
            };
            self.graph.add_edge(edge.from, node, edge.chance.as_ref());
            for (index, &reward) in edge.rewards.iter().enumerate() {
                let rewarded =
                    |chance| RewardEdge { from: edge.from, to: (node, index), chance, reward };
                self.graph.rewards.extend(edge.chance.clone().map(rewarded));
            }
            if let (true, Some(pause)) = (self.graph.reach(node, edge.from, edge.depth), pause) {
                self.queue.push(node, edge.depth, pause);
            }
        }
        if self.sightings.halted_at.is_none() {
            done.iter()
                .filter(|task| task.is_last)
                .for_each(|task| self.graph.leave(task.node, None));
        }
    }

    #[inline]
    fn node_of(&mut self, key: &[u8], hash: KeyHash, pause: Pause) -> NodeId {
        let known = self.graph.find(key, hash);
        self.at_heads[usize::from(known.is_some())] += u64::from(pause == Pause::Head);
        known.unwrap_or_else(|| {
            let node = self.graph.add_state(key, hash, pause.fewest_choices());
            if let Pause::Deduce(claim) = pause {
                self.graph.deductions.push((claim, node));
            }
            self.sightings.stats.states += 1;
            node
        })
    }
}
