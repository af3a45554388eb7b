//! The states that are yet to be followed, by the fewest choices that their ways can come to.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use super::batch::{Batch, Pause, Task};
use super::graph::{Graph, NodeId};

const WAYS_IN_A_TASK: u64 = 256;
/// A guess at the ways of a fork that is no choice.
const WAYS_UNKNOWN: u64 = 2;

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
    ways: Range<u64>,
    /// How many choices each of these ways makes.
    choices: u8,
    /// The same of the node's ways that wait in a later priority.
    later: Option<u8>,
}

impl Queue {
    pub(super) fn first(&self) -> Option<Priority> {
        self.0.first_key_value().map(|(&priority, _)| priority)
    }

    /// Whether the next choice has more ways left than a day of checking would get through.
    pub(super) fn is_hopeless(&self) -> bool {
        let next = self
            .0
            .first_key_value()
            .filter(|(priority, _)| !priority.keeps_depth)
            .and_then(|(_, line)| line.front());
        next.is_some_and(|waiting| waiting.ways.end - waiting.ways.start > 1 << 40)
    }

    /// The states that wait, each with its ways, in the order in which they will be followed.
    pub(super) fn upcoming(&self) -> impl Iterator<Item = (NodeId, Range<u64>)> {
        self.0.values().flatten().map(|waiting| (waiting.node, waiting.ways.clone()))
    }

    /// About how many there are, counting no further than `most`.
    pub(super) fn ways_waiting(&self, most: u64) -> u64 {
        let total =
            self.0.values().flatten().try_fold(0u64, |total, Waiting { ways, choices, .. }| {
                let ways = if *choices == 0 { WAYS_UNKNOWN } else { ways.end - ways.start };
                total.checked_add(ways).filter(|&total| total < most)
            });
        total.unwrap_or(most)
    }

    pub(super) fn push(&mut self, node: NodeId, depth: u32, pause: Pause) {
        let (ways, later) = match pause {
            Pause::Choice { ways } => (0..ways, None),
            Pause::RepeatEither => (0..1, Some(2)),
            Pause::Deduce(_) | Pause::Other => (0..u64::MAX, None),
        };
        self.wait(depth, Waiting { node, ways, choices: pause.fewest_choices(), later });
    }

    fn wait(&mut self, depth: u32, waiting: Waiting) {
        let priority = Priority {
            floor: depth + u32::from(waiting.choices),
            keeps_depth: waiting.choices == 0,
        };
        self.0.entry(priority).or_default().push_back(waiting);
    }

    /// Moves about so many ways of the first priority into a batch.
    pub(super) fn fill(&mut self, batch: &mut Batch, wanted: u64, graph: &Graph) {
        batch.clear();
        let Some((priority, mut line)) = self.0.pop_first() else { return };
        while batch.ways < wanted
            && let Some(waiting @ Waiting { node, choices, later, .. }) = line.pop_front()
        {
            let depth = priority.floor - u32::from(choices);
            // A state that has since been found nearer to the start is followed from there.
            if graph.depth(node) != Some(depth) {
                continue;
            }
            let Range { start, end } = waiting.ways;
            let taken = if priority.keeps_depth { end } else { end.min(start + WAYS_IN_A_TASK) };
            let left = if taken < end {
                line.push_front(Waiting { ways: taken..end, ..waiting });
                Some(choices)
            } else {
                later.inspect(|&choices| {
                    self.wait(depth, Waiting { node, ways: end..end + 1, choices, later: None })
                })
            };
            batch.ways += if priority.keeps_depth { WAYS_UNKNOWN } else { taken - start };
            batch.push(Task { node, depth, ways: start..taken, left }, graph.key(node));
        }
        if !line.is_empty() {
            self.0.insert(priority, line);
        }
    }
}
