//! The states that are yet to be followed, by the fewest choices that their ways can come to.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use super::graph::{Graph, NodeId};
use super::successors::Pause;
use crate::base::tuning::Tuning;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Priority {
    /// The depth at which the ways arrive.
    pub(super) floor: u32,
    /// Ways that choose nothing come last, since the choices of this floor lead to more of them.
    keeps_depth: bool,
}

#[derive(Default)]
pub(super) struct Queue(BTreeMap<Priority, VecDeque<Task>>);

/// Some ways of one state.
pub(super) struct Task {
    pub(super) node: NodeId,
    pub(super) depth: u32,
    /// `None` for a reveal, whose ways are not yet known and are taken all at once.
    pub(super) ways: Option<Range<u64>>,
    /// The state has no ways after these.
    pub(super) is_last: bool,
}

impl Task {
    /// A reveal has at least two.
    pub(super) fn estimate(&self) -> u64 {
        self.ways.as_ref().map_or(2, |ways| ways.end - ways.start)
    }
}

impl Queue {
    pub(super) fn first(&self) -> Option<Priority> {
        self.0.first_key_value().map(|(&priority, _)| priority)
    }

    /// How many the next fork has left.
    pub(super) fn next_ways(&self) -> u64 {
        self.0.values().flatten().next().map_or(0, Task::estimate)
    }

    pub(super) fn has_waiting(&self, ways: u64) -> bool {
        self.0.values().flatten().map(Task::estimate).try_fold(ways - 1, u64::checked_sub).is_none()
    }

    pub(super) fn push(&mut self, node: NodeId, depth: u32, pause: Pause) {
        let ways = if let Pause::Fork(fork) = pause { Some(0..fork.listed_ways()) } else { None };
        let choices = u32::from(pause.fewest_choices());
        let priority = Priority { floor: depth + choices, keeps_depth: choices == 0 };
        self.0.entry(priority).or_default().push_back(Task { node, depth, ways, is_last: true });
    }

    pub(super) fn put_back(&mut self, task: Task, priority: Priority) {
        self.0.entry(priority).or_default().push_front(task);
    }

    /// About so many ways of one priority. `None` if it has no task left.
    pub(super) fn take(
        &mut self,
        priority: Priority,
        mut wanted: u64,
        graph: &Graph,
        tuning: &Tuning,
    ) -> Option<Vec<Task>> {
        let (mut line, mut tasks) = (self.0.remove(&priority)?, Vec::new());
        while wanted > 0
            && let Some(mut task) = line.pop_front()
        {
            // A state that has since been found nearer to the start is followed from there.
            if graph.depth(task.node) != Some(task.depth) {
                continue;
            }
            if let Some(ways) = &mut task.ways
                && ways.end - ways.start > tuning.ways_in_a_task
            {
                let middle = ways.start + tuning.ways_in_a_task;
                line.push_front(Task { ways: Some(middle..ways.end), ..task });
                (ways.end, task.is_last) = (middle, false);
            }
            wanted = wanted.saturating_sub(task.estimate());
            tasks.push(task);
        }
        self.0.extend((!line.is_empty()).then_some((priority, line)));
        Some(tasks)
    }
}
