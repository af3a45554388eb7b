//! The states that are yet to be followed, by the fewest choices that their ways can come to.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use super::batch::{Batch, Pause, Task};
use super::graph::{Graph, NodeId};
use crate::base::tuning::Tuning;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Priority {
    /// The depth at which the ways arrive.
    pub(super) floor: u32,
    /// Ways that choose nothing come last, since the choices of this floor lead to more of them.
    keeps_depth: bool,
}

#[derive(Default)]
pub(super) struct Queue(BTreeMap<Priority, VecDeque<Waiting>>);

struct Waiting {
    node: NodeId,
    /// `None` for a reveal, whose ways are not yet known and are taken all at once.
    ways: Option<Range<u64>>,
}

impl Waiting {
    /// A reveal has at least two.
    fn estimate(&self) -> u64 {
        self.ways.as_ref().map_or(2, |ways| ways.end - ways.start)
    }

    fn ways(&self) -> Range<u64> {
        self.ways.clone().unwrap_or(0..u64::MAX)
    }
}

impl Queue {
    pub(super) fn first(&self) -> Option<Priority> {
        self.0.first_key_value().map(|(&priority, _)| priority)
    }

    /// How many the next fork has left.
    pub(super) fn next_ways(&self) -> u64 {
        self.0.values().flatten().next().map_or(0, Waiting::estimate)
    }

    /// The states that wait, each with its ways, in the order in which they will be followed.
    pub(super) fn upcoming(&self) -> impl Iterator<Item = (NodeId, Range<u64>)> {
        self.0.values().flatten().map(|waiting| (waiting.node, waiting.ways()))
    }

    /// About how many there are, counting no further than `most`.
    pub(super) fn ways_waiting(&self, most: u64) -> u64 {
        let mut ways = self.0.values().flatten().map(Waiting::estimate);
        let total =
            ways.try_fold(0u64, |total, ways| total.checked_add(ways).filter(|&it| it < most));
        total.unwrap_or(most)
    }

    pub(super) fn push(&mut self, node: NodeId, depth: u32, pause: Pause) {
        let ways = if let Pause::Fork(fork) = pause { Some(0..fork.listed_ways()) } else { None };
        let choices = u32::from(pause.fewest_choices());
        let priority = Priority { floor: depth + choices, keeps_depth: choices == 0 };
        self.0.entry(priority).or_default().push_back(Waiting { node, ways });
    }

    /// Puts the tasks that a batch has left undone at the front again.
    pub(super) fn take_back(&mut self, batch: &mut Batch, priority: Priority) {
        for (Task { node, ways, .. }, _) in batch.tasks.drain(batch.done..).rev() {
            let ways = Some(ways).filter(|ways| *ways != (0..u64::MAX));
            self.0.entry(priority).or_default().push_front(Waiting { node, ways });
        }
    }

    /// Moves about so many ways of the first priority into a batch.
    pub(super) fn fill(&mut self, batch: &mut Batch, wanted: u64, graph: &Graph, tuning: &Tuning) {
        batch.clear();
        let Some((priority, mut line)) = self.0.pop_first() else { return };
        let choices = u8::from(!priority.keeps_depth);
        let depth = priority.floor - u32::from(choices);
        while batch.ways < wanted
            && let Some(mut waiting @ Waiting { node, .. }) = line.pop_front()
        {
            // A state that has since been found nearer to the start is followed from there.
            if graph.depth(node) != Some(depth) {
                continue;
            }
            let mut left = None;
            if let Some(ways) = &mut waiting.ways
                && ways.end - ways.start > tuning.ways_in_a_task
            {
                let middle = ways.start + tuning.ways_in_a_task;
                line.push_front(Waiting { node, ways: Some(middle..ways.end) });
                (ways.end, left) = (middle, Some(choices));
            }
            batch.ways += waiting.estimate();
            batch.push(Task { node, depth, ways: waiting.ways(), left }, graph.key(node));
        }
        if !line.is_empty() {
            self.0.insert(priority, line);
        }
    }
}
